"""The paper's cuts and screen as a pipeline step, so that cross-validation learns them inside each fold."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import ClassVar, Self

import joblib
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin

from fracturebook.models import univariate_screen
from fracturebook.models.dichotomiser import YoudenCuts


class CutAndScreen(TransformerMixin, BaseEstimator):
    """Cut each measurement at its Youden index, and keep the variables that predict the outcome on their own.

    Parameters
    ----------
    p_value : float
        A variable passes at or under this. If none does, the best one is kept.
    keep : list of str, optional
        Keep these variables, whatever the screen says.
    matched : bool
        Whether the `groups` of `fit` are matched sets. If not, everyone forms a single set.
    products : dict of str to str, optional
        Pairs of yes/no columns to add as they are, each with its product.

    Attributes
    ----------
    cuts_ : the fitted `YoudenCuts`
    columns_ : the variables that are kept
    """

    __metadata_request__fit: ClassVar = {"groups": True}

    def __init__(
        self,
        p_value: float = 0.1,
        *,
        keep: Sequence[str] | None = None,
        matched: bool = True,
        products: Mapping[str, str] | None = None,
    ) -> None:
        self.p_value = p_value
        self.keep = keep
        self.matched = matched
        self.products = products

    def fit(self, X: pd.DataFrame, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """`groups` labels each row's matched set."""
        if self.matched and groups is None:
            raise ValueError("The screen needs the matched sets. Pass them as groups, or set matched=False.")
        outcome = np.asarray(y)
        sets = np.asarray(groups) if self.matched else np.zeros(len(outcome))
        self.cuts_, alone = _learn(_Rows(joblib.hash((X, outcome, sets)), X, outcome, sets))
        passes = alone["p_value"] <= max(self.p_value, alone["p_value"].min())
        self.columns_ = list(self.keep or alone.loc[passes, "column"].unique())
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        """The kept variables, coded as `as_inputs` codes them."""
        inputs = as_inputs(self.cuts_.transform(X[self.columns_]), self.cuts_)
        for first, second in (self.products or {}).items():
            inputs[f"{first} and {second}"] = X[first] * X[second]
            inputs[first] = X[first]
            inputs[second] = X[second]
        return inputs


def as_inputs(coded: pd.DataFrame, cuts: YoudenCuts) -> pd.DataFrame:
    """Measurements keep the paper's 0, 1 and, for missing, 2. Text has no such order, so it becomes indicators."""
    inputs = {}
    for name, codes in coded.items():
        if name not in cuts.levels_:
            inputs[name] = codes
            continue
        levels = len(cuts.levels_[name]) + (name in cuts.gapped_)
        for level in range(1, max(levels, 2)):
            inputs[f"{name}, level {level}"] = (codes == level).astype(int)
    return pd.DataFrame(inputs)


@dataclass(frozen=True)
class _Rows:
    """Training rows, which are equal if their digests are."""

    digest: str | None
    X: pd.DataFrame = field(compare=False)
    y: np.ndarray = field(compare=False)
    sets: np.ndarray = field(compare=False)


# Every model meets the same ten folds, and a screen takes about as long as a network does.
@lru_cache(maxsize=10)
def _learn(rows: _Rows) -> tuple[YoudenCuts, pd.DataFrame]:
    cuts = YoudenCuts().fit(rows.X, rows.y)
    return cuts, univariate_screen(cuts.transform(rows.X), rows.y, rows.sets)
