"""Six standard test functions for optimisers. Each maps (points, dims) to (points,), and has a minimum of 0."""

from collections.abc import Callable

import numpy as np


def griewank(x: np.ndarray) -> np.ndarray:
    return 1 + sphere(x) / 4000 - np.cos(x / np.sqrt(np.arange(1, x.shape[1] + 1))).prod(axis=1)


def rastrigin(x: np.ndarray) -> np.ndarray:
    return sphere(x) + 10 * (x.shape[1] - np.cos(2 * np.pi * x).sum(axis=1))


def alpine(x: np.ndarray) -> np.ndarray:
    return np.abs(x * (np.sin(x) + 0.1)).sum(axis=1)


def ackley(x: np.ndarray) -> np.ndarray:
    ripples = np.cos(2 * np.pi * x).sum(axis=1) / x.shape[1]
    return 20 + np.e - 20 * np.exp(-0.2 * np.sqrt(sphere(x) / x.shape[1])) - np.exp(ripples)


def rosenbrock(x: np.ndarray) -> np.ndarray:
    return 100 * sphere(x[:, 1:] - x[:, :-1] ** 2) + sphere(x[:, :-1] - 1)


def sphere(x: np.ndarray) -> np.ndarray:
    return np.vecdot(x, x)


# Each with its customary bound, which the paper does not give.
LANDSCAPES: dict[str, tuple[Callable[[np.ndarray], np.ndarray], float]] = {
    "Griewank": (griewank, 600),
    "Rastrigin": (rastrigin, 5.12),
    "Alpine": (alpine, 10),
    "Ackley": (ackley, 32),
    "Rosenbrock": (rosenbrock, 30),
    "Sphere": (sphere, 100),
}
