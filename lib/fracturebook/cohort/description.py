"""Table 1. By default it gives no one away: it has no count under five, and no rare level by name."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from fracturebook.cohort.contents import as_text, is_numeric
from fracturebook.cohort.loading import SMALLEST_COUNT, counted
from fracturebook.data.cohort import Cohort

SIDES = ["Without the outcome", "With the outcome"]
BY_HORIZON = ["Without it, or censored", "With it by the horizon"]
POOLED = "(rarer values)"
MOST_COUNTED_VALUES = 6


def table_one(cohort: Cohort, labels: Mapping[str, str] | None = None, smallest: int = SMALLEST_COUNT) -> pd.DataFrame:
    """Median [quartiles] or count (%), overall and by outcome; the standardised difference; and each group's gaps."""
    y = cohort.y
    repeated = cohort.sets is None and cohort.groups is not None and len(set(cohort.groups)) < 0.9 * len(y)
    groups = [np.full(len(y), True), y == 0, y == 1]
    lines = [["Rows" if repeated else "People", *(counted(int(group.sum()), smallest) for group in groups), "", "", ""]]
    for name, original in cohort.X.items():
        title = (labels or {}).get(name, name)
        gaps = [_gaps(original[group], smallest) for group in groups[1:]]
        column = disclosable(original, y, smallest)
        if column is None:
            lines.append([title, "withheld", "withheld", "withheld", "", *gaps])
            continue
        difference = standardised_difference(original, y)
        beside = [f"{difference:.2f}" if np.isfinite(difference) else "", *gaps]
        if is_numeric(column):
            lines.append([title, *(_quartiles(column[group], column) for group in groups), *beside])
            continue
        for level in column.cat.categories:
            lines.append([f"{title}: {level}", *(_share(column[group], level) for group in groups), *beside])
            beside = ["", "", ""]
    sides = BY_HORIZON if cohort.follow_up else SIDES
    headings = ["Predictor", "Overall", *sides, "SMD", "Missing, without", "Missing, with"]
    return pd.DataFrame(lines, columns=headings).set_index("Predictor")


def standardised_difference(column: pd.Series, y: np.ndarray) -> float:
    """The gap between the groups' means, in standard deviations. For categories it is Yang and Dalton's."""
    if is_numeric(column) and column.nunique() > 2:
        by_outcome = column.groupby(y)
        spread = np.sqrt(by_outcome.var().mean())
        return float(abs(by_outcome.mean().diff().iloc[-1]) / spread) if spread else np.nan
    shares = pd.crosstab(y, column.to_numpy(), normalize="index").to_numpy()[:, 1:]
    if len(shares) < 2 or not shares.size:
        return np.nan
    covariance = np.mean([np.diag(share) - np.outer(share, share) for share in shares], axis=0)
    gap = shares[1] - shares[0]
    return float(np.sqrt(gap @ np.linalg.pinv(covariance) @ gap)) if covariance.any() else np.nan


def disclosable(column: pd.Series, y: np.ndarray, smallest: int) -> pd.Series | None:
    """Numbers, or categories with the rare ones pooled. None if it would still show a count under `smallest`."""
    if is_numeric(column) and column.nunique() > 2:
        if np.bincount(y[column.notna()], minlength=2).min() < max(2 * smallest, 1):
            return None
        low, high = column.quantile([0.25, 0.75])
        is_count = column.min() >= 0 and not (column.dropna() % 1).any()
        if low < high and not (is_count and (high <= 2 or column.nunique() <= MOST_COUNTED_VALUES)):
            return column
        labels = _banded(column, y, smallest, MOST_COUNTED_VALUES if is_count else 2)
    else:
        labels = column.map({value: as_text(value) for value in column.dropna().unique()}).astype("category")
    if labels.isna().all():
        return None
    few_gaps = np.bincount(y[labels.isna()], minlength=2) < smallest
    labels[labels.isna() & few_gaps[y]] = labels.mode()[0]  # else the total, less the levels, would reveal them
    counts = pd.crosstab(labels.to_numpy(), y).reindex(columns=[0, 1], fill_value=0)
    counts = counts.loc[counts.min(axis=1).sort_values(kind="stable").index]
    # Pool from the rarest up, until the pool itself is large enough: else subtraction would reveal it.
    pooled = int((counts.min(axis=1) < smallest).sum())
    while 0 < pooled < len(counts) and counts[:pooled].sum().min() < smallest:
        pooled += 1
    if pooled == len(counts):
        return None
    labels = labels.cat.add_categories(POOLED).mask(labels.isin(counts.index[:pooled]), POOLED)
    return labels.cat.remove_unused_categories()


def _banded(column: pd.Series, y: np.ndarray, smallest: int, most: int) -> pd.Series:
    """A count such as falls, whose quartiles say nothing, as 0, 1 and "2 or more"."""
    levels = np.sort(column.dropna().unique())
    if len(levels) > most and column.median() > levels[min(most, len(levels)) - 2]:  # the usual value is not the least
        usual = as_text(column.median())
        names = column.map(lambda value: usual if as_text(value) == usual else "other values", na_action="ignore")
        return names.astype("category")
    top = min(len(levels), most) - 1

    def is_small(rows: pd.Series) -> bool:
        return bool(np.bincount(y[rows], minlength=2).min() < smallest)

    while top > 1 and (is_small(column >= levels[top]) or any(is_small(column == level) for level in levels[1:top])):
        top -= 1
    names = [as_text(level) for level in levels[: top + 1]]
    if top < len(levels) - 1:
        names[-1] += " or more"
    return pd.cut(column, [*levels[: top + 1], np.inf], right=False, labels=names)


def _quartiles(values: pd.Series, everyone: pd.Series) -> str:
    """About three digits, and no decimals that the measurements lack."""
    decimals = int(np.clip(2 - np.floor(np.log10(everyone.abs().quantile(0.75) or 1)), 0, 6))
    quartiles = values.quantile([0.5, 0.25, 0.75])
    texts = [f"{value:z.{decimals}f}" for value in quartiles]
    median, low, high = texts if (everyone.dropna() % 1).any() else (f"{float(text):.12g}" for text in texts)
    return f"{median} [{low}, {high}]"


def _share(labels: pd.Series, level: str) -> str:
    count = int((labels == level).sum())
    return f"{count:,} ({100 * count / max(labels.count(), 1):.1f})"


def _gaps(values: pd.Series, smallest: int) -> str:
    count = int(values.isna().sum())
    if not count:
        return "none"
    return counted(count, smallest) + (f" ({100 * count / len(values):.1f})" if count >= smallest else "")


def count_terms(cohort: Cohort) -> int:
    """How many coefficients a regression on every predictor needs."""
    return sum(1 if is_numeric(column) else column.nunique(dropna=False) - 1 for _, column in cohort.X.items())
