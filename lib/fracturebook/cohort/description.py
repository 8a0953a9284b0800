"""Describe a user's cohort without giving anyone away: no count under five, and no rare level by name."""

import warnings

import numpy as np
import pandas as pd
from tableone import TableOne

from fracturebook.cohort.loading import SMALLEST_COUNT, counted
from fracturebook.data.cohort import Cohort
from fracturebook.evaluation import prepared

SIDES = ["Without the outcome", "With the outcome"]
BY_HORIZON = ["Without it, or censored", "With the outcome by the horizon"]
POOLED = "(rarer values)"


def disclosable(column: pd.Series, y: np.ndarray) -> pd.Series | None:
    """The column with its rare levels pooled, or None if it would still show a small count."""
    if column.dtype.kind in "iuf" and column.nunique() > 2:
        return column if np.bincount(y[column.notna()], minlength=2).min() >= 2 * SMALLEST_COUNT else None
    labels = column.map(
        {value: value if isinstance(value, str) else f"{value:g}" for value in column.dropna().unique()}
    )
    if 0 < min(filter(None, np.bincount(y[labels.isna()])), default=0) < SMALLEST_COUNT:
        labels = labels.fillna(labels.mode()[0])  # else the total, less the levels, would reveal so few gaps
    counts = pd.crosstab(labels.to_numpy(), y).reindex(columns=[0, 1], fill_value=0)
    counts = counts.loc[counts.min(axis=1).sort_values(kind="stable").index]
    # Pool from the rarest up, until the pool itself is large enough: else subtraction would reveal it.
    pooled = int((counts.min(axis=1) < SMALLEST_COUNT).sum())
    while 0 < pooled < len(counts) and counts[:pooled].sum().min() < SMALLEST_COUNT:
        pooled += 1
    return None if pooled == len(counts) else labels.mask(labels.isin(counts.index[:pooled]), POOLED)


def table_one(cohort: Cohort) -> pd.DataFrame:
    """Median [quartiles] or count (%) by outcome, and how many values are missing."""
    shown = {f"v{n}": disclosable(column, cohort.y) for n, (_, column) in enumerate(cohort.X.items())}
    data = pd.DataFrame({key: column for key, column in shown.items() if column is not None}, index=cohort.X.index)
    numeric = list(data.select_dtypes("number"))
    lines = {"People": [*map(counted, np.bincount(cohort.y).tolist()), ""]}
    if len(data.columns):
        kinds = {"columns": list(data), "continuous": numeric, "nonnormal": numeric}
        layout = dict.fromkeys(["missing", "overall", "label_suffix", "include_null"], False)
        decimals = {key: int(np.clip(2 - np.floor(np.log10(data[key].abs().median() or 1)), 0, 6)) for key in numeric}
        categorical = [key for key in data if key not in numeric]
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # tableone's own use of pandas
            table = TableOne(
                data.assign(y=cohort.y), categorical=categorical, groupby="y", decimals=decimals, **kinds, **layout
            ).tableone
    for (key, column), (name, original) in zip(shown.items(), cohort.X.items(), strict=True):
        missing = counted(int(original.isna().sum())) if original.isna().any() else "none"
        if column is None:
            lines[name] = ["withheld", "withheld", missing]
            continue
        for level, *cells in table.loc[key].itertuples():
            lines[f"{name}: {level}" if level else name] = [*cells, missing]
            missing = ""
    sides = BY_HORIZON if cohort.follow_up else SIDES
    return pd.DataFrame.from_dict(lines, orient="index", columns=[*sides, "Missing"])


def count_terms(cohort: Cohort) -> int:
    """How many coefficients a regression on every predictor needs."""
    return len(prepared().fit(cohort.X).get_feature_names_out())
