"""Gather what executed notebooks recorded in their outputs, and write it as CSV."""

import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

KEY = "fracturebook"
RESULTS = ["chapter", "table", "row", "measure", "published", "ours", "low", "high", "basis", "verdict", "answer"]
CLAIMS = ["chapter", "claim", "numbers_match", "fair_test", "basis", "evidence", "rule"]
CLAIMS += ["numbers_basis", "to_settle", "seeds", "title", "finding"]
FORMULA = re.compile(r"[=+\-@\t\r](?![\d.]+$)|=")

Records = dict[str, list[dict[str, Any]]]


def lines(table: pd.DataFrame) -> list[dict[str, Any]]:
    """A table in the form that a notebook's output can carry."""
    return json.loads(table.to_json(orient="records", double_precision=15))


def collect(notebooks: Iterable[Mapping[str, Any]]) -> Records:
    found: Records = {"results": [], "claims": [], "skipped": []}
    for notebook in notebooks:
        for output in (output for cell in notebook["cells"] for output in cell.get("outputs", [])):
            for kind, recorded in output.get("metadata", {}).get(KEY, {}).items():
                found.setdefault(kind, []).extend(recorded)
    return found


def write(found: Records, folder: Path) -> None:
    write_csv(pd.DataFrame(found["results"], columns=RESULTS), folder / "results.csv")
    write_csv(pd.DataFrame(found["claims"], columns=CLAIMS), folder / "claims.csv")


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """Write a table in which text that a spreadsheet would run as a formula is marked as text."""
    path.write_text(_csv_text(table), encoding="utf-8", newline="")


def columns_text(table: pd.DataFrame) -> str:
    """The text of columns.csv. People edit it in Excel, which needs the byte-order mark to keep accents."""
    text = _csv_text(table)
    return text if text.isascii() else f"\ufeff{text}"


def _csv_text(table: pd.DataFrame) -> str:
    def as_text(cell: object) -> object:
        return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell

    text = table.select_dtypes(exclude="number").map(as_text)
    return table.assign(**text).to_csv(index=False, float_format="%.10g", lineterminator="\n")
