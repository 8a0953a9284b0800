"""Tables as CSV in which text that a spreadsheet would run as a formula is marked as text."""

import re
from pathlib import Path

import pandas as pd

FORMULA = re.compile(r"[=+\-@\t\r](?![\d.]+$)|=")


def write_csv(table: pd.DataFrame, path: Path) -> None:
    path.write_text(_csv_text(table), encoding="utf-8", newline="")


def for_excel(table: pd.DataFrame) -> str:
    """The text of a table that people open in Excel, which needs the byte-order mark to keep accents."""
    text = _csv_text(table)
    return text if text.isascii() else f"\ufeff{text}"


def _csv_text(table: pd.DataFrame) -> str:
    text = table.select_dtypes(exclude="number").map(_as_text)
    safe = table.assign(**text).rename(columns=_as_text)
    return safe.to_csv(index=False, float_format="%.10g", lineterminator="\n")


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell
