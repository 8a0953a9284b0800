"""Moller's scaled conjugate gradient (1993), for many independent problems at once."""

from collections.abc import Callable

import numpy as np

# Given some problems' weights and their numbers: their errors, gradients and validation errors.
Objective = Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray, np.ndarray]]
SMALLEST_GRADIENT = 1e-6


def minimise(
    objective: Objective, start: np.ndarray, sigma: float, damping: float, max_epochs: int, patience: int
) -> tuple[np.ndarray, np.ndarray]:
    """For each row of `start`, the weights with the lowest validation error on the way down, and that error.

    A problem stops once its validation error has been above its best `patience` times, or once the fall that its
    next step promises is too small for the objective's errors to show.
    """
    weights = start.copy()
    active = np.arange(len(start))
    error, gradient, validation = objective(weights, active)
    best = weights.copy()
    best_validation = validation.copy()
    direction = -gradient
    lambdas = np.full(len(start), damping)
    failures = np.zeros(len(start), dtype=int)
    resolution = np.finfo(error.dtype).eps

    for epoch in range(1, max_epochs + 1):
        going = (failures < patience) & (np.linalg.norm(gradient, axis=1) >= SMALLEST_GRADIENT)
        if not going.any():
            break
        state = active, weights, error, gradient, validation, direction, lambdas, failures
        active, weights, error, gradient, validation, direction, lambdas, failures = (part[going] for part in state)

        length = np.vecdot(direction, direction)  # squared
        probe = np.asarray(sigma / np.sqrt(length))
        curvature = np.vecdot(direction, objective(weights + probe[:, None] * direction, active)[1] - gradient) / probe
        lambdas = np.where(curvature + lambdas * length <= 0, -2 * curvature / length, lambdas)
        curvature += lambdas * length
        descent = -np.vecdot(direction, gradient)
        trial = weights + (descent / curvature)[:, None] * direction
        new_error, new_gradient, new_validation = objective(trial, active)

        # How much of the fall that the quadratic model promised came about.
        fidelity = 2 * curvature * (error - new_error) / descent**2
        lambdas = np.where(fidelity >= 0.75, lambdas / 4, lambdas)
        lambdas = np.where(fidelity < 0.25, lambdas + curvature * (1 - fidelity) / length, lambdas).clip(1e-100, 1e100)
        moved = fidelity >= 0
        beta = np.vecdot(new_gradient, new_gradient - gradient) / descent * (epoch % weights.shape[1] != 0)
        direction[moved] = (beta[:, None] * direction - new_gradient)[moved]
        weights[moved] = trial[moved]
        gradient[moved] = new_gradient[moved]
        error[moved] = new_error[moved]
        validation[moved] = new_validation[moved]

        improved = validation < best_validation[active]
        failures = np.where(improved, 0, failures + (validation > best_validation[active]))
        failures[descent**2 / (2 * curvature) < resolution * error] = patience
        best[active[improved]] = weights[improved]
        best_validation[active[improved]] = validation[improved]
    return best, best_validation
