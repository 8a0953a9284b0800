"""How a file was understood, for the top of a report: a wrong guess should be plain to see."""

import numpy as np
import pandas as pd

from fracturebook.cohort import contents
from fracturebook.cohort.columns import Column
from fracturebook.cohort.guesses import LABELS_ONLY
from fracturebook.cohort.loading import SMALLEST_COUNT, UserCohort, counted
from fracturebook.metrics import auc

MOST_NAMED_LEVELS = 6


def columns_shown(cohort: UserCohort) -> pd.DataFrame:
    """Each column's role, type and range. No identifier, date, free text or rare answer is quoted."""
    lines = {}
    for line in cohort.columns:
        values = contents.without_codes(cohort.table.loc[cohort.X.index, line.name], line.missing_codes)
        gaps = counted(int(values.isna().sum())) if values.isna().any() else "none"
        if line.missing_codes:
            gaps += f" (coded {', '.join(line.missing_codes)})"
        if line.name in cohort.X:
            values = cohort.X[line.name]
        title = f"{line.name} ({line.label})" if line.label else line.name
        lines[title] = [line.role, line.type, _range(values, line), gaps, line.why]
    headings = ["Role", "Type", "Range", "Missing", "Why"]
    return pd.DataFrame.from_dict(lines, orient="index", columns=headings).rename_axis("Column")


def _range(values: pd.Series, line: Column) -> str:
    counts = values.value_counts()
    measured = line.type == "number" and contents.is_numeric(values) and not contents.holds_dates(values)
    if measured and line.role not in LABELS_ONLY and values.count() >= SMALLEST_COUNT:
        return f"{values.min():.6g} to {values.max():.6g}"
    if line.role in ("predictor", "outcome") and 0 < len(counts) <= MOST_NAMED_LEVELS:
        common = sorted(contents.as_text(level) for level in counts.index[counts >= SMALLEST_COUNT])
        return "; ".join(common if len(common) == len(counts) else [*common, "rarer values"])
    return f"{len(counts):,} different values"


def strongest_predictors(cohort: UserCohort, count: int = 5) -> pd.DataFrame:
    """The AUC of each predictor alone. One that stands far above the rest may have been recorded after the outcome."""
    lines = {}
    for name, values in cohort.X.items():
        known = values.notna().to_numpy() & (cohort.weights > 0)
        y = cohort.y[known]
        weights = cohort.weights[known]
        if np.bincount(y, minlength=2).min() < 2 * SMALLEST_COUNT:
            continue
        if contents.is_numeric(values):
            area = auc(y, values[known], weights)
            lines[name] = [max(area, 1 - area), "higher values" if area >= 0.5 else "lower values"]
        else:
            lines[name] = [auc(y, _rate_in_other_half(values[known], y), weights), "some categories"]
    table = pd.DataFrame.from_dict(lines, orient="index", columns=["AUC alone", "The outcome goes with"])
    return table.sort_values("AUC alone", ascending=False).head(count).rename_axis("Predictor")


def _rate_in_other_half(levels: pd.Series, y: np.ndarray) -> np.ndarray:
    """Each level's share of cases. Taken from the same rows, it would make any column of many levels look strong."""
    codes = pd.factorize(levels)[0]
    half = np.argsort(np.lexsort((pd.util.hash_array(np.arange(len(y))), y))) % 2
    size = 2 * (codes.max() + 1)
    rates = (np.bincount(2 * codes + half, y, size) + y.mean()) / (np.bincount(2 * codes + half, minlength=size) + 1)
    return rates[2 * codes + 1 - half]
