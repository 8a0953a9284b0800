"""The probabilistic classification vector machine (Chen, Tino and Yao, 2009)."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_ndtr, ndtr, softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.preprocessing import StandardScaler
from sklearn.utils import check_random_state, check_scalar
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from fracturebook.models.base import check_counts, check_positive, counted_rows, one_blas_thread
from fracturebook.models.pcvm_core import Machine, distances_to, median_distance, train
from fracturebook.numerics.folds import balanced_sample


class PCVMClassifier(ClassifierMixin, BaseEstimator):
    """A sparse kernel classifier with a probit link, in which each vector can only vote for its own class.

    Columns are standardised inside. More than two classes are fitted one against the rest.

    Parameters
    ----------
    gamma : "learn" or float
        The RBF kernel is exp(-gamma * squared distance) on standardised columns. A number fixes it.
    sparsity : float
        How hard the prior pushes weights to zero. Higher keeps fewer vectors.
    shrinkage : bool
        Guard against overconfidence: a ridge learned from the data, no vector scoring its own row, and a final
        shrinkage for having chosen the vectors. No setting gives the 2009 algorithm: that is `OriginalPCVMClassifier`.
    n_candidates : int, optional
        How many rows may become vectors. The default is ten times the root of the rows, between 250 and 1,000.
    tol, max_iter
        Training stops when no weight moves by `tol` standard errors, or after `max_iter` rounds.
    random_state : int or None
        Draws the candidates.

    Attributes
    ----------
    support_ : the training rows that were kept as vectors
    dual_coef_ : their weights, of shape (1, vectors), or (classes, vectors) for more than two classes
    intercept_ : one for each row of `dual_coef_`
    gamma_ : the kernel's gamma; an array for more than two classes

    References
    ----------
    Chen, Tino and Yao (2009). Probabilistic classification vector machines. *IEEE Transactions on Neural Networks* 20,
    901-914.

    Examples
    --------
    >>> from sklearn.datasets import make_moons
    >>> X, y = make_moons(300, noise=0.2, random_state=0)
    >>> model = PCVMClassifier().fit(X, y)
    >>> len(model.support_) < 30, model.score(X, y) > 0.9
    (True, True)
    """

    def __init__(
        self,
        gamma: str | float = "learn",
        *,
        sparsity: float = 0.15,
        shrinkage: bool = True,
        n_candidates: int | None = None,
        tol: float = 0.01,
        max_iter: int = 1000,
        random_state: Any = 0,
    ) -> None:
        self.gamma = gamma
        self.sparsity = sparsity
        self.shrinkage = shrinkage
        self.n_candidates = n_candidates
        self.tol = tol
        self.max_iter = max_iter
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Choose the vectors and their weights.

        Parameters
        ----------
        X : DataFrame or array of shape (rows, columns)
            Numbers, with no missing values.
        y : array of shape (rows,)
            The outcome, with two or more labels.
        sample_weight : array of shape (rows,), optional
            How many people each row stands for. A row of weight 0 is left out.
            Candidates are drawn evenly from the other rows, whatever their weights.
            The total weight counts as the size of the sample, so scale censoring weights to average 1 over those rows.

        Returns
        -------
        self
        """
        check_counts(self, max_iter=1)
        check_counts(self, n_candidates=2, optional=True)
        check_positive(self, "sparsity", "tol")
        if self.gamma != "learn":
            check_positive(self, "gamma")
        check_scalar(self.shrinkage, "shrinkage", (bool, np.bool_))
        values, outcome = validate_data(self, X, y, dtype=np.float64)
        rows, people = counted_rows(sample_weight, len(values))
        values = values[rows]
        outcome = outcome[rows]
        check_classification_targets(outcome)
        self.classes_ = np.unique(outcome)
        if len(self.classes_) < 2:
            raise ValueError("The outcome has one class only. Fitting needs at least two.")
        self.scaler_ = StandardScaler().set_output(transform="default")
        values = self.scaler_.fit_transform(values, sample_weight=people)
        generator = check_random_state(self.random_state)
        events = self.classes_[1:] if len(self.classes_) == 2 else self.classes_
        with one_blas_thread():
            machines = [self._train(values, outcome == event, people, generator) for event in events]

        vectors = np.unique(np.concatenate([machine.kept for machine in machines]))
        self.support_ = rows[vectors]
        self.support_vectors_ = values[vectors]
        self.dual_coef_ = np.zeros((len(machines), len(self.support_)))
        for coefficients, machine in zip(self.dual_coef_, machines, strict=True):
            coefficients[np.searchsorted(vectors, machine.kept)] = machine.weights
        self.intercept_ = np.array([machine.intercept for machine in machines])
        self.gamma_ = np.array([machine.gamma for machine in machines]) if machines[1:] else float(machines[0].gamma)
        self.n_iter_ = max(machine.rounds for machine in machines)
        if not all(machine.converged for machine in machines):
            warnings.warn("The weights were still moving. Raise max_iter or tol.", ConvergenceWarning, stacklevel=2)
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """The probit of the risk: one column, or one for each of more than two classes."""
        check_is_fitted(self)
        values = self.scaler_.transform(validate_data(self, X, dtype=np.float64, reset=False))
        distances = distances_to(self.support_vectors_, values)
        machines = zip(np.atleast_1d(self.gamma_), self.dual_coef_, strict=True)
        z = np.column_stack([np.exp(-gamma * distances) @ weights for gamma, weights in machines]) + self.intercept_
        return z[:, 0] if len(self.classes_) == 2 else z

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        z = self.decision_function(X)
        return ndtr(np.column_stack([-z, z])) if z.ndim == 1 else softmax(log_ndtr(z), axis=1)

    def predict(self, X: ArrayLike) -> np.ndarray:
        z = self.decision_function(X)
        return self.classes_[(z > 0).astype(int) if z.ndim == 1 else z.argmax(axis=1)]

    def _train(
        self, values: np.ndarray, event: np.ndarray, people: np.ndarray, generator: np.random.RandomState
    ) -> Machine:
        size = len(values)
        # The last term holds the kernel matrix to about 160 MB on a large cohort.
        count = min(size, self.n_candidates or int(min(max(10 * np.sqrt(size), 250), 1000, max(2e7 / size, 100))))
        candidates = balanced_sample(event, count, generator)
        distances = euclidean_distances(values[candidates], values, squared=True)
        some = slice(None, None, max(count // 30, 1))
        typical = median_distance(distances[some], np.outer(people[candidates[some]], people))
        if self.shrinkage:
            # In many dimensions a row is far nearer to itself than to any other, so a vector would be chosen for
            # fitting its own label. Place it at the distance of its nearest neighbour instead.
            own = np.arange(count), candidates
            distances[own] = np.inf
            distances[own] = distances.min(axis=1)
        machine = train(
            distances,
            candidates,
            np.where(event, 1.0, -1.0),
            people,
            1 / typical if self.gamma == "learn" else float(self.gamma),
            learn_width=self.gamma == "learn",
            sparsity=self.sparsity,
            shrinkage=self.shrinkage,
            tol=self.tol,
            max_iter=self.max_iter,
        )
        return machine._replace(kept=candidates[machine.kept])
