"""The paper's BP rival. In so small a network, most of `MLPClassifier`'s time goes on its checks at each update."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from fracturebook.models.base import BinaryClassifier, check_counts, check_positive

# As in scikit-learn.
BATCH = 200
MOMENTUM = 0.9
PENALTY = 1e-4


class BackPropagation(BinaryClassifier):
    """The network of `MLPClassifier(activation="logistic", solver="sgd")`, trained for about so many updates.

    Parameters
    ----------
    hidden : sequence of int
        The units in each hidden layer.
    learning_rate : float
    updates : int
        Of the weights, each from one batch of rows. They are rounded to whole passes over the rows.
    random_state : int or None
    """

    def __init__(self, hidden: Sequence[int], learning_rate: float, updates: int, random_state: Any = None) -> None:
        self.hidden = hidden
        self.learning_rate = learning_rate
        self.updates = updates
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        check_counts(self, updates=1)
        check_positive(self, "learning_rate")
        values, labels = validate_data(self, X, y, dtype=np.float64)
        outcome = self._encode(labels)
        generator = check_random_state(self.random_state)
        # A layer's last row holds its intercepts.
        self.layers_ = [
            generator.uniform(-1, 1, (inputs + 1, outputs)) * np.sqrt(2 / (inputs + outputs))
            for inputs, outputs in pairwise([values.shape[1], *self.hidden, 1])
        ]
        velocities = [np.zeros_like(layer) for layer in self.layers_]
        order = np.arange(len(outcome))
        self.n_iter_ = max(self.updates * min(BATCH, len(order)) // len(order), 1)
        for _ in range(self.n_iter_):
            generator.shuffle(order)
            for start in range(0, len(order), BATCH):
                batch = order[start : start + BATCH]
                self._update(values.take(batch, axis=0), outcome[batch], velocities)
        return self

    def _update(self, values: np.ndarray, outcome: np.ndarray, velocities: list[np.ndarray]) -> None:
        """One step down the penalised log loss, with Nesterov's momentum."""
        *inputs, risk = self._signals(values)
        error = risk - outcome
        for layer, velocity, signal in zip(self.layers_[::-1], velocities[::-1], inputs[::-1], strict=True):
            step = PENALTY * layer
            step[:-1] += signal.dot(error.T)
            step[-1] = error.sum(axis=1)
            step *= -self.learning_rate / len(outcome)
            if layer is not self.layers_[0]:
                error = layer[:-1].dot(error) * signal * (1 - signal)
            velocity *= MOMENTUM
            velocity += step
            layer += MOMENTUM * velocity + step

    def _signals(self, values: np.ndarray) -> list[np.ndarray]:
        """The input and each layer's output, as units by rows."""
        signals = [values.T]
        for layer in self.layers_:
            signals.append(expit(layer[:-1].T.dot(signals[-1]) + layer[-1:].T))
        return signals

    def _risk(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        return self._signals(validate_data(self, X, dtype=np.float64, reset=False))[-1][0]
