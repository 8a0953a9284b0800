"""Claims data repeats itself: a few thousand distinct rows can stand for a whole cohort."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted, validate_data

from fracturebook.models.base import distinct_rows
from fracturebook.models.weighting import take, weighted_rows


class MergedRows(ClassifierMixin, BaseEstimator):
    """Fit `estimator` on distinct rows with their counts as weights, and predict each distinct row once.

    Use it only where a weight means the same as repeated rows: an SVM with a numeric gamma, XGBoost without
    subsampling, or a forest with `max_samples=1.0`, which then draws as many people as there were. With
    `sample_weight`, a distinct row has the sum of its copies' weights.
    """

    def __init__(self, estimator: BaseEstimator) -> None:
        self.estimator = estimator

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        values, labels = validate_data(self, X, y)
        kept, weights = weighted_rows(values, labels, sample_weight)
        values = take(values, kept)
        labels = labels[kept]
        self.classes_, outcome = np.unique(labels, return_inverse=True)
        first, code = distinct_rows(np.column_stack([values, outcome]))
        totals = np.bincount(code, weights)
        self.estimator_ = clone(self.estimator).fit(values[first], labels[first], sample_weight=totals)
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        return self._once("predict", X)

    @available_if(lambda self: hasattr(self.estimator, "predict_proba"))
    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        return self._once("predict_proba", X)

    @available_if(lambda self: hasattr(self.estimator, "decision_function"))
    def decision_function(self, X: ArrayLike) -> np.ndarray:
        return self._once("decision_function", X)

    def _once(self, method: str, X: ArrayLike) -> Any:
        check_is_fitted(self)
        values = validate_data(self, X, reset=False)
        first, code = distinct_rows(values)
        return getattr(self.estimator_, method)(values[first])[code]
