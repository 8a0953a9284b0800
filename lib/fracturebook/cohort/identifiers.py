"""Columns that say who a row is."""

import re

import numpy as np
import pandas as pd

from fracturebook.cohort.contents import PAIR, WITH_UNIT, holds_dates, is_numeric

PERSON = "patienten|patient|subject|participant|person|medicalrecord|record|chart"
NUMBER = "identifier|id|no|nr|num|number|key|code"
# Matched against a name's words, run together. "PT" and "case" need a word for number: alone, they can be anything.
NAMES_PEOPLE = re.compile(
    rf"({PERSON}|pat|pt|subj|case|study|hospital(?!id)|nhs)({NUMBER})$|^({PERSON}|pid|eid|mrn|seqn|ssn|id\d?)$"
    r"|^(first|last|full|sur|patient)?name$|编号|住院号|病历号|姓名"
)
ENDS_IN_ID = re.compile(r"\b(id|uid|uuid|identifier)$|^(no|nr|serial( no| number)?)$")
MOST_PAIRS = 1500


def words(name: object) -> str:
    """`PatientID`, `patient_id` and `Patient ID` alike."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name)))).lower()


def could_be_codes(values: pd.Series) -> bool:
    """Text or whole numbers."""
    return not is_numeric(values) or not (values.dropna() % 1).any()


def names_people(values: pd.Series) -> bool:
    return bool(NAMES_PEOPLE.search(words(values.name).replace(" ", ""))) and values.nunique() >= 10


def is_identifier(values: pd.Series) -> bool:
    """By its name, or by values that only a numbering of the rows would have."""
    known = values.dropna()
    distinct = known.nunique()
    if names_people(values) or (distinct > 2 and ENDS_IN_ID.search(words(values.name)) and could_be_codes(known)):
        return True
    if distinct < 20 or not could_be_codes(known) or holds_dates(known):
        return False
    if not is_numeric(known):
        measured = known.str.fullmatch(PAIR).all() or known.str.fullmatch(WITH_UNIT).all()
        coded = known.str.fullmatch(r"\S*\d\S*|[0-9a-f]{8,}").all() and not known.str.fullmatch(r"\d+[.,]\d+").any()
        return bool(distinct > len(known) / 2 and coded and not measured)
    steps = np.diff(known)
    fills_its_range = known.max() - known.min() < 1.5 * distinct
    never_repeats = distinct == len(known)
    return bool((steps == 1).mean() > 0.9 or (never_repeats and (fills_its_range or (steps > 0).mean() > 0.9)))


def repeated_people(candidates: pd.DataFrame, everything: pd.DataFrame) -> str:
    """The candidate that numbers people who have several rows, if there is one.

    An identifier is trusted if its name speaks of people, or it seldom repeats. Any other column must show it.
    """
    codes = candidates[[name for name in candidates if could_be_codes(candidates[name])]]
    for name in _repeating(codes):
        values = codes[name]
        if names_people(values) or (values.nunique() >= values.count() * 2 / 3 and is_identifier(values)):
            return name
    found = shared_facts(codes, everything)
    # A count that is the same at each visit shows it too, so prefer what looks like an identifier.
    return max(found, key=lambda name: (is_identifier(codes[name]), found[name]), default="")


def shared_facts(candidates: pd.DataFrame, everything: pd.DataFrame) -> dict[str, int]:
    """For each candidate whose repeats look like one person's rows, in how many other columns those rows are alike."""
    plausible = [name for name in _repeating(candidates) if candidates[name].nunique() >= max(25, len(candidates) / 50)]
    if not plausible:
        return {}
    facts = everything.apply(lambda values: values if is_numeric(values) else pd.factorize(values)[0])
    counts = {name: _count_alike(candidates[name], facts.drop(columns=name)) for name in plausible}
    return {name: count for name, count in counts.items() if count}


def _repeating(table: pd.DataFrame) -> list[str]:
    """The columns in which a value occurs twice, finest first."""
    distinct = table.nunique()
    return list(distinct[distinct < table.count()].sort_values(ascending=False, kind="stable").index)


def _count_alike(values: pd.Series, facts: pd.DataFrame) -> int:
    """Patient 7 resembles herself and not patient 8. A weight of 70 resembles 71 as much as it does another 70."""
    codes = pd.factorize(values, sort=True)[0]
    # Ties are shuffled, or rows would seem alike in whatever the file is sorted by.
    order = np.lexsort((pd.util.hash_array(np.arange(len(codes))), codes))[np.sum(codes < 0) :]
    shared = np.diff(codes[order]) == 0
    same, same_error = _correlations(facts, order, np.flatnonzero(shared))
    neighbours, neighbours_error = _correlations(facts, order, np.flatnonzero(~shared))
    beyond_chance = same - neighbours > 4.5 * np.hypot(same_error, neighbours_error)
    return int(np.sum(beyond_chance & (same > 0.4) & (neighbours < same / 3)))


def _correlations(facts: pd.DataFrame, order: np.ndarray, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each fact's rank correlation between the rows at these places and the next ones, and its error by chance."""
    places = places[:: len(places) // MOST_PAIRS + 1]
    ranks = facts.iloc[np.concatenate([order[places], order[places + 1]])].rank()
    scores = ((ranks - ranks.mean()) / ranks.std(ddof=0)).fillna(0).to_numpy()
    first, second = np.split(scores, 2)
    products = first * second
    return products.mean(axis=0), np.sqrt(np.maximum(products.var(axis=0), 1) / len(places))
