"""Newton's method for a concave log-likelihood, and the logistic regression that calibration and the models share."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import expit

Derivatives = tuple[float, np.ndarray, np.ndarray]  # log-likelihood, gradient, information
LONGEST_STEP = 1e6


class Maximum(NamedTuple):
    coef: np.ndarray
    log_likelihood: float
    information: np.ndarray
    step: np.ndarray  # the step not yet taken
    iterations: int

    @property
    def runaway(self) -> np.ndarray:
        """Coefficients on their way to infinity, which still take long steps for no gain. Columns must span about 1."""
        return abs(self.step) > 0.05


def maximise(objective: Callable[[np.ndarray], Derivatives], start: np.ndarray, max_iter: int = 50) -> Maximum:
    """Take Newton steps, halved until they help, and stop when the next would gain nothing."""
    coef = start
    identity = np.eye(len(start))
    value, gradient, information = objective(coef)
    for iteration in range(max_iter + 1):
        floor = 1e-14 * information.diagonal().max(initial=1e-10)  # keeps a flat direction solvable
        step = np.linalg.solve(information + floor * identity, gradient)
        if step @ gradient < 1e-11 * (1 + abs(value)) or iteration == max_iter:
            break
        # From a flat place the step can be astronomical, and no number of halvings would bring it back.
        for length in 0.5 ** np.arange(40) * min(1, LONGEST_STEP / abs(step).max()):
            trial = objective(coef + length * step)
            if trial[0] >= value - 1e-12 * abs(value):
                break
        coef = coef + length * step
        value, gradient, information = trial
    return Maximum(coef + step * (abs(step) < 1e-3).all(), value, information, step, iteration)


def fit_logistic(
    design: np.ndarray,
    successes: np.ndarray,
    trials: np.ndarray | float = 1.0,
    offset: np.ndarray | float = 0.0,
    start: np.ndarray | None = None,
) -> Maximum:
    """Unpenalised logistic regression. `design` holds its own intercept column."""

    def objective(coef: np.ndarray) -> Derivatives:
        logit = design @ coef + offset
        risk = expit(logit)
        value = successes @ logit - np.sum(trials * softplus(logit))
        weighted = design * np.sqrt(trials * risk * (1 - risk))[:, None]
        return float(value), (successes - trials * risk) @ design, weighted.T @ weighted

    return maximise(objective, np.zeros(design.shape[1]) if start is None else start)


class Covariances(NamedTuple):
    coef: np.ndarray
    plain: np.ndarray
    robust: np.ndarray  # the sandwich, which allows for weights and for rows that belong together


def logistic_with_errors(design: np.ndarray, y: np.ndarray, weights: np.ndarray, groups: np.ndarray) -> Covariances:
    """`groups` are codes from 0. A coefficient that separates the classes gets a huge plain variance."""
    fit = fit_logistic(design, weights * y, weights)
    plain = np.linalg.inv(fit.information + 1e-10 * np.eye(len(fit.coef)))
    residuals = weights * (y - expit(design @ fit.coef))
    scores = np.column_stack([np.bincount(groups, residuals * column) for column in design.T])
    count = np.count_nonzero(np.bincount(groups, weights))
    return Covariances(fit.coef, plain, plain @ (scores.T @ scores) @ plain * count / (count - 1))


def platt(scores: np.ndarray, y: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """The intercept and slope that turn scores into log-odds. Softened outcomes keep them finite under separation.

    A row counts as many times as its weight says.
    """
    weights = np.ones(len(y)) if weights is None else weights
    cases = weights @ y
    centre = np.average(scores, weights=weights)
    spread = np.sqrt(np.average((scores - centre) ** 2, weights=weights))
    if spread <= 1e-14 * abs(centre):  # equal scores, but for rounding
        spread = 1.0
    softened = np.where(y, (cases + 1) / (cases + 2), 1 / (weights.sum() - cases + 2))
    design = np.column_stack([np.ones(len(y)), (scores - centre) / spread])
    intercept, slope = fit_logistic(design, weights * softened, weights).coef
    if slope < 1e-3:  # scores that say nothing may be flattened, but chance must not turn them round
        share = np.average(softened, weights=weights)
        intercept = np.log(share / (1 - share))
        slope = 1e-3
    return np.array([intercept - slope * centre / spread, slope / spread])


def softplus(values: np.ndarray) -> np.ndarray:
    """log(1 + exp(values)). Several times faster than `np.logaddexp`, which is not vectorised."""
    return np.maximum(values, 0) + np.log1p(np.exp(-np.abs(values)))
