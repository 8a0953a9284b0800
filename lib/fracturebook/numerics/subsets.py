"""Exact sums over the ways to choose the cases of a matched set, for many sets at once."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import expit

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
    starts = sizes.cumsum() - sizes
    shape = sizes * (sizes.max() + 1) + cases
    for code in np.unique(shape[(cases > 0) & (cases < sizes)]):
        size, count = divmod(int(code), int(sizes.max()) + 1)
        rows = order[starts[shape == code, None] + np.arange(size)]
        step = max(BATCH_CELLS // (size * min(size, 50)), 1)
        for first in range(0, len(rows), step):
            yield rows[first : first + step], count
