"""Read a table as people save it: any usual format, separator, encoding and spelling."""

import csv
import io
import re
from collections import Counter
from itertools import islice
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
from charset_normalizer import from_bytes

from fracturebook.errors import InputError

MAX_BYTES, MAX_ROWS, MAX_COLUMNS = 500_000_000, 2_000_000, 1_000
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "gb18030", "big5"]
# "None" is not here: it is an answer (no medication). It counts as missing only among numbers.
MISSING = {"", "na", "n/a", "n.a.", "nan", "null", "missing", ".", "?", "-", "--", "–", "—", "<na>", "#n/a", "#null!"}
MISSING |= {"#div/0!", "#value!", "#num!", "#ref!"}
HEAD_ROWS = 200


def read_table(path: str | Path) -> pd.DataFrame:
    """Read a CSV, TSV, XLSX, SPSS or Stata file into numeric and text columns.

    A title above the header, empty rows and columns, stray spaces and differences of letter case are dropped. What
    could be read in two ways raises `InputError`, naming the column and the value.
    """
    table, faults = read_columns(path)
    if faults:
        raise InputError(next(iter(faults.values())))
    return table


def read_columns(path: str | Path) -> tuple[pd.DataFrame, dict[str, str]]:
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
    columns = [_tidy(cells.iloc[:, position]) for position in range(len(names))]
    named = [(name or f"column {n}", column) for n, (name, column) in enumerate(zip(names, columns, strict=True), 1)]
    named = [pair for pair, name in zip(named, names, strict=True) if name or pair[1].notna().any()]
    if repeated := [name for name, count in Counter(name for name, _ in named).items() if count > 1]:
        raise InputError(f"{path.name} has two columns named {repeated[0]!r}. Give each its own name in the header.")
    table = pd.DataFrame(dict(named)).dropna(how="all")
    if table.shape[1] > 1:  # pasted exports repeat the header
        table = table[~np.all([table[name] == name for name in table], axis=0)]
    if table.empty:
        raise InputError(f"{path.name} holds no rows of data. It needs a header row, then a row per person.")

    faults = {}
    for name in table.select_dtypes("category"):
        try:
            table[name] = _typed(table[name].cat.remove_unused_categories(), decimal)
        except InputError as fault:
            table[name], faults[name] = table[name].astype("str"), f"Column {name!r} of {path.name} {fault}"
    return table.reset_index(drop=True), faults


def _limit(path: Path, size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise InputError(f"{path.name} has more than {limit:,} {unit}, which is the limit. Use a part of it.")


def _read_cells(path: Path) -> tuple[pd.DataFrame, str | None]:
    """The cells under the header, and the decimal mark if the format settles it."""
    suffix = path.suffix.lower()
    if suffix in (".sav", ".zsav", ".dta"):
        import pyreadstat

        read = pyreadstat.read_dta if suffix == ".dta" else pyreadstat.read_sav
        cells, about = read(str(path), row_limit=MAX_ROWS + 1)
        for name, labels in about.variable_value_labels.items():
            if cells[name].dropna().isin(list(labels)).all():  # a measurement with a few labelled values stays one
                cells[name] = cells[name].map(labels)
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


def _read_text(path: Path) -> tuple[pd.DataFrame, str | None]:
    content = path.read_bytes()
    _limit(path, content.count(b"\n"), MAX_ROWS + HEAD_ROWS, "rows")
    decoded = from_bytes(content, cp_isolation=ENCODINGS, threshold=1).best()
    if decoded is None or "\0" in str(decoded):
        raise InputError(f"{path.name} is not a CSV, TSV, XLSX, SPSS or Stata file. Save it as one of those.")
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
    width = max(len(rows[header]), regularity(separator)[1])
    _limit(path, width, MAX_COLUMNS, "columns")
    stream.seek(0)
    names = list(islice(csv.reader(stream, delimiter=separator, skipinitialspace=True), header + 1))[-1]
    try:
        # The spare column catches rows that are too long, which pandas would otherwise turn into an index.
        cells = pd.read_csv(
            stream, sep=separator, names=range(width + 1), dtype=object, na_filter=False, skipinitialspace=True
        )
        aligned = isinstance(cells.index, pd.RangeIndex) and cells.iloc[:, len(names) :].isin([""]).all(axis=None)
    except pd.errors.ParserError:
        aligned = False
    if not aligned:
        raise InputError(
            f"{path.name} has a row with more fields than its header, or an unclosed quote. Name every column, and put "
            f"quotes around values that hold {separator!r}."
        )
    return cells.iloc[:, : len(names)].set_axis(names, axis=1), "." if separator == "," else None


def _header_row(rows: list[list[str]], path: Path) -> int:
    """The last row of names before the data: the first that is about as full as any. Titles are mostly empty."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    if not any(filled):
        raise InputError(f"{path.name} is empty. It needs a header row, then a row per person.")
    widest = max(filled)
    # One name may be blank: that of a saved row index.
    header = next(n for n, row in enumerate(rows) if filled[n] + (bool(row) and not row[0].strip()) >= widest * 0.8)
    header = header if filled[header] else filled.index(widest)
    below = {pair for row in rows[header + 1 :] if row != rows[header] for pair in enumerate(row)}
    if all(re.fullmatch(r"[-+\d.,\s]*", cell) or (n, cell) in below for n, cell in enumerate(rows[header])):
        raise InputError(f"{path.name} starts with data, not column names. Add a header row that names each column.")
    return header


def _tidy(column: pd.Series) -> pd.Series:
    """Text as categories without stray spaces or spellings of missing, so that later steps see each value once."""
    if column.dtype.kind in "iuf":
        return column
    codes, values = pd.factorize(column)
    texts = [" ".join(str(value).split()) for value in values]
    clean = pd.Categorical([None if text.casefold() in MISSING else text for text in texts])
    return pd.Series(clean.take(codes, allow_fill=True), index=column.index)


def _typed(column: pd.Series, decimal: str | None) -> pd.Series:
    """Numbers if the column holds numbers, else text with one spelling for each value."""
    texts = pd.Series(column.cat.categories, dtype="str")
    codes = column.cat.codes.to_numpy()
    counts = np.bincount(codes[codes >= 0], minlength=len(texts))
    numbers = _numbers(texts, decimal)
    odd = numbers.isna() & (texts.str.casefold() != "none")
    if not odd.any() and (numbers.notna().any() or texts.empty):
        values = pd.Series(numbers.array.take(codes, allow_fill=True), index=column.index)
        whole = values.notna().all() and (values % 1 == 0).all() and values.abs().max() < 2**63
        return values.astype("int64" if whole else "float64")
    # A few codes such as 1, 2, 2a are categories. Many numbers, or a bound such as <0.1, make a measurement.
    measured = numbers.notna().sum() > 5 or texts[odd].str.match(r"[<>≤≥]=?\s*[\d.,]+$").any()
    if measured and counts[numbers.notna()].sum() > counts[odd].sum():
        raise InputError(
            f"holds numbers, but also {texts[odd].iloc[0][:30]!r} (entries that are not numbers: {counts[odd].sum()}). "
            "Replace each with a number or leave it empty, or leave the column out."
        )
    commonest_first = texts.iloc[np.argsort(-counts, kind="stable")]
    spelling = commonest_first.groupby(commonest_first.str.casefold()).transform("first").sort_index()
    return pd.Series(spelling.array.take(codes, allow_fill=True), index=column.index)


def _numbers(texts: pd.Series, decimal: str | None) -> pd.Series:
    """Each text's number, or NaN. The column as a whole decides between 1,234.5 and 1.234,5."""
    texts = texts.str.replace(r"^'|(?<=\d)[ '’](?=\d{3}\b)|\s?%$", "", regex=True).str.replace("−", "-")

    def reading(mark: str, thousands: str) -> pd.Series:
        grouped = texts.str.fullmatch(rf"[-+]?[1-9]\d{{0,2}}(\{thousands}\d{{3}})+(\{mark}\d*)?")
        plain = texts.mask(grouped, texts.str.replace(thousands, ""))
        plain = plain.mask(plain.str.contains(thousands, regex=False)).str.replace(mark, ".")
        numbers = pd.to_numeric(plain, errors="coerce")
        return numbers.where(np.isfinite(numbers))

    point = reading(".", ",")
    if not texts.str.contains(",").any():
        return point
    comma = reading(",", ".")
    if comma.count() == point.count() > 0 and decimal is None and not comma.equals(point):
        raise InputError(
            f"holds {texts[comma != point].iloc[0]!r}, where the comma may mark decimals or thousands. "
            "Save the file with decimal points and no thousands separator, or as XLSX."
        )
    return comma if comma.count() > point.count() else point
