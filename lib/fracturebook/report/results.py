"""Set our numbers beside a paper's and judge each: the lines of results.csv. Nothing is shown here."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

import numpy as np
import pandas as pd

from fracturebook.data import published
from fracturebook.errors import InputError, unknown_name
from fracturebook.report.exhibits import Table
from fracturebook.report.records import RESULTS
from fracturebook.report.sources import source_of
from fracturebook.report.verdicts import NOT_TESTABLE, verdict

ADJUSTED_P = "Adjusted p"
JUDGED_KINDS = ("result", "exact")


def results_of(chapter: str, table: Table, full_size: bool = True) -> pd.DataFrame:
    """One line per number. Only a run at `full_size`, on the whole of a cohort, gets verdicts."""
    numbers = published(chapter)
    label = _published_label(table, numbers.index.unique("table"))
    theirs = {key[1:]: line for key, line in zip(numbers.index, numbers.itertuples(), strict=True) if key[0] == label}
    keys = [(table.published_rows.get(str(row), str(row)), measure) for row, measure in table.estimates.index]
    _refuse_misspelt(set(keys) - set(theirs), set(theirs) - set(keys), label)
    source = source_of(table.on)

    lines = []
    for ((row, measure), ours), key in zip(table.estimates.iterrows(), keys, strict=True):
        number = theirs.get(key)
        # A published number is a single run, so it is held against the range of single runs.
        limits = ours.reindex(["run_low", "run_high"] if number else ["low", "high"]).to_numpy(dtype=float)
        scale = table.scale(str(row), measure)
        low, high = np.clip(limits, scale.lowest, scale.highest)
        printed = word = ""
        if number:
            printed = number.value
            # A number that describes the cohort can be checked by arithmetic, but not by a simulator that it fed.
            testable = number.kind in JUDGED_KINDS or (number.kind == "input" and source.basis == "arithmetic")
            word = NOT_TESTABLE
            if testable and full_size and source.whole:
                word = verdict(printed, low, high, source.basis, rounded=number.kind != "exact")
        place = [chapter, label, str(row)]
        answer = ours.get("answer") if isinstance(ours.get("answer"), str) else ""
        lines.append([*place, measure, printed, ours["ours"], low, high, source.basis, word, answer])
        if pd.notna(ours.get("p_value")):
            lines.append([*place, ADJUSTED_P, "", ours["p_value"], np.nan, np.nan, source.basis, "", ""])
    return pd.DataFrame(lines, columns=RESULTS)


def _published_label(table: Table, labels: pd.Index) -> str:
    if table.published_as and table.published_as not in labels:
        raise unknown_name("published table", table.published_as, labels)
    if not table.published_as and table.name not in labels:
        _refuse_misspelt([(table.name,)], [(label,) for label in labels], "the paper")
    return table.published_as or table.name


def _refuse_misspelt(ours: Iterable[tuple[str, ...]], unmatched: Iterable[tuple[str, ...]], where: str) -> None:
    """A label that is nearly a published one would otherwise lose its verdict without a word."""
    for theirs in unmatched:
        for own in ours:
            if all(map(_nearly_equal, own, theirs)):
                raise InputError(
                    f"{', '.join(own)!r} is not in {where}, which has {', '.join(theirs)!r}. Spell it the same way, or "
                    "give it a name that is clearly different."
                )


def _nearly_equal(first: str, second: str) -> bool:
    if re.findall(r"\d+", first) != re.findall(r"\d+", second):  # Table 4 is no slip for Table 5
        return False
    if len(first.split()) != len(second.split()):  # nor "Accuracy" for "Accuracy p"
        return False
    first = first.casefold().strip()
    second = second.casefold().strip()
    return sorted(first) == sorted(second) or SequenceMatcher(None, first, second).ratio() > 0.88
