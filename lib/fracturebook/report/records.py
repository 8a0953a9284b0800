"""Gather what executed notebooks recorded in their outputs, and write it as CSV."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

KEY = "fracturebook"
RESULTS = ["chapter", "table", "row", "measure", "published", "ours", "low", "high", "basis", "verdict"]
CLAIMS = ["chapter", "claim", "numbers_match", "fair_test", "basis", "evidence"]

Records = dict[str, list[dict[str, Any]]]


def collect(notebooks: Iterable[Mapping[str, Any]]) -> Records:
    found: Records = {"results": [], "claims": [], "skipped": []}
    for notebook in notebooks:
        for output in (output for cell in notebook["cells"] for output in cell.get("outputs", [])):
            for kind, lines in output.get("metadata", {}).get(KEY, {}).items():
                found.setdefault(kind, []).extend(lines)
    return found


def write(found: Records, folder: Path) -> None:
    write_csv(pd.DataFrame(found["results"], columns=RESULTS), folder / "results.csv")
    write_csv(pd.DataFrame(found["claims"], columns=CLAIMS), folder / "claims.csv")


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """Write a table in which text that a spreadsheet would run as a formula is marked as text."""
    formula = r"^(?=[=+\-@\t\r])(?![-+]?[\d.]+$)"
    text = table.select_dtypes(exclude="number").replace(formula, "'", regex=True)
    table.assign(**text).to_csv(path, index=False, float_format="%.10g", lineterminator="\n")
