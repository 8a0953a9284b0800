"""Many small networks as one array: a row of weights for each, with tanh hidden units and a logistic output."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

CACHED_CELLS = 120_000  # work on as many networks at a time as keep their hidden layer in the processor's cache


def nguyen_widrow(count: int, inputs: int, hidden: int, generator: np.random.RandomState) -> np.ndarray:
    """Starting weights whose hidden units share out the cube [-1, 1] between them."""
    reach = 0.7 * hidden ** (1 / inputs)
    slopes = generator.uniform(-1, 1, (count, hidden, inputs))
    slopes *= reach / np.linalg.norm(slopes, axis=2, keepdims=True)
    biases = reach * np.linspace(-1, 1, hidden)[:, None] * np.sign(slopes[..., :1])
    first = np.concatenate([slopes, biases], axis=2).reshape(count, -1)
    return np.hstack([first, generator.uniform(-1, 1, (count, hidden + 1))])


def forward(weights: np.ndarray, inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Hidden layers (networks, units, rows) and outputs (networks, rows). `inputs` ends in a column of ones."""
    units = (weights.shape[1] - 1) // (inputs.shape[1] + 1)
    hidden = weights[:, : -units - 1].reshape(-1, inputs.shape[1]) @ inputs.T
    hidden = np.tanh(hidden, out=hidden).reshape(len(weights), units, -1)
    return hidden, expit((weights[:, None, -units - 1 : -1] @ hidden)[:, 0] + weights[:, -1:])


@dataclass(frozen=True)
class SquaredError:
    """The mean squared error of each network on its own training rows, and on its own validation rows.

    Equal rows are merged. `people` and `cases` are (training or validation, splits, distinct rows), each as a share
    of that part of the split. The work is done in the precision of `inputs`.
    """

    inputs: np.ndarray
    people: np.ndarray
    cases: np.ndarray
    starts: int  # networks to a split

    def __call__(self, weights: np.ndarray, networks: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        errors = np.empty((2, len(weights)), self.inputs.dtype)
        gradient = np.empty_like(weights)
        weights = weights.astype(self.inputs.dtype)
        units = (weights.shape[1] - 1) // (self.inputs.shape[1] + 1)
        step = max(CACHED_CELLS // (units * len(self.inputs)), 1)
        for part in (slice(first, first + step) for first in range(0, len(weights), step)):
            split = networks[part] // self.starts
            people = self.people[:, split]
            cases = self.cases[:, split]
            hidden, output = forward(weights[part], self.inputs)
            excess = people * output - cases
            errors[:, part] = np.vecdot(excess - cases, output) + cases.sum(axis=2)
            delta = 2 * excess[0] * output * (1 - output)
            gradient[part, -units - 1 : -1] = (hidden @ delta[..., None])[..., 0]
            gradient[part, -1] = delta.sum(axis=1)
            hidden *= hidden  # tanh's slope is 1 less this
            hidden *= delta[:, None]
            first = (hidden.reshape(-1, len(self.inputs)) @ self.inputs).reshape(len(delta), units, -1)
            first = ((delta @ self.inputs)[:, None] - first) * weights[part, -units - 1 : -1, None]
            gradient[part, : -units - 1] = first.reshape(len(delta), -1)
        return errors[0], gradient, errors[1]
