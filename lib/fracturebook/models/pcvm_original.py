"""The EM algorithm of Chen, Tino and Yao (2009), with none of the changes that `PCVMClassifier` makes to it."""

from numbers import Real
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import lapack
from scipy.special import ndtr
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import check_is_fitted, validate_data

from fracturebook.models.base import BinaryClassifier, check_counts, check_positive, counted_rows, one_blas_thread
from fracturebook.models.pcvm_core import Machine, distances_to, expectation, median_distance

MOST_ROWS = 5000  # memory grows with the square of the rows, and time with the cube
PRUNE_AT = 1e-3
TOLERANCE = 1e-3


class OriginalPCVMClassifier(BinaryClassifier):
    """The 2009 PCVM's updates of the weights and the bias, for two classes and at most 5,000 rows.

    Every row is a candidate, the bias has a prior, and nothing limits the prior's pull on the weights. A weight that
    falls to 0.001 is dropped for good. Training stops when no weight moves by 0.001, or after `max_iter` rounds.
    Columns are standardised inside.

    **The kernel's width is not learned**, though the 2009 paper learns it. The width and the starting values are our
    assumptions. The result depends heavily on them. Too small a start collapses to a constant. Too large a one is
    overconfident, or diverges until the fit fails. The default start can be too large when one class outnumbers the
    other by several hundred rows. To predict, prefer `PCVMClassifier`.

    Parameters
    ----------
    gamma : "median" or float
        The RBF kernel is exp(-gamma * squared distance) on standardised columns. "median" is one over the median
        squared distance between rows that differ.
    start_weight : float
        The size of every weight before the first round.
    start_bias : float
        The bias before the first round. It cannot be 0, which the update never leaves. A negative start suits data
        in which the later of the two sorted classes is the rarer.
    max_iter : int
        The most rounds. Reaching it is one of the algorithm's two ways to stop, so it gives no warning.

    Attributes
    ----------
    support_ : the training rows that were kept as vectors
    dual_coef_ : their weights, of shape (1, vectors)
    intercept_ : the bias, of shape (1,)
    gamma_ : the kernel's gamma
    n_iter_ : the rounds that were run

    References
    ----------
    Chen, Tino and Yao (2009). Probabilistic classification vector machines. *IEEE Transactions on Neural Networks* 20,
    901-914.

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> X, y = make_blobs(200, centers=[[0, 0], [3, 3]], random_state=0)
    >>> model = OriginalPCVMClassifier().fit(X, y)
    >>> len(model.support_) < 10, model.score(X, y) > 0.9
    (True, True)
    """

    scaler_: StandardScaler
    support_vectors_: np.ndarray
    dual_coef_: np.ndarray
    intercept_: np.ndarray
    gamma_: float

    def __init__(
        self, gamma: str | float = "median", *, start_weight: float = 0.1, start_bias: float = -1.0, max_iter: int = 500
    ) -> None:
        self.gamma = gamma
        self.start_weight = start_weight
        self.start_bias = start_bias
        self.max_iter = max_iter

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Choose the vectors and their weights.

        Parameters
        ----------
        X : DataFrame or array of shape (rows, columns)
            Numbers, with no missing values.
        y : array of shape (rows,)
            The outcome, with two labels.
        sample_weight : array of shape (rows,), optional
            How many people each row stands for. A row of weight 0 is left out.
            A vector's entry in `dual_coef_` is the sum over the people that its row stands for.
            Scale censoring weights to average 1 over the rows that remain, or the default start may be too large.

        Returns
        -------
        self
        """
        check_counts(self, max_iter=1)
        check_positive(self, "start_weight")
        if self.gamma != "median":
            check_positive(self, "gamma")
        if not isinstance(self.start_bias, Real) or not 0 < abs(self.start_bias) < np.inf:
            raise ValueError(f"start_bias must be a number other than 0, not {self.start_bias!r}.")
        values, labels = validate_data(self, X, y, dtype=np.float64)
        rows, people = counted_rows(sample_weight, len(values))
        values = values[rows]
        if len(values) > MOST_ROWS:
            raise ValueError(
                f"The original PCVM takes at most {MOST_ROWS:,} rows, not {len(values):,}, because every row is a "
                "candidate. Use PCVMClassifier, or fit on a sample."
            )
        signs = 2.0 * self._encode(labels[rows]) - 1
        self.scaler_ = StandardScaler().set_output(transform="default")
        values = self.scaler_.fit_transform(values, sample_weight=people)
        with one_blas_thread():
            distances = euclidean_distances(values, squared=True)
            machine = self._train(distances, signs, people, self._gamma(distances, people))
        self.support_ = rows[machine.kept]
        self.support_vectors_ = values[machine.kept]
        self.dual_coef_ = machine.weights[None, :]
        self.intercept_ = np.array([machine.intercept])
        self.gamma_ = machine.gamma
        self.n_iter_ = machine.rounds
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """The probit of the risk."""
        check_is_fitted(self)
        values = self.scaler_.transform(validate_data(self, X, dtype=np.float64, reset=False))
        kernel = np.exp(-self.gamma_ * distances_to(self.support_vectors_, values))
        return kernel @ self.dual_coef_[0] + self.intercept_[0]

    def _risk(self, X: ArrayLike) -> np.ndarray:
        return ndtr(self.decision_function(X))

    def _gamma(self, distances: np.ndarray, people: np.ndarray) -> float:
        if self.gamma != "median":
            return float(self.gamma)
        once = np.tri(len(people), k=-1, dtype=bool)
        return 1 / median_distance(distances[once], np.outer(people, people)[once])

    def _train(self, distances: np.ndarray, signs: np.ndarray, people: np.ndarray, gamma: float) -> Machine:
        """Everyone is a candidate. Those who share a row keep equal weights, so one of `weights` serves them all."""
        size = len(signs)
        everyone = people.sum()
        basis = signs[:, None] * np.exp(-gamma * distances)  # a row per vector, signed so that weights are positive
        gram = _gram(basis, people)  # the width is fixed, so this is needed only once
        kept = np.arange(size)
        weights = np.full(size, float(self.start_weight))
        bias = float(self.start_bias)
        fitted = (people * weights) @ basis
        rounds = 0
        converged = False

        while rounds < self.max_iter and not converged:
            rounds += 1
            latent = fitted + bias + expectation(fitted + bias, signs)[0]
            # The paper's M (M G M + I)^-1 M, with M = sqrt(2) diag(w), is (G + M^-2)^-1 while no weight is zero.
            system = gram.copy()
            system.flat[:: len(kept) + 1] += 0.5 / (people[kept] * weights**2)
            _, totals, failed = lapack.dposv(system.T, basis @ (people * (latent - bias)), lower=True, overwrite_a=True)
            if failed:
                raise ValueError("The original PCVM's weights diverged. Lower start_weight, or use PCVMClassifier.")
            updated = totals / people[kept]
            fitted = totals @ basis
            bias = 2 * bias**2 / (1 + 2 * everyone * bias**2) * (people @ (latent - fitted))

            alive = updated > PRUNE_AT  # a weight on the wrong side of zero is pruned with the small ones
            converged = bool(abs(updated - weights).max() < TOLERANCE) or not alive.any()
            weights = updated[alive]
            if len(weights) < len(kept):
                kept = kept[alive]
                basis = basis[alive]
                gram = gram[alive][:, alive]
                fitted = totals[alive] @ basis
        return Machine(kept, signs[kept] * people[kept] * weights, bias, gamma, rounds, converged)


def _gram(basis: np.ndarray, people: np.ndarray) -> np.ndarray:
    rooted = basis * np.sqrt(people)
    return rooted @ rooted.T
