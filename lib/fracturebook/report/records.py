"""Gather what executed notebooks recorded in their outputs, and write it as CSV."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from fracturebook.output.spreadsheets import write_csv

KEY = "fracturebook"
RESULTS = ["chapter", "table", "row", "measure", "published", "ours", "low", "high", "basis", "verdict", "answer"]
CLAIMS = ["chapter", "claim", "numbers_match", "fair_test", "basis", "evidence", "rule"]
CLAIMS += ["numbers_basis", "to_settle", "seeds", "title", "finding"]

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
