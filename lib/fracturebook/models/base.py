"""What the two-class estimators share."""

from contextlib import AbstractContextManager
from functools import cache
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, _safe_indexing, assert_all_finite, column_or_1d, indexable
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data
from threadpoolctl import ThreadpoolController

from fracturebook.metrics.labels import obvious_event, spelling


class BinaryClassifier(ClassifierMixin, BaseEstimator):
    """A subclass gives `_risk`, the probability of the later of its two sorted classes, or its log-odds."""

    def _risk(self, X: ArrayLike) -> np.ndarray:
        return expit(self.decision_function(X))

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
        self.classes_, outcome = two_classes(y)
        return outcome

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


class EventClassifier(BinaryClassifier):
    """A classifier that must know which class is the event, to report odds ratios or to apply fixed rules."""

    pos_label: Any

    def _encode(self, y: Any) -> np.ndarray:
        """Also set `event_`, and return 1 for it. If the labels leave it in doubt it is None, and 1 is the later."""
        outcome = super()._encode(y)
        labels = self.classes_.tolist()
        if self.pos_label is None:
            obvious = obvious_event(labels)
            self.event_ = next((label for label in labels if spelling(label) == obvious), None)
        elif self.pos_label in labels:
            self.event_ = labels[labels.index(self.pos_label)]
        else:
            raise ValueError(f"The outcome has no value {self.pos_label!r}. Set pos_label to one of {labels}.")
        return outcome if self._sign() > 0 else 1 - outcome

    def _sign(self) -> int:
        """What turns a score for the event into one for `classes_[1]`, which scikit-learn expects, and back."""
        return -1 if self.event_ == self.classes_.tolist()[0] else 1

    def _require_event(self) -> None:
        if self.event_ is None:
            first, second = self.classes_.tolist()
            raise ValueError(
                f"The outcome does not make clear which value is the event. Fit with pos_label={first!r} or "
                f"pos_label={second!r}."
            )


def check_counts(estimator: BaseEstimator, *, optional: bool = False, **least: int) -> None:
    """Each named setting must be a whole number, no less than the one given. An `optional` one may be None."""
    for name, lowest in least.items():
        value = getattr(estimator, name)
        if not ((optional and value is None) or (isinstance(value, Integral) and int(value) >= lowest)):
            raise ValueError(f"{name} must be a whole number of at least {lowest}, not {value!r}.")


def check_positive(estimator: BaseEstimator, *names: str) -> None:
    for name in names:
        if not isinstance(value := getattr(estimator, name), Real) or not 0 < float(value) < np.inf:
            raise ValueError(f"{name} must be a number above 0, not {value!r}.")


def checked_weights(sample_weight: ArrayLike | None, rows: int) -> np.ndarray:
    """One weight for each row, in a new array. A weight is how many people the row stands for: 1 if none is given."""
    if sample_weight is None:
        return np.ones(rows)
    weights = np.asarray(sample_weight).astype(float)
    if weights.shape != (rows,):
        raise ValueError(f"sample_weight has shape {weights.shape}. Give one weight for each of the {rows} rows.")
    if not np.isfinite(weights).all():
        raise ValueError("sample_weight has missing (NaN) or infinite values. To leave a row out, give it weight 0.")
    if (weights < 0).any():
        raise ValueError("sample_weight has negative values. Each weight must be 0 or more.")
    if not weights.any():
        raise ValueError("Every weight in sample_weight is zero. Give some rows a weight above zero.")
    return weights


def counted_rows(sample_weight: ArrayLike | None, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """The positions of the rows whose weight is above zero, and how many people each of them stands for."""
    weights = checked_weights(sample_weight, rows)
    counted = np.flatnonzero(weights)
    return counted, weights[counted]


def weighted_only(weights: np.ndarray, *arrays: Any) -> list[Any]:
    """Each array or table without its rows of weight zero."""
    return [_safe_indexing(array, np.flatnonzero(weights)) for array in indexable(*arrays)]


def distinct_rows(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each distinct row first appears, and which of them each row is. Hashing beats `np.unique`'s sort."""
    code = np.zeros(len(values), dtype=np.int64)
    count = 1
    for column in values.T:
        labels, levels = pd.factorize(column)
        code = code * len(levels) + labels
        count = count * len(levels)
        if count > 2**31:
            code, seen = pd.factorize(code)
            count = len(seen)
            if count == len(values):
                break
    code = pd.factorize(code)[0]
    return np.flatnonzero(np.diff(np.maximum.accumulate(code), prepend=-1)), code


def one_blas_thread() -> AbstractContextManager[Any]:
    """On small matrices, threads cost more than they save: NumPy's and SciPy's pools fight over the cores."""
    return _thread_pools().limit(limits=1, user_api="blas")


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def two_classes(y: Any) -> tuple[np.ndarray, np.ndarray]:
    """The two sorted labels, and the outcome as 0 and 1."""
    labels = y if getattr(y, "ndim", 0) == 1 else column_or_1d(y, warn=True)
    if pd.isna(labels).any():
        raise ValueError("The outcome has missing values (NaN). Drop those rows.")
    classes, outcome = np.unique(np.asarray(labels), return_inverse=True)
    assert_all_finite(classes, input_name="y")
    if len(classes) > 2:
        check_classification_targets(labels)  # slower than a whole small fit, so only on the way to an error
        raise ValueError("Only binary classification is supported. The outcome has more than two values: recode it.")
    if len(classes) < 2:
        raise ValueError("The outcome has one class only. Fitting needs people with and without the event.")
    return classes, outcome


def checked_columns(estimator: BaseEstimator, X: Any, fitting: bool = False) -> Any:
    """`X`, once the number and names of its columns are checked. Its values are for an inner estimator to judge."""
    table = isinstance(X, pd.DataFrame)
    return validate_data(estimator, X, reset=fitting, skip_check_array=table, dtype=None, ensure_all_finite=False)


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
