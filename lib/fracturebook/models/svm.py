"""RBF support vector machines that spend less time on their kernel than libsvm does."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import issparse
from sklearn import config_context
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.svm import SVC
from sklearn.utils import gen_batches
from sklearn.utils.validation import check_is_fitted, validate_data

from fracturebook.numerics.folds import Split

BATCH_ROWS = 128  # so that a batch's kernel stays in the processor's cache
ROUGH_STEPS_PER_ROW = 4


class MatrixSVC(SVC):
    """scikit-learn's `SVC`, with the same fit. A dense, two-class RBF model scores rows by matrix products."""

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """The margin of each row, positive for `classes_[1]`."""
        check_is_fitted(self)
        if self.kernel != "rbf" or len(self.classes_) > 2 or issparse(X) or issparse(self.support_vectors_):
            return super().decision_function(X)
        centre = self.support_vectors_.mean(axis=0)  # far from the origin, the products would lose their precision
        values = validate_data(self, X, dtype=np.float64, reset=False) - centre
        vectors = self.support_vectors_ - centre
        # The product of a row of each is -gamma times a squared distance.
        left = np.column_stack([values, np.vecdot(values, values), np.ones(len(values))])
        right = -self._gamma * np.column_stack([-2 * vectors, np.ones(len(vectors)), np.vecdot(vectors, vectors)])
        margins = np.empty(len(values))
        for rows in gen_batches(len(values), BATCH_ROWS):
            exponents = left[rows] @ right.T
            margins[rows] = np.exp(exponents, out=exponents) @ self.dual_coef_[0]
        return margins + self.intercept_[0]


class SharedDistances:
    """Cross-validate many settings of C and gamma on the same rows, whose distances are found once.

    A `rough` fit has a single-precision kernel and a loose tolerance, and stops after a few steps for each row. Only
    fits at a very high C take more, and they would take most of a search's time. Each that stops gives a
    `ConvergenceWarning`.
    """

    def __init__(self, values: np.ndarray, y: np.ndarray, weights: np.ndarray, folds: list[Split], rough: bool) -> None:
        distances = euclidean_distances(values - values.mean(axis=0), squared=True)
        self.distances = distances.astype(np.float32) if rough else distances
        self.rough = rough
        self.y = y
        self.weights = weights
        self.folds = folds

    def margins(self, C: float, gamma: float) -> list[np.ndarray]:
        """Each fold's held-out margins, less the intercept, which changes no ranking."""
        kernel = -gamma * self.distances
        np.exp(kernel, out=kernel)
        model = SVC(C=C, kernel="precomputed")
        if self.rough:
            model.tol = np.clip(C / 100, model.tol, 0.1)  # margins shrink with C, and a loose fit would blur them
            model.max_iter = ROUGH_STEPS_PER_ROW * len(self.y)
        margins = []
        with config_context(assume_finite=True, skip_parameter_validation=True):
            for train, test in self.folds:
                model.fit(kernel[train].take(train, axis=1), self.y[train], self.weights[train])
                margins.append(kernel[test].take(train[model.support_], axis=1) @ model.dual_coef_[0])
        return margins
