"""Imputation, scaling and encoding as pipeline steps, so that they are learned inside each fold."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn import compose
from sklearn.base import BaseEstimator
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.utils.validation import check_is_fitted

NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal")  # as pandas describes the objects in a column


def prepared(*steps: BaseEstimator, scaler: BaseEstimator | None = None) -> Pipeline:
    """A pipeline that fills gaps in numbers with the median, scales them, and turns other columns into indicators.

    It takes a DataFrame or an array. Booleans, categoricals and columns that mix numbers with words are text, in which
    a gap is a level of its own. A level that training never saw is taken as its commonest.

    Parameters
    ----------
    *steps : estimators
        What follows the preparation, usually one classifier.
    scaler : transformer or "passthrough", optional
        By default, `StandardScaler()`.

    Returns
    -------
    Pipeline
        Its first step is the whole preparation.
    """
    numbers = make_pipeline(SimpleImputer(strategy=_median, keep_empty_features=True), scaler or StandardScaler())
    text = OneHotEncoder(drop="first", handle_unknown="ignore", sparse_output=False)
    columns = ColumnTransformer(
        [
            ("numbers", numbers, compose.make_column_selector(dtype_include="number")),
            ("text", text, compose.make_column_selector(dtype_exclude="number")),
        ],
        verbose_feature_names_out=False,
    )
    return make_pipeline(columns, *steps)


class ColumnTransformer(compose.ColumnTransformer):
    """scikit-learn's, given only what it can take: names that are text, and columns of numbers or of text."""

    def fit_transform(self, X: Any, y: Any = None, **params: Any) -> Any:
        table = _named(X)
        others = table.select_dtypes(exclude="number")
        self.boxed_ = [name for name, column in others.items() if pd.api.types.infer_dtype(column) in NUMBERS]
        self.text_ = [name for name in others if name not in self.boxed_]
        table = self._plain(table)
        self.levels_ = {name: _commonest_first(table[name]) for name in self.text_}
        return super().fit_transform(table, y, **params)

    def transform(self, X: Any, **params: Any) -> Any:
        check_is_fitted(self)
        table = self._plain(_named(X))
        for name in table.columns.intersection(self.text_):
            table[name] = table[name].where(table[name].isin(self.levels_[name]), self.levels_[name][0])
        return super().transform(table, **params)

    def _plain(self, table: pd.DataFrame) -> pd.DataFrame:
        """Each column as the kind that it was in training. An unseen word among boxed numbers is a gap."""
        for name in table.columns.intersection(self.boxed_):
            table[name] = pd.to_numeric(table[name], errors="coerce").astype(float)
        for name in table.columns.intersection(self.text_):
            table[name] = _as_text(table[name])
        return table


def _commonest_first(column: pd.Series) -> pd.Index:
    """Ties go by the alphabet, so that the order of the rows does not matter."""
    return column.value_counts(dropna=False).sort_index().sort_values(ascending=False, kind="stable").index


def _median(known: np.ndarray) -> float:
    """The same as the imputer's own "median", which sorts a masked array and takes most of a large cohort's fit."""
    return float(np.median(known)) if len(known) else 0.0


def _named(X: Any) -> pd.DataFrame:
    if not isinstance(X, pd.DataFrame):
        return pd.DataFrame(X).add_prefix("x")
    table = X.rename(columns=str)
    if table.columns.has_duplicates:
        raise ValueError(f"Two columns are named {table.columns[table.columns.duplicated()][0]!r}. Rename one.")
    return table


def _as_text(column: pd.Series) -> pd.Series:
    codes, levels = pd.factorize(column)
    labels = [level if isinstance(level, str) else str(level).removesuffix(".0") for level in levels]
    with_gap = np.array([*labels, np.nan], dtype=object)  # any kind of gap has the code -1
    return pd.Series(with_gap[codes], index=column.index, dtype=object)
