"""Read a table as people save it: any usual format, separator, encoding and spelling."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from fracturebook.data import values
from fracturebook.data.delimited import read_delimited
from fracturebook.data.labelled import read_labelled
from fracturebook.data.layout import check_size, is_footer
from fracturebook.data.workbooks import read_workbook
from fracturebook.errors import InputError


@dataclass(frozen=True)
class TableFile:
    """A file's table, and what else the file says about it.

    Attributes
    ----------
    table : DataFrame
        Numbers, text, and dates where the file's own format says that a cell is a date.
    faults : dict
        Why a column could not be read. Such a column stays text.
    labels : dict
        Each column's SPSS or Stata variable label, where it has one.
    decimal : str or None
        The decimal mark of the file's text, if that is clear.
    stored_numbers : dict
        For each text column, the entries that the file stores as numbers. No decimal mark applies to them.
    """

    table: pd.DataFrame
    faults: dict[str, str]
    labels: dict[str, str] = field(default_factory=dict)
    decimal: str | None = None
    stored_numbers: dict[str, dict[str, float]] = field(default_factory=dict)

    def as_numbers(self, column: pd.Series) -> pd.Series:
        """Read a text column of this file as numbers, by the file's decimal convention.

        Parameters
        ----------
        column : Series
            A column of `table` under its own name, perhaps with cells blanked or rows left out.

        Returns
        -------
        Series
            The numbers. An entry that is none raises `InputError`, naming the column and the value.
        """
        stored = self.stored_numbers.get(column.name, {})
        cells = column.astype(object).map(lambda text: stored.get(text, text)) if stored else column
        try:
            return values.numbers(values.tidy(cells), self.decimal).rename(column.name)
        except InputError as fault:
            raise InputError(f"Column {column.name!r} {fault}") from None


def read_table(path: str | Path) -> pd.DataFrame:
    """Read a CSV, TSV, XLSX, SPSS or Stata file into columns of numbers, text and dates.

    A title above the header, empty rows and columns, stray spaces and differences of letter case are dropped.

    Parameters
    ----------
    path : str or Path
        The file. Its extension gives the format.

    Returns
    -------
    DataFrame
        The table. What could be read in two ways raises `InputError`, naming the column and the value.
    """
    file = read_columns(path)
    if file.faults:
        raise InputError(next(iter(file.faults.values())))
    return file.table


def read_columns(path: str | Path) -> TableFile:
    """Read as `read_table` does, but list the columns that cannot be read, for callers that can leave them out."""
    path = Path(path).expanduser()
    cells, labels, suggested_decimal = _read_cells(path)
    table = _data_rows(_named(cells, path), path)
    if table.empty:
        raise InputError(f"{path.name} holds no rows of data. It needs a header row, then a row per person.")

    untyped = dict(table.select_dtypes("category").items())
    decimal = values.decimal_mark(untyped.values()) or suggested_decimal
    faults = {}
    stored_numbers = {}
    for name, column in untyped.items():
        try:
            table[name] = values.typed(column, decimal)
        except InputError as fault:
            table[name] = values.text(column)
            faults[name] = f"Column {name!r} of {path.name} {fault}"
        if table[name].dtype == "str":
            stored_numbers[name] = values.stored_numbers(column)
    whole = [name for name, column in table.items() if column.dtype.kind == "f" and values.is_whole(column.to_numpy())]
    return TableFile(table.astype(dict.fromkeys(whole, "int64")), faults, labels, decimal, stored_numbers)


def read_as_typed(path: str | Path) -> pd.DataFrame:
    """The rows of `read_columns`, with no text taken for a number: an identifier keeps its leading zeros."""
    path = Path(path).expanduser()
    return _data_rows(_named(_read_cells(path, verbatim=True)[0], path), path)


def read_text_cells(path: str | Path) -> pd.DataFrame:
    """A table of settings, with every cell as text and "" for an empty one. Here `NA` or `-9` is just what it says."""
    cells = _read_cells(Path(path).expanduser(), verbatim=True)[0]
    texts = cells.astype(object).fillna("").map(values.as_text)
    texts.columns = [values.as_text(name) if pd.notna(name) else "" for name in cells.columns]
    filled = (texts != "").to_numpy()
    return texts.loc[filled.any(axis=1), filled.any(axis=0) | (texts.columns != "")].reset_index(drop=True)


def _read_cells(path: Path, verbatim: bool = False) -> tuple[pd.DataFrame, dict[str, str], str | None]:
    """The cells under the header, the columns' labels, and the decimal mark that the format suggests."""
    if not path.is_file():
        raise InputError(f"There is no file {path}. Check the path.")
    check_size(path, path.stat().st_size, "bytes")
    labels: dict[str, str] = {}
    decimal = None
    try:
        if path.suffix.lower() in (".sav", ".zsav", ".dta"):
            cells, labels = read_labelled(path)
        elif path.suffix.lower() in (".xlsx", ".xlsm"):
            cells = read_workbook(path)
        else:
            cells, decimal = read_delimited(path, verbatim)
    except (InputError, OSError, MemoryError):
        raise
    except Exception as error:  # each format's reader has its own exceptions
        raise InputError(f"{path.name} cannot be read ({error}). Save it again as XLSX or CSV UTF-8.") from None
    check_size(path, len(cells), "rows")
    check_size(path, cells.shape[1], "columns")
    return cells, labels, decimal


def _named(cells: pd.DataFrame, path: Path) -> pd.DataFrame:
    """Tidied columns under tidied names. One with neither a name nor a value is left out."""
    columns = {}
    for position, (heading, cell_column) in enumerate(cells.items(), start=1):
        name = values.as_text(heading) if pd.notna(heading) else ""
        column = values.tidy(cell_column)
        if not name and column.isna().all():
            continue
        name = name or f"column {position}"
        if name in columns:
            raise InputError(f"{path.name} has two columns named {name!r}. Give each its own name in the header.")
        columns[name] = column
    return pd.DataFrame(columns)


def _data_rows(table: pd.DataFrame, path: Path) -> pd.DataFrame:
    """The table without empty rows, a repeated header, and notes or totals at its foot."""
    table = table.dropna(how="all")
    rows = table
    named_within = (column.dtype == "category" and name in column.cat.categories for name, column in table.items())
    if table.shape[1] > 1 and all(named_within):  # exports that were pasted one under another
        rows = table[~np.all([table[name] == name for name in table], axis=0)]
    while len(rows) > 1 and is_footer(rows, path):
        rows = rows.iloc[:-1]
    if len(rows) < len(table):  # what was dropped must not decide a column's type
        rows = pd.DataFrame({name: values.tidy(column) for name, column in rows.items()})
    return rows.reset_index(drop=True)
