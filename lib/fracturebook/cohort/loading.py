"""From a file to a cohort that is safe to cross-validate."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from fracturebook.cohort import roles
from fracturebook.cohort.linking import copies, link
from fracturebook.cohort.outcome import FEWEST_EVENTS, encode_outcome, spelling
from fracturebook.data.cohort import Cohort
from fracturebook.data.tables import read_columns
from fracturebook.errors import InputError, unknown_name

SMALLEST_COUNT = 5


def find_column(table: pd.DataFrame, name: str) -> str:
    """The column of that name, whatever its letter case and spacing."""
    if name in table:
        return name
    matches = [column for column in table if column.casefold() == " ".join(name.split()).casefold()]
    if len(matches) != 1:
        raise unknown_name("column", name, table.columns)
    return matches[0]


def counted(count: int) -> str:
    """A count as a report may show it. A small one could identify someone."""
    return f"{count:,}" if count >= SMALLEST_COUNT else "fewer than five"


def rows_to_analyse(
    table: pd.DataFrame, outcome: str, positive: str, strata: str
) -> tuple[pd.DataFrame, np.ndarray, str, list[str]]:
    """The rows that have an outcome and, if matched, an informative set; their outcome; the event; and notes."""
    unknown, table = int(table[outcome].isna().sum()), table[table[outcome].notna()]
    y, event = encode_outcome(table[outcome], positive)
    notes = [f"The event is {outcome} = {event}."]
    notes += [f"Rows with no outcome, left out: {counted(unknown)}."] * bool(unknown)
    if strata:
        if table[strata].isna().any():
            raise InputError(f"Some rows have no matched set in {strata!r}. Fill in their set, or remove those rows.")
        informative = pd.Series(y).groupby(table[strata].to_numpy()).transform("nunique").to_numpy() == 2
        if table.loc[informative, strata].nunique() < FEWEST_EVENTS:
            raise InputError(
                f"Fewer than {FEWEST_EVENTS} sets in {strata!r} hold a case and a control. Is it the right column?"
            )
        if idle := int(np.sum(~informative)):
            notes.append(f"Rows in sets with no case or no control, left out: {counted(idle)}.")
        table, y = table[informative], y[informative]
    return table, y, event, notes


def load_cohort(
    path: str | Path,
    outcome: str,
    positive: str = "",
    *,
    strata: str = "",
    group: str = "",
    drop: Sequence[str] = (),
    keep: Sequence[str] = (),
    case_control: bool = False,
) -> Cohort:
    """Read a file, leave out the columns that would mislead a model, and find the rows that belong together.

    The cohort's `notes` say what was done, and its index is the row's position in the table.
    """
    table, faults = read_columns(path)
    if not outcome:
        raise InputError(f"Name the outcome column of {Path(path).name} with the parameter `outcome`.")
    outcome, strata, group = (name and find_column(table, name) for name in (outcome, strata, group))
    drop, keep = ([find_column(table, name) for name in names] for names in (drop, keep))
    reserved = [name for name in (outcome, strata, group) if name]
    if clash := [name for name in keep if name in (*reserved, *drop)] + [outcome] * (outcome in (strata, group)):
        raise InputError(f"Column {clash[0]!r} has been given two roles. Give it one.")

    rows_read = len(table)
    table, y, event, notes = rows_to_analyse(table, outcome, positive, strata)

    predictors, people, joining = [], [], [name for name in (strata, group) if name]
    for name in (name for name in table if name not in reserved):
        column = table[name]
        identifier = name not in keep and roles.is_identifier(column, y)
        people += [name] if identifier and roles.names_people(column) else []
        if (name in people and column.dropna().duplicated().any()) or roles.fixes_outcome(column, y):
            joining.append(name)
            notes.append(f"Rows with the same {name} stay in one fold.")
        if name in drop:
            reason = "you asked"
        elif identifier:
            reason = "it is an identifier"
        elif name in faults:
            raise InputError(faults[name])
        else:
            reason = roles.unusable(column) or ("" if name in keep else roles.gives_away(column, y)) or ""
        if reason and name in keep:
            raise InputError(f"Column {name!r} cannot be kept: {reason}. Recode it as numbers or a few categories.")
        notes += [f"{name} is left out: {reason}."] if reason else []
        predictors += [] if reason else [name]
    if not predictors:
        raise InputError(f"{Path(path).name} has no usable predictor. {' '.join(notes[1:])} Add or keep one.")

    X = table[predictors]
    twins = copies(X)
    if len(np.unique(twins)) < len(twins):
        notes.append("Copies of a record (every predictor equal) stay in one fold.")
    groups = link([twins, *(table[name] for name in joining)])
    if min(len(np.unique(groups[y == side])) for side in (0, 1)) < FEWEST_EVENTS:
        raise InputError(
            f"Once rows that share {' or '.join([*joining, 'every predictor'])} are joined, one class is in fewer than "
            f"{FEWEST_EVENTS} groups, too few to cross-validate. Group by a finer column, or remove one from the file."
        )
    sets = pd.factorize(table[strata])[0] if strata else None
    return Cohort(
        Path(path).name,
        X,
        y,
        groups=groups,
        sets=sets,
        sampled_on_outcome=bool(strata) or case_control,
        notes=notes,
        event=event,
        rows_read=rows_read,
        identifiers=table[people],
        outcome_values=tuple(sorted({spelling(value) for value in table[outcome].unique()})),
    )
