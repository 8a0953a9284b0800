"""A random forest for risks. Forests are much of the wait in `compare`, and scikit-learn grows a tree at a time."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_random_state, gen_batches
from sklearn.utils.validation import check_is_fitted, validate_data

from fracturebook.metrics import prior_correction
from fracturebook.models.base import BinaryClassifier, check_counts, check_positive, counted_rows, distinct_rows
from fracturebook.numerics.trees import descend, grow

BINS = 128  # enough for every year of age, so that a sharp threshold is not blurred
BATCH = 200_000  # trees times rows at once, which suits the processor's cache


class RiskForest(BinaryClassifier):
    """Breiman's random forest, on columns cut into at most 128 bins. A risk is the leaves' mean share of cases.

    Parameters
    ----------
    n_estimators : int
        Trees.
    min_leaf : int
        The fewest people in a leaf. Someone whom a tree drew twice counts twice.
    max_features : float, optional
        The share of the columns that a split chooses from. By default, the square root of their number.
    max_samples : float
        How often, on average, a tree draws each person.
    random_state : int or None

    References
    ----------
    Breiman (2001). Random forests. *Machine Learning* 45, 5-32.
    """

    def __init__(
        self,
        n_estimators: int = 200,
        min_leaf: int = 8,
        max_features: float | None = None,
        max_samples: float = 1.0,
        random_state: Any = 0,
    ) -> None:
        self.n_estimators = n_estimators
        self.min_leaf = min_leaf
        self.max_features = max_features
        self.max_samples = max_samples
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Grow the trees.

        Parameters
        ----------
        X : DataFrame or array of shape (rows, columns)
            Numbers, with no missing values.
        y : array of shape (rows,)
            The outcome, with two labels.
        sample_weight : array of shape (rows,), optional
            How many people each row stands for. Small leaves lean towards the class with the lighter rows, so unequal
            weights also bring the mean out-of-bag risk to the weighted share of cases.

        Returns
        -------
        self
        """
        check_counts(self, n_estimators=1, min_leaf=1)
        check_positive(self, "max_samples", *(["max_features"] if self.max_features is not None else []))
        values, labels = validate_data(self, X, y, dtype=np.float64)
        rows, weights = counted_rows(sample_weight, len(values))
        outcome = self._encode(labels[rows])
        self.edges_ = [_edges(column) for column in values[rows].T]
        bins = self._binned(values[rows])
        first, code = distinct_rows(np.vstack([bins, outcome.astype(np.uint8)]).T)
        bins = bins.take(first, axis=1)
        outcome = outcome[first]
        people = np.bincount(code, weights)
        tried = max(int(np.sqrt(len(bins)) if self.max_features is None else self.max_features * len(bins)), 1)

        generator = np.random.default_rng(check_random_state(self.random_state).randint(2**31 - 1))
        self.batches_ = []
        uneven = np.ptp(weights) > 0
        out_of_bag = np.zeros(2)  # the sum of risks, and of weights
        for batch in gen_batches(self.n_estimators, max(BATCH // len(first), 1)):
            copies = generator.poisson(people * self.max_samples, (batch.stop - batch.start, len(first)))
            copies[~copies.any(axis=1)] = 1  # a tree that drew no one takes everyone
            trees = grow(bins, outcome, copies, self.min_leaf, tried, generator)
            self.batches_.append((len(copies), trees))
            if uneven:
                tree, row = np.nonzero(copies == 0)
                counts = people[row] * np.exp(
                    np.minimum(people[row] * self.max_samples, 5)
                )  # heavy rows are seldom out
                out_of_bag += counts @ descend(trees, bins, tree, row), counts.sum()
        self.levels_ = None
        if 0 < out_of_bag[0] < out_of_bag[1]:
            self.levels_ = out_of_bag[0] / out_of_bag[1], np.average(outcome, weights=people)
        return self

    def _binned(self, values: np.ndarray) -> np.ndarray:
        pairs = zip(self.edges_, values.T, strict=True)
        return np.array([np.searchsorted(edges, column) for edges, column in pairs], dtype=np.uint8)

    def _risk(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self, "batches_")
        bins = self._binned(validate_data(self, X, dtype=np.float64, reset=False))
        first, code = distinct_rows(bins.T)
        bins = bins.take(first, axis=1)
        total = np.zeros(len(first))
        for count, trees in self.batches_:
            for rows in gen_batches(len(first), max(BATCH // count, 1)):
                tree, row = np.mgrid[:count, rows].reshape(2, -1)
                total[rows] += descend(trees, bins, tree, row).reshape(count, -1).sum(axis=0)
        risk = (total / self.n_estimators).clip(max=1)[code]
        return prior_correction(risk, *self.levels_) if self.levels_ else risk


def _edges(column: np.ndarray) -> np.ndarray:
    """Midway between values: all of them if they are few, or else those at even steps through the sorted column."""
    levels, counts = np.unique(column, return_counts=True)
    below = np.arange(len(levels) - 1)
    if len(levels) > BINS:
        below = np.unique(np.searchsorted(counts.cumsum(), np.arange(1, BINS) * len(column) / BINS).clip(max=below[-1]))
    return levels[below] / 2 + levels[below + 1] / 2
