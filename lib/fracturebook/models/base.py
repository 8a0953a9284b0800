"""What the two-class estimators share."""

from contextlib import AbstractContextManager
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from threadpoolctl import ThreadpoolController


class BinaryClassifier(ClassifierMixin, BaseEstimator):
    """A subclass gives `_risk`, the probability of the later of its two sorted classes."""

    def _risk(self, X: ArrayLike) -> np.ndarray:
        raise NotImplementedError

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """The probability of each class in `classes_`."""
        risk = self._risk(X)
        return np.column_stack([1 - risk, risk])

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The more probable class."""
        likely = self._risk(X) > 0.5
        return self.classes_[likely.astype(int)]

    def _encode(self, y: Any) -> np.ndarray:
        """Set `classes_`, and return the outcome as 0 and 1."""
        check_classification_targets(y)
        self.classes_, outcome = np.unique(y, return_inverse=True)
        if len(self.classes_) > 2:
            raise ValueError("Only binary classification is supported. Recode the outcome to two values.")
        if len(self.classes_) < 2:
            raise ValueError("The outcome has one class only. Fitting needs people with and without the event.")
        return outcome

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


def one_blas_thread() -> AbstractContextManager[Any]:
    """On small matrices, threads cost more than they save: NumPy's and SciPy's pools fight over the cores."""
    return _thread_pools().limit(limits=1, user_api="blas")


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def column_names(estimator: BaseEstimator) -> list[str]:
    """The names that a fitted estimator saw, or scikit-learn's x0, x1, ... for an array."""
    default = [f"x{position}" for position in range(estimator.n_features_in_)]
    return list(getattr(estimator, "feature_names_in_", default))


def column_position(estimator: BaseEstimator, column: str | int) -> int:
    """Where a column, given by name or by position, is in the input of a fitted estimator."""
    names = column_names(estimator)
    if column in names:
        return names.index(str(column))
    if isinstance(column, int | np.integer) and 0 <= column < len(names):
        return int(column)
    raise ValueError(f"There is no column {column!r}. Give a position, or one of: {', '.join(names)}.")
