"""The files that `compare` writes beside its report."""

from pathlib import Path

import pandas as pd

from fracturebook.cohort.columns import as_table
from fracturebook.cohort.contents import identifiers
from fracturebook.cohort.equation import Equation
from fracturebook.cohort.loading import UserCohort
from fracturebook.evaluation import BASE_RATE, OutOfFold
from fracturebook.output.spreadsheets import for_excel, write_csv

FIRST = ["auc", "auc_low", "auc_high", "brier"]
LAST = ["error", "answer"]  # new columns go at the end
IN_FILES = {BASE_RATE: "base_rate"}


def write_columns(cohort: UserCohort, folder: Path) -> None:
    (folder / "columns.csv").write_text(for_excel(as_table(cohort.columns)), encoding="utf-8", newline="")


def write_model(model: Equation, folder: Path) -> None:
    (folder / "model.json").write_text(model.model_dump_json(indent=2) + "\n", encoding="utf-8", newline="")


def write_results(
    cohort: UserCohort, result: OutOfFold, reference: str, identifier: str, folder: Path, prefix: str = ""
) -> None:
    write_csv(_metrics(result, reference), folder / f"{prefix}metrics.csv")
    write_csv(_predictions(cohort, result, identifier), folder / f"{prefix}predictions.csv")


def _metrics(result: OutOfFold, reference: str) -> pd.DataFrame:
    """A row per model. A model that failed has no numbers, and says why."""
    estimates = [result.summary(result.measures)]
    if reference in result.predictions:
        estimates.append(result.compare(reference))
    lines: dict[str, dict[str, float | str]] = {}
    for (model, measure), found in pd.concat(estimates).iterrows():
        name = measure.lower().removesuffix(" score").replace(" ", "_")
        line = lines.setdefault(model, {})
        line |= {name: found["ours"], f"{name}_low": found["low"], f"{name}_high": found["high"]}
        if pd.notna(found.get("answer")):
            line |= {"p_holm": found["p_value"], "answer": found["answer"]}
    lines |= {model: {"error": message} for model, message in result.failures.items()}
    table = pd.DataFrame(lines.values(), index=pd.Index(lines, name="model")).rename(IN_FILES)
    order = [*FIRST, *table.columns.drop([*FIRST, *LAST], errors="ignore"), *LAST]
    return table.reindex(columns=order).reset_index()


def _predictions(cohort: UserCohort, result: OutOfFold, identifier: str) -> pd.DataFrame:
    """A line for each row of the input, counted from 1 below the header. A row that was not analysed is blank."""
    table = result.risks.rename(columns=IN_FILES).set_axis(cohort.X.index).assign(outcome=cohort.y)
    if follow_up := cohort.follow_up:
        table["outcome"] = table["outcome"].mask(follow_up.censored)
        table = table.assign(time=follow_up.time, status=follow_up.status)
    table = table.reindex(cohort.table.index)
    if identifier:
        table.insert(table.shape[1], *identifiers(cohort.path, identifier, ["row", *table]))
    return table.set_axis(pd.Index(table.index + 1, name="row")).reset_index()
