"""The cells of a CSV or other delimited text file."""

import csv
import io
import re
from collections import Counter
from itertools import islice
from pathlib import Path
from typing import Any

import chardet
import numpy as np
import pandas as pd

from fracturebook.data.layout import HEAD_ROWS, check_size, header_row
from fracturebook.errors import InputError

ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "gb18030", "big5"]


def read_delimited(path: Path, verbatim: bool = False) -> tuple[pd.DataFrame, str | None]:
    """The cells under the header, and the decimal mark that the separator suggests.

    Plain numbers are parsed, unless `verbatim` asks for the text of every cell.
    """
    content = path.read_bytes()
    check_size(path, max(content.count(b"\n"), content.count(b"\r")) - HEAD_ROWS, "rows")
    encoding = chardet.detect(content, include_encodings=ENCODINGS, max_bytes=len(content) + 1)["encoding"]
    if encoding is None:
        raise InputError(f"{path.name} is in a format or encoding that we cannot read. Save it as XLSX or CSV UTF-8.")
    stream = io.TextIOWrapper(io.BytesIO(content), encoding)

    head = list(islice(stream, HEAD_ROWS))
    separator = max(";\t|,", key=lambda candidate: _regularity(head, candidate))
    rows = list(_rows(head, separator))
    header = header_row(rows, path)
    check_size(path, len(rows[header]), "columns")

    def after_header() -> tuple[Any, list[str]]:
        stream.seek(0)
        reader = _rows(stream, separator)
        return reader, list(islice(reader, header + 1))[-1]

    reader, names = after_header()
    _check_rows(reader, names, separator, path)

    def read(dtype: type | None) -> pd.DataFrame:
        after_header()
        return pd.read_csv(
            stream,
            sep=separator,
            names=range(len(names)),
            usecols=range(len(names)),
            index_col=False,
            dtype=dtype,
            na_values=[""] if dtype else ["", "NA"],  # `tidy` knows the other spellings
            keep_default_na=False,
            skipinitialspace=True,
            low_memory=False,
        )

    cells = read(object if verbatim else None)
    if any(_needs_text(column) for _, column in cells.items()):
        cells = read(object)
    return cells.set_axis(names, axis=1), "." if separator == "," else None


def _rows(lines: Any, separator: str) -> Any:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _regularity(lines: list[str], separator: str) -> tuple[int, int]:
    """How many rows have the commonest width. Decimal commas split the data evenly, but not the header."""
    widths = Counter(len(row) for row in _rows(lines, separator) if len(row) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def _needs_text(column: pd.Series) -> bool:
    """Whether pandas may have misread: beside decimal commas 1.234 is thousands, and a long code is no number."""
    if column.dtype.kind in "iuf":
        return bool((np.abs(column.to_numpy(dtype=float)) >= 1e15).any())
    return bool(re.search(r"\d,\d|^\d{16}", "\n".join(map(str, column.unique())), re.M))


def _check_rows(reader: Any, names: list[str], separator: str, path: Path) -> None:
    """pandas would pad a short row, cut a long one and let a stray quote swallow others, all without a word."""
    named = max(n for n, name in enumerate(names, start=1) if name.strip())
    line = reader.line_num
    for row in reader:
        start = line + 1
        line = reader.line_num
        if line > start and any(text.count(separator) == named - 1 for cell in row for text in cell.split("\n")[1:]):
            raise InputError(
                f"Line {start} of {path.name} opens a quote that runs over other rows. Remove or close it."
            )
        if len(row) != len(names) and (any(map(str.strip, row[len(names) :])) or (len(row) < named and any(row[1:]))):
            raise InputError(
                f"Line {start} of {path.name} has {'more' if len(row) > named else 'fewer'} fields than the header. "
                f"Give it one for each column, with quotes around any value that holds {separator!r}."
            )
