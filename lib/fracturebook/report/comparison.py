"""The files that `compare` writes beside its report."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from fracturebook.data import Cohort
from fracturebook.report.records import write_csv

FIRST = ["auc", "auc_low", "auc_high", "brier"]


def write_metrics(estimates: pd.DataFrame, failures: Mapping[str, str], path: Path) -> None:
    """A row per model. A model that failed has no numbers, and says why."""
    lines: dict[str, dict[str, float | str]] = {}
    for (model, measure), found in estimates.iterrows():
        name = measure.lower().removesuffix(" score").replace(" ", "_")
        values = {name: found["ours"], f"{name}_low": found["low"], f"{name}_high": found["high"]}
        lines.setdefault(model, {}).update(values | ({"p_holm": found["p_value"]} if "difference" in name else {}))
    lines |= {model: {"error": message} for model, message in failures.items()}
    table = pd.DataFrame(lines.values(), index=pd.Index(lines, name="model"))
    order = [*FIRST, *table.columns.drop([*FIRST, "error"], errors="ignore"), "error"]
    write_csv(table.reindex(columns=order).reset_index(), path)


def write_predictions(cohort: Cohort, rows_read: int, risks: pd.DataFrame, path: Path) -> None:
    """A line for each row of the input, counted from 1 below the header. A row that was not analysed is blank."""
    table = risks.set_axis(cohort.X.index).assign(outcome=cohort.y).reindex(range(rows_read))
    write_csv(table.set_axis(pd.Index(table.index + 1, name="row")).reset_index(), path)
