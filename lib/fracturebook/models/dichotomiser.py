"""Cut measurements in two at the Youden index, as the matched case-control paper does."""

from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin

from fracturebook.metrics import auc, youden


class YoudenCuts(TransformerMixin, BaseEstimator):
    """For a DataFrame: each measurement becomes 0 or 1, with 1 on the side where the cases are, and 2 if missing.

    Columns with gaps or text come out categorical. The cuts are learned from the outcome, so fit it inside the folds.
    """

    def fit(self, X: pd.DataFrame, y: ArrayLike) -> Self:
        self.cuts_ = {}
        self.levels_ = {}
        for name, column in X.items():
            known = column.notna().to_numpy()
            outcome = np.asarray(y)[known]
            if column.dtype.kind not in "biuf":
                self.levels_[name] = list(column.dropna().unique())
            elif len(np.unique(outcome)) < 2:
                self.cuts_[name] = 1, np.inf
            else:
                values = column.to_numpy(dtype=float)[known]
                side = 1 if auc(outcome, values) >= 0.5 else -1
                self.cuts_[name] = side, youden(outcome, side * values).threshold
        self.gapped_ = set(X.columns[X.isna().any()])
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        """A gap or a level that the training rows did not have is coded 0, the reference."""
        columns = {}
        for name, column in X.items():
            if name in self.cuts_:
                side, threshold = self.cuts_[name]
                codes = (side * column.to_numpy(dtype=float) > threshold).astype(int)
                gap = 2
            else:
                codes = pd.Index(self.levels_[name]).get_indexer(column).clip(min=0)
                gap = len(self.levels_[name])
            if name in self.gapped_:
                codes[column.isna().to_numpy()] = gap
            columns[name] = pd.Categorical(codes) if name in self.gapped_ or name in self.levels_ else codes
        return pd.DataFrame(columns, index=X.index)
