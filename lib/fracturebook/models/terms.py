"""A regression's columns: numbers as they are, categories as indicators against their first level."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr
from sklearn.base import BaseEstimator
from sklearn.utils import check_array
from sklearn.utils.validation import validate_data

from fracturebook.metrics.checks import normal_quantile


@dataclass(frozen=True)
class Terms:
    columns: list[str]
    levels: dict[int, list[Any]]  # for each categorical column, by position

    @classmethod
    def of(cls, X: Any) -> "Terms":
        if not isinstance(X, pd.DataFrame):
            return cls([f"x{n}" for n in range(check_array(X, ensure_all_finite=False).shape[1])], {})
        text = (n for n, dtype in enumerate(X.dtypes) if dtype.kind not in "biuf")
        columns = {n: X.iloc[:, n].infer_objects() for n in text}
        levels = {
            n: list(column.astype("category").cat.remove_unused_categories().cat.categories)
            for n, column in columns.items()
            if column.dtype.kind not in "iuf"
        }
        return cls([str(name) for name in X.columns], levels)

    @property
    def owners(self) -> np.ndarray:
        """The position of the column behind each term."""
        counts = [len(self._contrasts(n)) if n in self.levels else 1 for n in range(len(self.columns))]
        return np.repeat(np.arange(len(self.columns)), counts)

    @property
    def names(self) -> list[str]:
        return [
            name if n not in self.levels else f"{name}[{level}]"
            for n, name in enumerate(self.columns)
            for level in (self._contrasts(n) if n in self.levels else [None])
        ]

    def encode(self, X: Any) -> np.ndarray:
        if self.levels:
            table = pd.DataFrame(X)
            values = np.column_stack([self._column(n, table.iloc[:, n]) for n in range(len(self.columns))])
        elif isinstance(X, pd.DataFrame):
            values = X.to_numpy(dtype=float, na_value=np.nan)
        else:
            values = check_array(X, dtype=float, ensure_all_finite=False)
        if not np.isfinite(values).all():
            name = self.columns[self.owners[np.isfinite(values).all(axis=0).argmin()]]
            raise ValueError(
                f"Column {name!r} has missing (NaN) or infinite values. Fill them in, give them a category of their "
                "own, or drop those rows."
            )
        return values

    def _contrasts(self, position: int) -> list[Any]:
        return self.levels[position][1:] or self.levels[position] or [None]  # a lone level stays, as a constant

    def _column(self, position: int, column: pd.Series) -> np.ndarray:
        if position not in self.levels:
            return column.to_numpy(dtype=float, na_value=np.nan)
        codes = pd.Index(self.levels[position]).get_indexer(column)
        missing = column.isna().to_numpy()
        if (new := (codes < 0) & ~missing).any():
            raise ValueError(
                f"Column {self.columns[position]!r} has the level {column[new].iloc[0]!r}, which the model was not "
                "fitted on. Merge it with another level."
            )
        indicators = codes[:, None] == np.arange(len(self.levels[position]))[-len(self._contrasts(position)) :]
        return np.where(missing[:, None], np.nan, indicators)


def encoded(estimator: BaseEstimator, X: Any, fitting: bool = False) -> np.ndarray:
    """`X` as numbers. When `fitting`, the estimator learns its column names and levels, as `encoding_`."""
    if fitting:
        estimator.encoding_ = Terms.of(X)
    elif not isinstance(X, pd.DataFrame) and not estimator.encoding_.levels:
        X = check_array(X, ensure_all_finite=False)
    validate_data(estimator, X, skip_check_array=True, reset=fitting)
    return estimator.encoding_.encode(X)


def aliased(gram: np.ndarray, least_novelty: float = 1e-10) -> np.ndarray:
    """Which terms add less than this share of themselves to those before them, from their cross-products."""
    lengths = np.sqrt(np.diag(gram))
    remaining = gram / np.outer(*[np.where(lengths > 0, lengths, 1)] * 2)
    redundant = np.zeros(len(gram), dtype=bool)
    for term in range(len(gram)):
        redundant[term] = remaining[term, term] < least_novelty
        if not redundant[term]:
            remaining -= remaining[term, :, None] * (remaining[term] / remaining[term, term])
    return redundant


def wald_table(names: list[str], coef: np.ndarray, errors: np.ndarray, level: float, event: object) -> pd.DataFrame:
    """Odds ratios for `event`, which is named above the table when it is printed, and in its `attrs`."""
    margin = normal_quantile(level) * errors
    with np.errstate(over="ignore"):
        ratios = {"odds_ratio": np.exp(coef), "low": np.exp(coef - margin), "high": np.exp(coef + margin)}
    columns = {"coef": coef, "standard_error": errors, **ratios, "p_value": 2 * ndtr(-abs(coef / errors))}
    table = pd.DataFrame(columns, index=pd.Index(names, name="term")).rename_axis(columns=f"event: {event}")
    table.attrs["event"] = event
    return table
