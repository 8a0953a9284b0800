"""A pipeline step that hides who had a gap, for a cohort in which cases have more gaps than controls."""

from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin


class HideGaps(TransformerMixin, BaseEstimator):
    """Fill each gap with the value of a random training row. A median would still mark everyone who had one."""

    def __init__(self, random_state: int | None = None) -> None:
        self.random_state = random_state

    def fit(self, X: pd.DataFrame, y: ArrayLike | None = None) -> Self:
        self.known_ = {name: column.dropna().to_numpy() for name, column in X.items() if column.notna().any()}
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        generator = np.random.default_rng(self.random_state)
        filled = X.copy()
        for name, known in self.known_.items():
            filled[name] = X[name].where(X[name].notna(), generator.choice(known, len(X)))
        return filled
