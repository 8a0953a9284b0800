"""The area under the ROC curve, with DeLong's variance. DeLong is for a held-out set, not for pooled folds."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr

from fracturebook.metrics.checks import events, normal_quantile, row_weights, scores


class AucInterval(NamedTuple):
    auc: float
    low: float
    high: float


class AucComparison(NamedTuple):
    z: float
    p_value: float


class Youden(NamedTuple):
    threshold: float
    sensitivity: float
    specificity: float


def auc(y: ArrayLike, score: ArrayLike, weights: ArrayLike | None = None) -> float:
    """The chance that a person with the event scores above one without it. Ties count a half.

    Parameters
    ----------
    y : array of two values
        The higher is the event.
    score : array of numbers
        One for each row. Higher means likelier to have the event.
    weights : array of numbers, optional
        How much each row counts, such as `FollowUp.weights`.

    Returns
    -------
    float
        From 0 to 1. Chance gives 0.5.

    Examples
    --------
    >>> auc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
    0.75
    """
    event = events(y)
    counts = row_weights(weights, event)
    return float(np.average(placement_values(event, score, counts)[event], weights=counts[event]))


def auc_interval(y: ArrayLike, score: ArrayLike, level: float = 0.95) -> AucInterval:
    """The AUC with DeLong's confidence interval.

    Parameters
    ----------
    y : array of two values
        The higher is the event.
    score : array of numbers
        One for each row. Higher means likelier to have the event.
    level : float
        The confidence level.

    Returns
    -------
    AucInterval
        `auc`, `low` and `high`, kept between 0 and 1.

    References
    ----------
    DeLong, DeLong and Clarke-Pearson (1988). Comparing the areas under two or more correlated receiver operating
    characteristic curves: a nonparametric approach. *Biometrics* 44, 837-845.
    """
    event = events(y)
    area, error = _mean_and_error(event, placement_values(event, score))
    margin = normal_quantile(level) * error
    return AucInterval(area, max(area - margin, 0.0), min(area + margin, 1.0))


def compare_auc(y: ArrayLike, a: ArrayLike, b: ArrayLike) -> AucComparison:
    """DeLong's paired test of two scores on the same people. `z` is positive when `a` has the higher AUC.

    Parameters
    ----------
    y : array of two values
        The higher is the event.
    a, b : array of numbers
        The two scores of each row.

    Returns
    -------
    AucComparison
        `z` and the two-sided `p_value`.

    References
    ----------
    DeLong, DeLong and Clarke-Pearson (1988). Comparing the areas under two or more correlated receiver operating
    characteristic curves: a nonparametric approach. *Biometrics* 44, 837-845.
    """
    event = events(y)
    difference, error = _mean_and_error(event, placement_values(event, a) - placement_values(event, b))
    if error:
        z = difference / error
    elif difference:
        z = np.inf * np.sign(difference)
    else:
        z = 0.0
    return AucComparison(float(z), float(2 * ndtr(-abs(z))))


def youden(y: ArrayLike, score: ArrayLike) -> Youden:
    """The cut-off with the highest sensitivity plus specificity; of equally good ones, the most sensitive.

    Scores above it are positive. It lies midway between two scores, or on the lower if no number lies between. If no
    cut-off beats chance, as with constant scores, it is minus infinity: everyone is positive. A score of minus infinity
    is never positive.

    Parameters
    ----------
    y : array of two values
        The higher is the event.
    score : array of numbers
        One for each row. Higher means likelier to have the event.

    Returns
    -------
    Youden
        `threshold`, with its `sensitivity` and `specificity`.

    References
    ----------
    Youden (1950). Index for rating diagnostic tests. *Cancer* 3, 32-35.
    """
    levels, _, cases, controls = _tally(events(y), score)
    found = cases.sum() - np.r_[0, cases.cumsum()]
    cleared = np.r_[0, controls.cumsum()]
    merit = found * controls.sum() + cleared * cases.sum()  # in whole numbers, so that ties are exact
    if levels[0] == -np.inf:  # no cut-off lies below it
        merit[0] = -1
    best = merit.argmax()
    below, above = np.r_[-np.inf, levels, np.inf][best : best + 2].tolist()
    middle = below / 2 + above / 2
    threshold = middle if below <= middle < above else below
    return Youden(threshold, float(found[best] / cases.sum()), float(cleared[best] / controls.sum()))


def _tally(
    event: np.ndarray, score: ArrayLike, weights: np.ndarray | float = 1.0
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The distinct scores, each person's place among them, and the cases and controls at each."""
    levels, place = np.unique(scores(score, len(event)), return_inverse=True)
    return levels, place, np.bincount(place, weights * event), np.bincount(place, weights * ~event)


def placement_values(event: np.ndarray, score: ArrayLike, weights: np.ndarray | float = 1.0) -> np.ndarray:
    """For each person, the share of the other class that the score ranks on the right side of them."""
    _, place, cases, controls = _tally(event, score, weights)
    controls_below = (controls.cumsum() - controls / 2) / controls.sum()
    cases_above = 1 - (cases.cumsum() - cases / 2) / cases.sum()
    placements = cases_above[place]
    placements[event] = controls_below[place[event]]
    return placements


def _mean_and_error(event: np.ndarray, placements: np.ndarray) -> tuple[float, float]:
    cases = placements[event]
    controls = placements[~event]
    if min(len(cases), len(controls)) < 2:
        raise ValueError("DeLong's variance needs at least two people in each class. Use a larger test set.")
    variance = cases.var(ddof=1) / len(cases) + controls.var(ddof=1) / len(controls)
    return float(cases.mean()), float(np.sqrt(variance))
