"""Agreement between observed and expected values."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import chdtrc

from fracturebook.metrics.checks import events, risks, row_weights


class HosmerLemeshow(NamedTuple):
    statistic: float
    df: int
    p_value: float


class Icc(NamedTuple):
    absolute_agreement: float
    consistency: float


def risk_groups(y: ArrayLike, p: ArrayLike, groups: int = 10, weights: ArrayLike | None = None) -> pd.DataFrame:
    """`people`, and the `observed` and `expected` share of events, between quantiles of risk. Ties stay together.

    Parameters
    ----------
    y : array of two values
        The higher is the event.
    p : array of numbers from 0 to 1
        One for each row.
    groups : int
        The number of bins of risk, not labels of rows. Ties can leave fewer.
    weights : array of numbers, optional
        How much each row counts, such as `FollowUp.weights`.

    Returns
    -------
    DataFrame
        A row for each bin that holds anyone, from the lowest risk up.
    """
    event = events(y)
    risk = risks(p, len(event))
    if groups < 1:
        raise ValueError("groups must be a positive number, such as 10.")
    # Quantiles as R rounds them, because the last bit decides the side of a cut on which a value falls.
    ordered = np.sort(risk)
    place = 1 + (len(risk) - 1) * (np.arange(groups + 1) * (1 / groups)).clip(max=1)
    below = ordered[place.astype(int) - 1]
    above = ordered[np.ceil(place).astype(int) - 1]
    weight = place % 1
    cuts = np.unique(np.where(below == above, below, (1 - weight) * below + weight * above))
    risk_bin = np.searchsorted(cuts[1:-1], risk)
    counts = row_weights(weights, event)
    total, observed, expected = (np.bincount(risk_bin, counts * part) for part in (1, event, risk))
    used = total > 0
    shares = {"observed": observed[used] / total[used], "expected": expected[used] / total[used]}
    return pd.DataFrame({"people": np.bincount(risk_bin)[used], **shares})


def hosmer_lemeshow(y: ArrayLike, p: ArrayLike, groups: int = 10) -> HosmerLemeshow:
    """The Hosmer-Lemeshow test, on two degrees of freedom fewer than the groups that hold anyone.

    Parameters
    ----------
    y : array of two values
        The higher is the event.
    p : array of numbers from 0 to 1
        One for each row.
    groups : int
        The number of bins of risk, not labels of rows. Ties can leave fewer.

    Returns
    -------
    HosmerLemeshow
        `statistic`, `df` and `p_value`.

    References
    ----------
    Hosmer and Lemeshow (1980). Goodness of fit tests for the multiple logistic regression model. *Communications in
    Statistics: Theory and Methods* 9, 1043-1069.
    """
    people, observed, expected = risk_groups(y, p, groups).to_numpy().T
    if len(people) < 3:
        raise ValueError(
            "The risks fill fewer than three groups, so the test has no degrees of freedom. Constant or two-valued "
            "risks cannot be tested this way: compare the observed and expected shares directly."
        )
    wrong = observed != expected  # a group that is certain and right adds nothing; certain and wrong, infinity
    with np.errstate(divide="ignore"):
        statistic = np.sum((people * (observed - expected) ** 2)[wrong] / (expected * (1 - expected))[wrong])
    return HosmerLemeshow(float(statistic), len(people) - 2, float(chdtrc(len(people) - 2, statistic)))


def icc(ratings: ArrayLike) -> Icc:
    """Single-rating intraclass correlations, ICC(2,1) and ICC(3,1), for a row per subject and a column per rater.

    Parameters
    ----------
    ratings : array of shape (subjects, raters)
        At least two of each, with no missing values.

    Returns
    -------
    Icc
        `absolute_agreement` is ICC(2,1), and `consistency` is ICC(3,1).

    References
    ----------
    Shrout and Fleiss (1979). Intraclass correlations: uses in assessing rater reliability. *Psychological Bulletin* 86,
    420-428.
    """
    table = np.asarray(ratings, dtype=float)
    if table.ndim != 2 or min(table.shape) < 2 or not np.isfinite(table).all():
        raise ValueError("ratings needs at least two rows and two columns, with no missing values.")
    if not np.ptp(table, axis=0).any():
        raise ValueError("Each rater gives every subject the same rating, so the ICC is not defined.")
    subjects, raters = table.shape
    rows = table.mean(axis=1)
    columns = table.mean(axis=0)
    between = raters * rows.var(ddof=1)
    bias = subjects * columns.var(ddof=1)
    error = np.sum((table - rows[:, None] - columns + table.mean()) ** 2) / ((subjects - 1) * (raters - 1))
    spread = between + (raters - 1) * error
    absolute = (between - error) / (spread + raters * (bias - error) / subjects)
    return Icc(float(absolute), float((between - error) / spread))
