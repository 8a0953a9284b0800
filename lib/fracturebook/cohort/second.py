"""A second cohort, on which to score models that were fitted on the first."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from fracturebook.cohort import coding, contents, identifiers
from fracturebook.cohort.columns import Column, find_column, named
from fracturebook.cohort.doubts import Doubt, UnclearColumns
from fracturebook.cohort.guesses import MEASURED, code_doubt
from fracturebook.cohort.instructions import Instructions
from fracturebook.cohort.linking import copies
from fracturebook.cohort.loading import UserCohort, assemble, counted, rows_to_analyse
from fracturebook.data.tables import TableFile, read_columns
from fracturebook.errors import InputError
from fracturebook.metrics.labels import obvious_event, spelling


def load_second(
    path: str | Path, first: UserCohort, *, missing: Sequence[str] = (), keep: Sequence[str] = ()
) -> UserCohort:
    """Read a file by the first cohort's table of columns, with its event and its spelling of each category.

    `missing` adds codes, as in `load_cohort`. A column in `keep` is accepted even if its units seem to differ.
    """
    name = Path(path).name
    file = read_columns(path)
    names = [line.name for line in first.columns]
    said = Instructions(missing=missing, keep=keep)
    stated = said.cells(names)
    try:
        file, lines = _as_in_first(file, first)
        lines = [_with_codes(line, stated[line.name].get("missing_codes", ()), said, names) for line in lines]
        (outcome,) = (line for line in lines if line.role == "outcome")
        values = contents.without_codes(file.table[outcome.name], outcome.missing_codes)
        strata = named(lines, "strata")
        rows, y, _, notes = rows_to_analyse(values, _event(values, first), file.table[strata[0]] if strata else None)
        lines += _people(file, lines, first)
        second = assemble(name, file, lines, rows, y, notes, first.follow_up.horizon if first.follow_up else None)
        second = _with_first_levels(second, first)
    except InputError as error:
        raise InputError(f"In {name}, which must match the first file: {error}") from None
    if doubts := list(_doubts(second, first, stated)):
        raise UnclearColumns(name, doubts, ())
    return replace(
        second, path=path, sampled_on_outcome=first.sampled_on_outcome, notes=[*second.notes, *_overlap(second, first)]
    )


def _as_in_first(file: TableFile, first: UserCohort) -> tuple[TableFile, list[Column]]:
    """The file under the first one's names, and the lines that it shares. It may lack what no model needs."""
    needed = ["predictor", "outcome", "strata", "score", *(["time", "competing"] if first.follow_up else [])]
    renamed = {}
    lines = []
    for line in first.columns:
        try:
            renamed[find_column(file.table, line.name)] = line.name
        except InputError:
            if line.role in needed:
                raise
        else:
            lines.append(line)
    return replace(file, table=file.table.rename(columns=renamed)), lines


def _with_codes(line: Column, own: Sequence[str], said: Instructions, names: Sequence[str]) -> Column:
    if line.role not in MEASURED:
        return line
    return replace(line, missing_codes=(*line.missing_codes, *own, *said.codes_everywhere(names)))


def _event(values: pd.Series, first: UserCohort) -> str:
    """The first file's event if this one is coded alike; nothing if its own coding is plain."""
    before = {spelling(value) for value in first.table.loc[first.X.index, values.name].unique()}
    now = {spelling(value) for value in values.dropna().unique()}
    if now == before:
        return first.event
    if len(now) == 2 and not obvious_event(now):
        raise InputError(f"{values.name!r} must be coded as {' and '.join(sorted(before))}, or as yes and no.")
    return ""


def _people(file: TableFile, lines: list[Column], first: UserCohort) -> list[Column]:
    """People may have several rows here even if they had one in the first file, and under another heading."""
    if named(lines, "group"):
        return []
    used = [line.name for line in first.columns if line.role in (*MEASURED, "strata")]
    name = identifiers.repeated_people(file.table.drop(columns=used), file.table)
    return [Column(name, "group", "category", why="it marks people who have several rows")] if name else []


def _with_first_levels(second: UserCohort, first: UserCohort) -> UserCohort:
    X = second.X.reindex(columns=first.X.columns)
    notes = list(second.notes)
    for name, before in first.X.items():
        if X[name].isna().all():
            raise InputError(f"{name!r} is empty. Fill it in, or leave it out of both with --drop.")
        if contents.is_numeric(before):
            continue
        matched = contents.as_known_levels(X[name], before.dropna().unique())
        new = int((X[name].notna() & matched.isna()).sum())
        if new > X[name].count() / 5:
            raise InputError(f"Many values of {name!r} are not in the first file. Code it the same way in both.")
        if new:
            notes.append(f"Rows with a value of {name} that the first cohort lacks: {counted(new)}.")
        X[name] = matched
    return replace(second, X=X, notes=notes)


def _doubts(second: UserCohort, first: UserCohort, stated: dict[str, dict[str, object]]) -> Iterator[Doubt]:
    measured = _measurements(second)
    for name, before in _measurements(first).items():
        column = name if name in stated else name.rpartition(" (")[0]  # half of a blood pressure
        codes = [code for code in coding.suspected_codes(measured[name]) if not (before == float(code)).any()]
        if "missing_codes" not in stated[column]:
            yield from (code_doubt((column,), code, [f"{column}={code}"]) for code in codes)
        now = contents.without_codes(measured[name], codes).dropna()
        if "role" not in stated[column] and _seems_in_other_units(now, before.dropna()):
            finding = (
                f"Its middle half runs from {_middle(now)} here and from {_middle(before)} in the first file, so its "
                "units or its coding may differ. Best convert it in one of the files."
            )
            if name not in first.X:
                raise InputError(
                    f"{name!r} in {second.name}: {finding} If they really differ so much, add --keep {name}."
                )
            otherwise = "If the two cohorts really differ so much, name it with --keep instead."
            yield Doubt((column,), finding, (("--drop", column),), otherwise)


def _measurements(cohort: UserCohort) -> pd.DataFrame:
    """Every number whose unit matters."""
    numbers = pd.concat([cohort.X, cohort.scores], axis=1).select_dtypes("number")
    if cohort.follow_up:
        numbers[named(cohort.columns, "time")[0]] = cohort.follow_up.time
    return numbers


def _seems_in_other_units(now: pd.Series, before: pd.Series) -> bool:
    if before.nunique() <= 5:
        return bool((~now.between(before.min(), before.max())).mean() > 0.2)
    if now.median() < before.quantile(0.005) or now.median() > before.quantile(0.995):
        return True
    # A skewed measurement overlaps itself even when scaled, but its typical size and its spread move together.
    sizes = [values[values != 0].abs().quantile([0.25, 0.5, 0.75]).to_numpy() for values in (now, before)]
    ratios = sizes[0] / sizes[1]
    return bool((ratios > 4).all() or (ratios < 1 / 4).all())


def _middle(values: pd.Series) -> str:
    return f"{values.quantile(0.25):.4g} to {values.quantile(0.75):.4g}"


def _overlap(second: UserCohort, first: UserCohort) -> Iterator[str]:
    for name in named(first.columns, "identifier") + named(first.columns, "group"):
        if name in second.table and (shared := int(second.table[name].isin(first.table[name].dropna()).sum())):
            yield (
                f"Rows whose {name} is also in the first file: {counted(shared)}. If they are the same people, this is "
                "no independent test."
            )
    twins = copies(pd.concat([first.X, second.X]))
    if shared := int(pd.Series(twins[len(first.X) :]).isin(twins[: len(first.X)]).sum()):
        yield f"Rows that equal a row of the first cohort: {counted(shared)}. Any true copies flatter the result."
