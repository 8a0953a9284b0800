"""Multiple imputation by chained equations, and Rubin's rules.

statsmodels and scikit-learn refit a whole regression for each column in each sweep. Here the cross-products are kept up
to date instead, so a step costs little more than the rows that it fills.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg import cho_solve, solve_triangular

SWEEPS = 5
DONORS = 5
RIDGE = 1e-5


class Pooled(NamedTuple):
    coef: np.ndarray
    errors: np.ndarray
    freedom: np.ndarray


def imputations(values: np.ndarray, blocks: Sequence[np.ndarray], count: int, seed: int) -> Iterator[np.ndarray]:
    """Copies of `values` with every gap filled, by predictive mean matching as in R's mice.

    A block holds the positions of one variable's columns: one for a number, or the indicators of all but one level of a
    category, which is drawn by its predicted shares. Complete columns, such as the outcome, only inform the others.
    """
    generator = np.random.default_rng(seed)
    centre = np.nanmean(values, axis=0)
    spread = np.nanstd(values, axis=0)
    spread[spread == 0] = 1
    gaps = [(block, np.isnan(values[:, block[0]])) for block in blocks if np.isnan(values[:, block[0]]).any()]
    for _ in range(count):
        filled = np.column_stack([(values - centre) / spread, np.ones(len(values))])
        for block, missing in gaps:
            donors = generator.choice(np.flatnonzero(~missing), missing.sum())
            filled[np.ix_(missing, block)] = filled[np.ix_(donors, block)]
        products = filled.T @ filled
        for block, missing in gaps * SWEEPS:
            rows = filled[missing]
            of_known = products - rows.T @ rows
            fitted, drawn = _regression(of_known, block, int(np.sum(~missing)), generator)
            if len(block) == 1:
                donors = _matched((filled @ fitted[:, 0])[~missing], rows @ drawn[:, 0], generator)
                rows[:, block[0]] = filled[~missing, block[0]][donors]
            else:
                levels = _levels(rows @ drawn * spread[block] + centre[block], generator)
                rows[:, block] = (levels - centre[block]) / spread[block]
            filled[missing] = rows
            products = of_known + rows.T @ rows
        yield np.where(np.isnan(values), filled[:, :-1] * spread + centre, values)


def _regression(
    products: np.ndarray, block: np.ndarray, rows: int, generator: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The block's coefficients on every other column, and a draw of them from their posterior."""
    others = np.delete(np.arange(len(products)), block)
    factor = np.linalg.cholesky(products[np.ix_(others, others)] + RIDGE * rows * np.eye(len(others)))
    with_block = products[np.ix_(others, block)]
    fitted = np.zeros((len(products), len(block)))
    fitted[others] = cho_solve((factor, True), with_block)
    residual = (products[block, block] - np.sum(fitted[others] * with_block, axis=0)).clip(0)
    noise = generator.normal(size=with_block.shape) * np.sqrt(
        residual / generator.chisquare(max(rows - len(others), 1))
    )
    drawn = fitted.copy()
    drawn[others] += solve_triangular(factor.T, noise)
    return fitted, drawn


def _matched(known: np.ndarray, wanted: np.ndarray, generator: np.random.Generator) -> np.ndarray:
    """For each wanted prediction, one of the rows whose own are nearest, or any of those that tie with it."""
    order = np.argsort(known)
    ranked = known[order]
    near = np.searchsorted(ranked, wanted)[:, None] + np.arange(-DONORS, DONORS)
    distances = np.where(
        (near >= 0) & (near < len(known)), abs(ranked.take(near, mode="clip") - wanted[:, None]), np.inf
    )
    each = np.arange(len(wanted))
    ranks = generator.integers(min(DONORS, len(known)), size=len(wanted))
    chosen = ranked[near[each, distances.argsort(axis=1)[each, ranks]]]
    return order[generator.integers(np.searchsorted(ranked, chosen), np.searchsorted(ranked, chosen, side="right"))]


def _levels(shares: np.ndarray, generator: np.random.Generator) -> np.ndarray:
    """Indicators of one level for each row. The level that has no column takes the share that is left."""
    bounds = np.column_stack([shares, 1 - shares.sum(axis=1)]).clip(0).cumsum(axis=1)
    level = (bounds < generator.random((len(shares), 1)) * bounds[:, -1:]).sum(axis=1)
    return np.asarray(level[:, None] == np.arange(shares.shape[1]))


def rubin(coef: np.ndarray, errors: np.ndarray, freedom: float) -> Pooled:
    """Pool a row of estimates for each imputation, with Barnard and Rubin's degrees of freedom.

    `freedom` is what complete data would have. One row is complete data, and gets the normal distribution.
    """
    count = len(coef)
    if count == 1:
        return Pooled(coef[0], errors[0], np.full(coef.shape[1], np.inf))
    between = (1 + 1 / count) * coef.var(axis=0, ddof=1)
    total = np.mean(errors**2, axis=0) + between
    lost = between / total
    observed = (freedom + 1) / (freedom + 3) * freedom * (1 - lost)
    return Pooled(coef.mean(axis=0), np.sqrt(total), 1 / (lost**2 / (count - 1) + 1 / observed))
