"""Read a table as people save it: any usual format, separator, encoding and spelling."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np
import pandas as pd
from charset_normalizer import CharsetMatch, from_bytes

from fracturebook.data.values import MISSING, decimal_mark, is_whole, tidy, typed
from fracturebook.errors import InputError

MAX_BYTES, MAX_ROWS, MAX_COLUMNS = 500_000_000, 2_000_000, 1_000
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "gb18030", "big5"]
HEAD_ROWS = 200


@dataclass(frozen=True)
class TableFile:
    """A file's table, why any column could not be read (it stays text), and SPSS or Stata variable labels."""

    table: pd.DataFrame
    faults: dict[str, str]
    labels: dict[str, str] = field(default_factory=dict)
    decimal: str | None = None

    def as_numbers(self, column: pd.Series) -> pd.Series:
        """A text column of this file as numbers, by the file's decimal convention."""
        try:
            numbers = typed(tidy(column), self.decimal)
        except InputError as fault:
            raise InputError(f"Column {column.name!r} {fault}") from None
        if numbers.dtype.kind not in "iuf":
            raise InputError(f"Column {column.name!r} holds {numbers.dropna().iloc[0]!r}, which is not a number.")
        return numbers.rename(column.name)


def read_table(path: str | Path) -> pd.DataFrame:
    """Read a CSV, TSV, XLSX, SPSS or Stata file into numeric and text columns.

    A title above the header, empty rows and columns, stray spaces and differences of letter case are dropped. What
    could be read in two ways raises `InputError`, naming the column and the value.
    """
    file = read_columns(path)
    if file.faults:
        raise InputError(next(iter(file.faults.values())))
    return file.table


def read_columns(path: str | Path) -> TableFile:
    """The table, and why any column could not be read. Such a column stays text, for callers that can leave it out."""
    path = Path(path).expanduser()
    if not path.is_file():
        raise InputError(f"There is no file {path}. Check the path.")
    _limit(path, path.stat().st_size, MAX_BYTES, "bytes")
    try:
        cells, decimal = _read_cells(path)
    except (InputError, OSError, MemoryError):
        raise
    except Exception as error:  # each format's reader has its own exceptions
        raise InputError(f"{path.name} cannot be read ({error}). Save it again as CSV or XLSX.") from None
    _limit(path, len(cells), MAX_ROWS, "rows")
    _limit(path, cells.shape[1], MAX_COLUMNS, "columns")

    names = [" ".join(str(name).split()) if pd.notna(name) else "" for name in cells.columns]
    columns = [tidy(cells.iloc[:, position]) for position in range(len(names))]
    named = [(name or f"column {n}", column) for n, (name, column) in enumerate(zip(names, columns, strict=True), 1)]
    named = [pair for pair, name in zip(named, names, strict=True) if name or pair[1].notna().any()]
    if repeated := [name for name, count in Counter(name for name, _ in named).items() if count > 1]:
        raise InputError(f"{path.name} has two columns named {repeated[0]!r}. Give each its own name in the header.")
    table = pd.DataFrame(dict(named)).dropna(how="all")
    headers = all(column.dtype == "category" and name in column.cat.categories for name, column in table.items())
    if headers and table.shape[1] > 1:  # pasted exports repeat the header
        table = table[~np.all([table[name] == name for name in table], axis=0)]
    if table.empty:
        raise InputError(f"{path.name} holds no rows of data. It needs a header row, then a row per person.")

    faults = {}
    decimal = decimal_mark(column for _, column in table.select_dtypes("category").items()) or decimal
    for name in table.select_dtypes("category"):
        try:
            table[name] = typed(table[name].cat.remove_unused_categories() if headers else table[name], decimal)
        except InputError as fault:
            table[name], faults[name] = table[name].astype("str"), f"Column {name!r} of {path.name} {fault}"
    whole = [name for name, column in table.items() if is_whole(column.to_numpy())]
    return TableFile(table.astype(dict.fromkeys(whole, "int64")).reset_index(drop=True), faults, decimal=decimal)


def _limit(path: Path, size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise InputError(f"{path.name} has more than {limit:,} {unit}, which is the limit. Use a part of it.")


def _read_cells(path: Path) -> tuple[pd.DataFrame, str | None]:
    """The cells under the header, and the decimal mark that the format suggests."""
    suffix = path.suffix.lower()
    if suffix in (".sav", ".zsav", ".dta"):
        import pyreadstat

        read = pyreadstat.read_dta if suffix == ".dta" else pyreadstat.read_sav
        cells, about = read(str(path), row_limit=MAX_ROWS + 1)
        for name, labels in about.variable_value_labels.items():
            cells[name] = _labelled(cells[name], labels)
        return cells, None
    if suffix in (".xlsx", ".xlsm"):
        with ZipFile(path) as archive:
            _limit(path, sum(part.file_size for part in archive.infolist()), MAX_BYTES, "bytes once unpacked")
        sheets = pd.read_excel(path, sheet_name=None, header=None, dtype=object, na_filter=False)
        tables = {name: sheet for name, sheet in sheets.items() if min(sheet.shape) > 1}
        if len(tables) > 1:
            raise InputError(f"{path.name} has tables on sheets {list(tables)}. Save the cohort's sheet on its own.")
        sheet = next(iter(tables.values()), pd.DataFrame())
        header = _header_row(sheet.head(HEAD_ROWS).astype(str).to_numpy().tolist(), path)
        return sheet.iloc[header + 1 :].set_axis(sheet.iloc[header], axis=1).infer_objects(), None
    return _read_text(path)


def _labelled(column: pd.Series, labels: dict[Any, str]) -> pd.Series:
    """Codes as their labels. A measurement with a few labelled values stays one."""
    column = column.mask(column.isin([code for code, label in labels.items() if label.strip().casefold() in MISSING]))
    if column.dropna().isin(list(labels)).mean() > 0.5 and (column.nunique() <= len(labels) + 3):
        return column.map({code: labels.get(code, f"code {code}") for code in column.dropna().unique()})
    return column


def _read_text(path: Path) -> tuple[pd.DataFrame, str | None]:
    content = path.read_bytes()
    _limit(path, content.count(b"\n"), MAX_ROWS + HEAD_ROWS, "rows")
    decoded = _likeliest(from_bytes(content, cp_isolation=ENCODINGS, threshold=10))
    if decoded is None:
        raise InputError(f"{path.name} is in a format or encoding that we cannot read. Save it as XLSX or CSV UTF-8.")
    stream = io.StringIO(str(decoded).lstrip("\ufeff"), newline=None)
    lines = list(islice(stream, HEAD_ROWS))

    def parse(separator: str) -> list[list[str]]:
        return list(csv.reader(lines, delimiter=separator, skipinitialspace=True))

    def regularity(separator: str) -> tuple[int, int]:
        """How many rows have the commonest width. Decimal commas split the data evenly, but not the header."""
        widths = Counter(len(row) for row in parse(separator) if len(row) > 1)
        return max(((count, width) for width, count in widths.items()), default=(0, 0))

    separator = max(";\t|,", key=regularity)
    rows = parse(separator)
    header = _header_row(rows, path)
    _limit(path, len(rows[header]), MAX_COLUMNS, "columns")

    def after_header() -> Any:
        stream.seek(0)
        reader = csv.reader(stream, delimiter=separator, skipinitialspace=True)
        return reader, list(islice(reader, header + 1))[-1]

    reader, names = after_header()
    _check_rows(reader, names, separator, path)

    def read(dtype: type | None) -> pd.DataFrame:
        after_header()
        layout: dict[str, Any] = {
            "sep": separator,
            "names": range(len(names)),
            "usecols": range(len(names)),
            "index_col": False,
        }
        gaps: dict[str, Any] = {"na_values": ["", "NA"], "keep_default_na": False}  # `tidy` knows the other spellings
        return pd.read_csv(stream, dtype=dtype, skipinitialspace=True, low_memory=False, **layout, **gaps)

    cells = read(None)
    cells = read(object) if any(_needs_text(column) for _, column in cells.items()) else cells
    return cells.set_axis(names, axis=1), "." if separator == "," else None


def _likeliest(readings: Iterable[CharsetMatch]) -> CharsetMatch | None:
    """A table has too little prose to rank by alone. Valid UTF-8 is no accident, and most GB text passes for Big5."""
    clean = {reading.encoding: reading for reading in readings if not re.search("[\0\ue000-\uefff]", str(reading))}
    if "gb18030" in clean:
        clean.pop("big5", None)
    return clean.get("utf_8", next(iter(clean.values()), None))


def _needs_text(column: pd.Series) -> bool:
    """Whether pandas may have misread: beside decimal commas 1.234 is thousands, and a long code is no number."""
    if column.dtype.kind in "iuf":
        return bool((np.abs(column.to_numpy(dtype=float)) >= 1e15).any())
    return bool(re.search(r"\d,\d|^\d{16}", "\n".join(map(str, column.unique())), re.M))


def _check_rows(reader: Any, names: list[str], separator: str, path: Path) -> None:
    """pandas would pad a short row, cut a long one and let a stray quote swallow others, all without a word."""
    named, line = max(n for n, name in enumerate(names, start=1) if name.strip()), reader.line_num
    for row in reader:
        start, line = line + 1, reader.line_num
        inner_lines = (text for cell in row for text in cell.split("\n")[1:])
        if line > start and any(text.count(separator) == named - 1 for text in inner_lines):
            raise InputError(
                f"Line {start} of {path.name} opens a quote that runs over other rows. Remove or close it."
            )
        if len(row) != len(names) and (any(map(str.strip, row[len(names) :])) or (len(row) < named and any(row[1:]))):
            raise InputError(
                f"Line {start} of {path.name} has {'more' if len(row) > named else 'fewer'} fields than the header. "
                f"Give it one for each column, with quotes around any value that holds {separator!r}."
            )


def _header_row(rows: list[list[str]], path: Path) -> int:
    """The last row of names before the data: the first that is about as full as any. Titles are mostly empty."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    if not any(filled):
        raise InputError(f"{path.name} is empty. It needs a header row, then a row per person.")
    widest = np.percentile([count for count in filled if count], 90, method="higher")  # not swayed by a side note
    # One name may be blank: that of a saved row index.
    header = next(n for n, row in enumerate(rows) if filled[n] + (bool(row) and not row[0].strip()) >= widest * 0.8)
    header = header if filled[header] else filled.index(int(widest))
    below = {pair for row in rows[header + 1 :] if row != rows[header] for pair in enumerate(row)}
    if all(re.fullmatch(r"[-+\d.,\s]*", cell) or (n, cell) in below for n, cell in enumerate(rows[header])):
        raise InputError(f"{path.name} starts with data, not column names. Add a header row that names each column.")
    return header
