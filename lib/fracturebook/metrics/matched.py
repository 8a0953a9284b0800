"""Matched sets: who in a set is a case, given how many are."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from fracturebook.metrics.checks import events, scores
from fracturebook.numerics.folds import group_codes
from fracturebook.numerics.subsets import batches, subsets


def within_set_probabilities(score: ArrayLike, sets: ArrayLike, n_cases: ArrayLike = 1) -> np.ndarray:
    """Each person's chance of being a case, given log-odds scores and the number of cases in their set.

    Parameters
    ----------
    score : array of numbers
        Each row's log-odds. Only differences within a set matter.
    sets : array of labels
        Each row's matched set.
    n_cases : int or array
        One number for all sets, or one for each row.

    Returns
    -------
    array
        A chance for each row. Those of a set sum to its number of cases.

    Examples
    --------
    >>> within_set_probabilities(np.log([3, 1, 1, 1]), ["a", "a", "b", "b"]).round(2)
    array([0.75, 0.25, 0.5 , 0.5 ])
    """
    values = np.asarray(score, dtype=float)
    codes = group_codes(sets, len(values))
    sizes = np.bincount(codes)
    cases = np.bincount(codes, np.broadcast_to(n_cases, len(values))) / sizes
    if (cases % 1).any() or (cases < 0).any() or (cases > sizes).any():
        raise ValueError("n_cases must be a whole number, the same throughout a set and no more than its size.")
    probabilities = (cases / sizes)[codes]
    for rows, count in batches(codes, cases.astype(int), np.argsort(codes, kind="stable")):
        sums = subsets(values[rows], count)
        probabilities[rows] = sums.average(sums.shares)
    return probabilities.clip(0, 1).round(13)  # equal scores must tie, whatever the last bits of the sum


def concordance(y: ArrayLike, score: ArrayLike, sets: ArrayLike) -> float:
    """The AUC over only those pairs of a case and a control that share a set.

    Parameters
    ----------
    y : array of two values
        The higher is the event.
    score : array of numbers
        One for each row. Higher means likelier to have the event.
    sets : array of labels
        Each row's matched set.

    Returns
    -------
    float
        From 0 to 1. Chance gives 0.5.
    """
    concordant, pairs = concordant_pairs(y, score, sets)
    return float(concordant.sum() / pairs.sum())


def concordant_pairs(y: ArrayLike, score: ArrayLike, sets: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """For each set: in how many pairs the case scores higher, with ties as halves, and how many pairs there are."""
    event = events(y)
    codes = group_codes(sets, len(event))
    ranks = pd.Series(scores(score, len(event))).groupby(codes).rank().to_numpy()
    cases = np.bincount(codes, event)
    pairs = cases * (np.bincount(codes) - cases)
    if not pairs.any():
        raise ValueError("No set holds both a case and a control. Check the set labels.")
    return np.bincount(codes, ranks * event) - cases * (cases + 1) / 2, pairs
