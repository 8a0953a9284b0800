"""Matched sets: who in a set is a case, given how many are."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import expit

from fracturebook.metrics.checks import events, scores
from fracturebook.numerics.folds import group_codes
from fracturebook.numerics.likelihood import softplus

BATCH_CELLS = 500_000


class Subsets(NamedTuple):
    """Sums over all subsets of one size, for a batch of sets."""

    log_total: np.ndarray  # of exp(sum of scores), for each set
    weights: np.ndarray  # (sets, frequencies)
    shares: np.ndarray  # (sets, frequencies, people)

    def average(self, values: np.ndarray) -> np.ndarray:
        return (self.weights[:, None] @ values)[:, 0].real


def subsets(score: np.ndarray, cases: int) -> Subsets:
    """Sum over every way of choosing `cases` people from each row of `score`, exactly and without listing them.

    Treat people as independent coins, tilted so that `cases` heads is the expected count. The chance of exactly that
    count is then large, so one inverse Fourier transform gives it to full precision and nothing can overflow.
    """
    size = score.shape[1]
    tilted = (
        score - np.partition(score, [size - cases - 1, size - cases])[:, size - cases - 1 :][:, :2].mean(1)[:, None]
    )
    for _ in range(200):
        heads = expit(tilted)
        excess = heads.sum(axis=1) - cases
        if abs(excess).max() < 0.25:
            break
        tilted -= np.clip(excess / ((heads * (1 - heads)).sum(axis=1) + 0.1), -1, 1)[:, None]
    # Counts further than this from the mean have a chance under 1e-19. An odd number keeps every factor off zero.
    points = min(max(cases, size - cases) + 1, int(10 * np.sqrt(min(cases, size - cases))) + 30) | 1
    roots = np.exp(2j * np.pi * np.arange(points // 2 + 1) / points)
    turned = heads[:, None] * roots[:, None]
    factors = turned + (1 - heads)[:, None]
    terms = factors.prod(axis=2) * roots**-cases
    terms[:, 1:] *= 2  # the other frequencies are the conjugates of these
    chance = terms.real.sum(axis=1)
    log_total = np.log(chance / points) + softplus(tilted).sum(axis=1) + cases * (score - tilted)[:, 0]
    return Subsets(log_total, terms / chance[:, None], np.divide(turned, factors, out=turned))


def batches(sets: np.ndarray, cases: np.ndarray, order: np.ndarray) -> Iterator[tuple[np.ndarray, int]]:
    """Row numbers as (sets, people) blocks of one shape, with their count of cases. `order` sorts the rows by set.

    Sets with no case or no control are left out.
    """
    sizes = np.bincount(sets)
    starts, shape = sizes.cumsum() - sizes, sizes * (sizes.max() + 1) + cases
    for code in np.unique(shape[(cases > 0) & (cases < sizes)]):
        size, count = divmod(int(code), int(sizes.max()) + 1)
        rows = order[starts[shape == code, None] + np.arange(size)]
        step = max(BATCH_CELLS // (size * min(size, 50)), 1)
        for first in range(0, len(rows), step):
            yield rows[first : first + step], count


def within_set_probabilities(score: ArrayLike, sets: ArrayLike, n_cases: ArrayLike = 1) -> np.ndarray:
    """Each person's chance of being a case, given log-odds scores and the number of cases in their set.

    `n_cases` is one number for all sets, or one for each row.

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
    """The AUC over only those pairs of a case and a control that share a set."""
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
