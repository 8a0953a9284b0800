"""Measures of a risk at a horizon, when some people were censored before it and others had a competing event."""

import numpy as np
from numpy.typing import ArrayLike

from fracturebook.metrics.checks import normal_quantile, risks
from fracturebook.metrics.roc import AucInterval, placement_values
from fracturebook.numerics.follow_up import FollowUp


def auc_at(time: ArrayLike, status: ArrayLike, risk: ArrayLike, horizon: float, level: float = 0.95) -> AucInterval:
    """The chance that someone with the event by the horizon has a higher risk than someone without it.

    A competing event makes a non-case. Censoring is taken to be unrelated to the risk and to the outcome.

    Parameters
    ----------
    time, status : array
        When follow-up ended, and how: 0 censored, 1 the event, 2 a competing event.
    risk : array of numbers
        One for each row. Higher means likelier to have the event.
    horizon : float
        In the unit of `time`.
    level : float
        The confidence level.

    Returns
    -------
    AucInterval
        `auc`, `low` and `high`, kept between 0 and 1.

    References
    ----------
    Blanche, Dartigues and Jacqmin-Gadda (2013). Estimating and comparing time-dependent areas under receiver operating
    characteristic curves for censored event times with competing risks. *Statistics in Medicine* 32, 5381-5397.

    Examples
    --------
    >>> auc_at([1, 2, 3, 9], [1, 0, 1, 0], [0.9, 0.5, 0.2, 0.3], horizon=5).auc
    0.4
    """
    follow_up = _follow_up(time, status, horizon)
    event = follow_up.y == 1
    weights = follow_up.weights
    cases = weights[event].sum()
    others = weights[~event].sum()
    if not cases or not others:
        raise ValueError("The AUC needs people with and without the event by the horizon. Choose another horizon.")
    placements = placement_values(event, risk, weights)
    area = float(weights[event] @ placements[event] / cases)
    influence = follow_up.with_learned_weights(weights * (placements - area) / np.where(event, cases, others))
    margin = normal_quantile(level) * float(influence.std(ddof=1) * np.sqrt(len(event)))
    return AucInterval(area, max(area - margin, 0.0), min(area + margin, 1.0))


def brier_at(time: ArrayLike, status: ArrayLike, risk: ArrayLike, horizon: float) -> float:
    """The mean squared difference between the risk and the outcome at the horizon.

    Parameters
    ----------
    time, status, horizon
        As in `auc_at`.
    risk : array of numbers from 0 to 1
        Of the event by the horizon.

    Returns
    -------
    float
        From 0 to 1. Lower is better.

    References
    ----------
    Graf, Schmoor, Sauerbrei and Schumacher (1999). Assessment and comparison of prognostic classification schemes for
    survival data. *Statistics in Medicine* 18, 2529-2545.
    """
    follow_up = _follow_up(time, status, horizon)
    y = follow_up.y
    return float(np.average((risks(risk, len(y)) - y) ** 2, weights=follow_up.weights))


def observed_risk(time: ArrayLike, status: ArrayLike, horizon: float) -> float:
    """The share of people who have the event by the horizon: Aalen and Johansen's cumulative incidence.

    With no competing event it is one less Kaplan and Meier's estimate.

    Parameters
    ----------
    time, status, horizon
        As in `auc_at`.

    Returns
    -------
    float
    """
    return _follow_up(time, status, horizon).risk


def _follow_up(time: ArrayLike, status: ArrayLike, horizon: float) -> FollowUp:
    """Ties at the horizon are read as R reads them, unless follow-up ends there, where R has no answer."""
    plain = FollowUp(np.asarray(time), np.asarray(status), horizon)
    return FollowUp(plain.time, plain.status, horizon, must_outlast=bool(plain.time.max() > horizon))
