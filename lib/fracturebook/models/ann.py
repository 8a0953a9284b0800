"""The ensemble of neural networks from the matched case-control paper."""

from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.preprocessing import MinMaxScaler
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from fracturebook.models.base import (
    BinaryClassifier,
    check_counts,
    check_positive,
    counted_rows,
    distinct_rows,
    one_blas_thread,
)
from fracturebook.models.networks import SquaredError, forward, nguyen_widrow
from fracturebook.models.scaled_conjugate_gradient import minimise
from fracturebook.numerics.folds import group_codes, inner_folds


class ANNEnsembleClassifier(BinaryClassifier):
    """The mean of 20 early-stopped networks, each the best of 15 starts on its own inner split.

    Inputs are scaled to [-1, 1] inside. Each network has one tanh hidden layer and a logistic output, and is trained
    on squared error by scaled conjugate gradient.

    Parameters
    ----------
    hidden_units : int
    n_splits, n_repeats : int
        The inner cross-validation. Each fold stops the training of one member. A rare class lowers `n_splits`.
    n_starts : int
        Random starts for each member.
    patience, max_epochs : int
        Stop after this many epochs with validation error above its best, or this many in all.
    sigma, damping : float
        The optimiser's step for estimating curvature, and its starting lambda.
    random_state : int or None

    Attributes
    ----------
    weights_ : a row for each member
    validation_error_ : the members' mean squared error on their validation rows, which also chose them

    References
    ----------
    Hip fracture risk assessment: artificial neural network outperforms conditional logistic regression in an age- and
    sex-matched case control study. *BMC Musculoskeletal Disorders* 14, 207.

    Møller (1993). A scaled conjugate gradient algorithm for fast supervised learning. *Neural Networks* 6, 525-533.

    Examples
    --------
    >>> X = np.tile([[0, 0], [0, 1], [1, 0], [1, 1]], (20, 1))
    >>> ANNEnsembleClassifier().fit(X, X[:, 0] ^ X[:, 1]).predict(X[:4])
    array([0, 1, 1, 0])
    """

    __metadata_request__fit: ClassVar = {"groups": True}

    def __init__(
        self,
        hidden_units: int = 8,
        *,
        n_splits: int = 10,
        n_repeats: int = 2,
        n_starts: int = 15,
        patience: int = 6,
        max_epochs: int = 1000,
        sigma: float = 5e-5,
        damping: float = 5e-7,
        random_state: Any = 0,
    ) -> None:
        self.hidden_units = hidden_units
        self.n_splits = n_splits
        self.n_repeats = n_repeats
        self.n_starts = n_starts
        self.patience = patience
        self.max_epochs = max_epochs
        self.sigma = sigma
        self.damping = damping
        self.random_state = random_state

    def fit(
        self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Train every start on every inner split, and keep the best of each split.

        Parameters
        ----------
        X : DataFrame or array of shape (rows, columns)
            Numbers, with no missing values.
        y : array of shape (rows,)
            The outcome, with two labels.
        groups : array of labels, optional
            Rows that share one stay together in every inner split.
        sample_weight : array of shape (rows,), optional
            How many people each row stands for. A row of weight 0 is left out.
            The weights count in training and in validation. An inner split never divides a row.

        Returns
        -------
        self
        """
        check_counts(self, hidden_units=1, n_splits=2, n_repeats=1, n_starts=1, patience=1, max_epochs=1)
        check_positive(self, "sigma", "damping")
        values, labels = validate_data(self, X, y, dtype=np.float64)
        counted, people = counted_rows(sample_weight, len(values))
        codes = None if groups is None else group_codes(groups, len(values))[counted]
        values = values[counted]
        outcome = self._encode(labels[counted])
        generator = check_random_state(self.random_state)
        self.scaler_ = MinMaxScaler((-1, 1)).set_output(transform="default").fit(values)
        splits = inner_folds(outcome, codes, self.n_splits, self.n_repeats, generator)
        first, code = distinct_rows(values)

        def shares(counts: np.ndarray) -> np.ndarray:
            parts = [
                [np.bincount(code[rows], counts[rows], len(first)) / people[rows].sum() for rows in split]
                for split in splits
            ]
            return np.array(parts).swapaxes(0, 1)

        # Single precision is ample for networks that stop early, and its tanh is several times as fast.
        parts = self._inputs(values[first]), shares(people), shares(people * outcome)
        inputs, everyone, cases = (part.astype(np.float32) for part in parts)
        error = SquaredError(inputs, everyone, cases, self.n_starts)
        start = nguyen_widrow(len(splits) * self.n_starts, values.shape[1], self.hidden_units, generator)
        with one_blas_thread():
            weights, validation = minimise(error, start, self.sigma, self.damping, self.max_epochs, self.patience)
        members = validation.reshape(len(splits), -1).argmin(axis=1) + self.n_starts * np.arange(len(splits))
        self.weights_ = weights[members]
        self.validation_error_ = float(validation[members].mean())
        return self

    def _risk(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        inputs = self._inputs(validate_data(self, X, dtype=np.float64, reset=False))
        return np.mean([forward(member[None], inputs)[1][0] for member in self.weights_], axis=0)

    def _inputs(self, values: np.ndarray) -> np.ndarray:
        scaled = self.scaler_.transform(values) * (self.scaler_.data_range_ > 0)  # a constant column has no say
        return np.column_stack([scaled, np.ones(len(values))])
