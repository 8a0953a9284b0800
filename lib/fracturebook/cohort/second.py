"""A second cohort, on which to score models that were fitted on the first."""

from pathlib import Path

import pandas as pd

from fracturebook.cohort.linking import copies
from fracturebook.cohort.loading import counted, find_column, rows_to_analyse
from fracturebook.cohort.outcome import obvious_event, spelling
from fracturebook.data.cohort import Cohort
from fracturebook.data.tables import read_columns
from fracturebook.errors import InputError


def load_second(path: str | Path, first: Cohort, outcome: str, strata: str = "") -> Cohort:
    """Read a file with the first cohort's predictors, its event, and its spelling of each category."""
    table, faults = read_columns(path)
    name, rows_read = Path(path).name, len(table)
    try:
        columns = {column: find_column(table, column) for column in first.X}
        outcome, strata = find_column(table, outcome), strata and find_column(table, strata)
        values = sorted({spelling(value) for value in table[outcome].dropna().unique()})
        if len(values) == 2 and tuple(values) != first.outcome_values and not obvious_event(values):
            raise InputError(f"{outcome!r} must be coded as {' and '.join(first.outcome_values)}, or as yes and no.")
        positive = first.event if tuple(values) == first.outcome_values else ""
        table, y, _, notes = rows_to_analyse(table, outcome, positive, strata)
    except InputError as error:
        raise InputError(f"In {name}, which must match the first file: {error}") from None

    X = table[list(columns.values())].set_axis(list(columns), axis=1)
    for column, original in first.X.items():
        if X[column].isna().all():
            raise InputError(f"{column!r} is empty in {name}. Fill it in, or leave it out of both with --drop.")
        if original.dtype.kind in "iuf":
            if X[column].dtype.kind not in "iuf":
                raise InputError(faults.get(columns[column], f"{column!r} holds text in {name}. Code it as before."))
            continue
        known = {spelling(level): level for level in original.dropna().unique()}
        matched = X[column].map({level: known.get(spelling(level)) for level in X[column].dropna().unique()})
        if (new := int((X[column].notna() & matched.isna()).sum())) > X[column].count() / 2:
            raise InputError(f"Most values of {column!r} in {name} are not in the first file. Code it the same way.")
        notes += [f"Rows with a value of {column} that the first cohort lacks: {counted(new)}."] * bool(new)
        X[column] = matched.astype("str")

    for column, known_ids in first.identifiers.items():
        same = [other for other in table if other.casefold() == column.casefold()]
        if same and (shared := int(table[same[0]].isin(known_ids.dropna()).sum())):
            notes.append(
                f"Rows whose {column} is also in the first file: {counted(shared)}. If they are the same people, "
                "this is no independent test."
            )
    twins = copies(pd.concat([first.X, X]))
    if shared := int(pd.Series(twins[len(first.X) :]).isin(twins[: len(first.X)]).sum()):
        notes.append(
            f"Rows that equal a row of the first cohort: {counted(shared)}. Any true copies flatter the result."
        )
    sets = pd.factorize(table[strata])[0] if strata else None
    return Cohort(name, X, y, sets=sets, sampled_on_outcome=first.sampled_on_outcome, notes=notes, rows_read=rows_read)
