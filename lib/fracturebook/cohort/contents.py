"""A column's cells as its line of the table describes them: without its missing codes, as numbers or as categories."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from fracturebook.cohort.columns import Column, find_column
from fracturebook.data.tables import TableFile, read_as_typed
from fracturebook.data.values import as_text as cell_as_text
from fracturebook.errors import InputError
from fracturebook.metrics.labels import spelling

PAIR = r"^(\d{1,3}) ?/ ?(\d{1,3})(?: ?mm ?Hg)?$"  # a blood pressure
WITH_UNIT = r"^([-+]?\d[\d.,]*) ?([^\d\s.,][^\d]{0,11})$"
DATE = (
    r"(?i)((19|20)\d\d[-/.年]\d\d?[-/.月]\d\d?|\d\d?[-/. ](\d\d?|[a-zäéû]{3,9}\.?)[-/. ]((19|20)\d\d|\d\d)"
    r"|\d\d?[a-z]{3}\d{4}|[a-z]{3,9}\.? \d\d?,? (19|20)\d\d|(19|20)\d\d(0\d|1[0-2])[0-3]\d)(\D.*)?"
)


def is_numeric(values: pd.Series) -> bool:
    return values.dtype.kind in "iuf"


def as_text(value: object) -> str:
    """A value as it would be typed: 2, not 2.0."""
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def without_codes(values: pd.Series, codes: Iterable[str]) -> pd.Series:
    """The column with a gap wherever it holds one of the codes."""
    listed = list(codes)
    if not listed:
        return values
    if is_numeric(values):
        return values.mask(values.isin(pd.to_numeric(pd.Series(listed), errors="coerce")))
    spellings = {spelling(code) for code in listed}
    return values.mask(values.isin([value for value in values.dropna().unique() if spelling(value) in spellings]))


def holds_dates(values: pd.Series) -> bool:
    """A few values of a date's form, such as the doses 10-10-20, are categories."""
    if values.dtype.kind == "M":
        return True
    distinct = pd.Series(values.dropna().unique()[:200], dtype=object).map(as_text)
    return len(distinct) >= 10 and bool(distinct.str.fullmatch(DATE).mean() > 0.9)


def as_numbers(values: pd.Series, file: TableFile) -> pd.DataFrame:
    """One column of numbers, or two for a blood pressure. A unit that every cell shares is dropped."""
    if is_numeric(values) or values.isna().all():
        return values.astype(float).to_frame()
    if values.dtype.kind == "M":
        return ((values - pd.Timestamp("1970-01-01")) / pd.Timedelta(days=365.25) + 1970).to_frame()
    known = values.dropna()
    if known.str.fullmatch(PAIR).all():
        halves = values.str.extract(PAIR).astype(float)
        return halves.set_axis([f"{values.name} (upper)", f"{values.name} (lower)"], axis=1)
    if known.str.fullmatch(WITH_UNIT).all():
        parts = values.str.extract(WITH_UNIT)
        if parts[1].str.casefold().nunique() == 1:
            values = parts[0].rename(values.name)
    return file.as_numbers(values).astype(float).to_frame()


def why_not_numbers(values: pd.Series, file: TableFile) -> str:
    """Nothing, if the column can be read as numbers."""
    try:
        as_numbers(values, file)
    except InputError as fault:
        return str(fault)
    return ""


def as_known_levels(values: pd.Series, levels: Iterable[str]) -> pd.Series:
    """Categories in the spelling that a model knows. One that it does not know becomes a gap."""
    known = {spelling(level): level for level in levels}
    return values.map({level: known.get(spelling(level)) for level in values.dropna().unique()}).astype("str")


def identifiers(path: str | Path, name: str, taken: Iterable[str]) -> tuple[str, pd.Series]:
    """A file's column as it was typed, to copy into a file of results, and a heading for it that is not `taken`."""
    table = read_as_typed(path)
    name = find_column(table, name)
    typed = table[name].astype(object).map(cell_as_text, na_action="ignore")
    return f"{name} (yours)" if name in taken else name, typed


def predictor_values(values: pd.Series, column: Column, file: TableFile) -> pd.DataFrame:
    """What the models are given for this column."""
    values = without_codes(values, column.missing_codes).rename(column.name)
    if column.type == "number":
        return as_numbers(values, file)
    return values.map({value: as_text(value) for value in values.dropna().unique()}).astype("str").to_frame()
