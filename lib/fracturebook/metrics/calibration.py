"""Whether predicted risks can be taken at face value, and whether acting on them does good."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import logit

from fracturebook.metrics.checks import events, risks, row_weights
from fracturebook.numerics.likelihood import fit_logistic

MOST_CERTAIN = 1e-6  # a tree's risks of exactly 0 and 1 have no log-odds


class CalibrationLine(NamedTuple):
    slope: float
    intercept: float


class NetBenefit(NamedTuple):
    model: np.ndarray
    treat_all: np.ndarray


def log_odds(risk: np.ndarray) -> np.ndarray:
    return logit(np.clip(risk, MOST_CERTAIN, 1 - MOST_CERTAIN))


def brier_score(y: ArrayLike, risk: ArrayLike) -> float:
    """The mean squared difference between risk and outcome.

    Parameters
    ----------
    y : array of two values
        The higher is the event.
    risk : array of numbers from 0 to 1
        One for each row.

    Returns
    -------
    float
        From 0 to 1. Lower is better.

    References
    ----------
    Brier (1950). Verification of forecasts expressed in terms of probability. *Monthly Weather Review* 78, 1-3.
    """
    event = events(y)
    return float(np.mean((risks(risk, len(event)) - event) ** 2))


def calibration_line(y: ArrayLike, risk: ArrayLike, weights: ArrayLike | None = None) -> CalibrationLine:
    """Logistic recalibration. A slope under 1 means overconfidence; an intercept under 0, risks that are too high.

    The intercept is fitted with the slope held at 1. The slope is NaN where it has no finite value: when all risks are
    equal, or when they separate the classes completely.

    Parameters
    ----------
    y : array of two values
        The higher is the event.
    risk : array of numbers from 0 to 1
        One for each row.
    weights : array of numbers, optional
        How much each row counts, such as `FollowUp.weights`.

    Returns
    -------
    CalibrationLine
        `slope` and `intercept`, which are 1 and 0 for perfect risks.

    References
    ----------
    Cox (1958). Two further applications of a model for binary regression. *Biometrika* 45, 562-565.
    """
    event = events(y)
    odds = log_odds(risks(risk, len(event)))
    ones = np.ones((len(event), 1))
    counts = row_weights(weights, event)
    outcome = counts * event
    start = np.array([logit(np.average(event, weights=counts)) - odds.mean()])
    intercept = fit_logistic(ones, outcome, counts, odds, start).coef[0]
    cases = odds[event & (counts > 0)]
    others = odds[~event & (counts > 0)]
    if cases.min() >= others.max() or others.min() >= cases.max():
        return CalibrationLine(np.nan, float(intercept))
    design = np.column_stack([ones, (odds - odds.mean()) / odds.std()])
    slope = fit_logistic(design, outcome, counts).coef[1] / odds.std()
    return CalibrationLine(float(slope), float(intercept))


def net_benefit(y: ArrayLike, risk: ArrayLike, thresholds: ArrayLike, weights: ArrayLike | None = None) -> NetBenefit:
    """True positives per person, less false positives weighted by the odds of each threshold.

    Parameters
    ----------
    y : array of two values
        The higher is the event.
    risk : array of numbers from 0 to 1
        One for each row.
    thresholds : float or array
        Each is at least 0 and under 1. People at or above that risk are treated.
    weights : array of numbers, optional
        How much each row counts, such as `FollowUp.weights`.

    Returns
    -------
    NetBenefit
        `model` and `treat_all`, each with a value for each threshold.

    References
    ----------
    Vickers and Elkin (2006). Decision curve analysis: a novel method for evaluating prediction models. *Medical
    Decision Making* 26, 565-574.
    """
    event = events(y)
    values = risks(risk, len(event))
    cuts = np.atleast_1d(np.asarray(thresholds, dtype=float))
    if not ((cuts >= 0) & (cuts < 1)).all():
        raise ValueError("Thresholds must be at least 0 and under 1.")
    counts = row_weights(weights, event)
    order = np.argsort(-values)
    treated = np.searchsorted(-values[order], -cuts, side="right")
    true, false = (np.r_[0, np.cumsum((counts * side)[order])] / counts.sum() for side in (event, ~event))
    harm = cuts / (1 - cuts)
    return NetBenefit(true[treated] - harm * false[treated], true[-1] - harm * false[-1])


def prior_correction(risk: ArrayLike, sample_prevalence: float, prevalence: float) -> np.ndarray:
    """Saerens' correction: risks learned at `sample_prevalence`, moved to a population with `prevalence`.

    Parameters
    ----------
    risk : array of numbers from 0 to 1
        One for each row.
    sample_prevalence, prevalence : float
        The share with the event among the training rows, and in the population.

    Returns
    -------
    array
        The corrected risks.

    References
    ----------
    Saerens, Latinne and Decaestecker (2002). Adjusting the outputs of a classifier to new a priori probabilities: a
    simple procedure. *Neural Computation* 14, 21-41.

    Examples
    --------
    >>> prior_correction([0.3, 0.6], 0.3, 0.03).round(3)
    array([0.03 , 0.098])
    """
    if not (0 < sample_prevalence < 1 and 0 < prevalence < 1):
        raise ValueError("Both prevalences must lie between 0 and 1.")
    values = risks(risk, np.size(risk))
    scaled = values * prevalence / sample_prevalence
    return scaled / (scaled + (1 - values) * (1 - prevalence) / (1 - sample_prevalence))
