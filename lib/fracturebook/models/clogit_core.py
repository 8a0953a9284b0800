"""The exact conditional likelihood of matched sets."""

from dataclasses import dataclass

import numpy as np

from fracturebook.numerics.likelihood import Derivatives, Maximum, maximise
from fracturebook.numerics.subsets import batches, subsets


@dataclass(frozen=True)
class MatchedSets:
    """Predictors in blocks of sets of one shape, divided by `scale`.

    A block is (cases, array of sets x people x terms, how many copies each set stands for).
    Each person is measured from the mean of their set's cases, so the cases' scores always sum to zero.
    """

    blocks: list[tuple[int, np.ndarray, np.ndarray]]
    scale: np.ndarray  # the largest difference within a set; zero for a term that has none
    n_sets: int

    @classmethod
    def of(cls, values: np.ndarray, event: np.ndarray, sets: np.ndarray, copies: np.ndarray) -> "MatchedSets":
        blocks = []
        for rows, count in batches(sets, np.bincount(sets, event).astype(int), np.argsort(2 * sets + 1 - event)):
            flip = 2 * count > rows.shape[1]  # choosing the cases is choosing the controls, so choose the fewer
            rows, count = (rows[:, ::-1], rows.shape[1] - count) if flip else (rows, count)
            block = values[rows[:, 1:] if count == 1 else rows]  # a lone case is at zero and needs no row
            block -= values[rows[:, :1]]
            if count > 1:
                block -= block[:, :count].mean(axis=1, keepdims=True)
            blocks.append((count, -block if flip else block, copies[sets[rows[:, 0]]]))
        if not blocks:
            raise ValueError("No set holds both a case and a control, so none is informative. Check `groups`.")
        scale = np.max([abs(block).max(axis=(0, 1)) for _, block, _ in blocks], axis=0)
        for _, block, _ in blocks:
            block /= np.where(scale > 0, scale, 1)
        return cls(blocks, scale, sum(len(block) for _, block, _ in blocks))

    def select(self, terms: np.ndarray) -> "MatchedSets":
        blocks = [(count, block.take(terms, axis=2), copies) for count, block, copies in self.blocks]
        return MatchedSets(blocks, self.scale[terms], self.n_sets)

    def derivatives(self, coef: np.ndarray) -> Derivatives:
        parts = [
            _one_case(block, copies, coef) if count == 1 else _several(block, count, copies, coef)
            for count, block, copies in self.blocks
        ]
        value, gradient, information = (np.add.reduce(part) for part in zip(*parts, strict=True))
        return float(value), gradient, information

    def fit(self, ridge: np.ndarray | None = None, max_iter: int = 100) -> Maximum:
        def penalised(coef: np.ndarray) -> Derivatives:
            value, gradient, information = self.derivatives(coef)
            if ridge is None:
                return value, gradient, information
            return value - ridge @ coef**2 / 2, gradient - ridge * coef, information + np.diag(ridge)

        return maximise(penalised, np.zeros(len(self.scale)), max_iter)


def _one_case(controls: np.ndarray, copies: np.ndarray, coef: np.ndarray) -> Derivatives:
    """A softmax within each set."""
    flat = controls.reshape(controls.shape[0] * controls.shape[1], len(coef))
    scores = (flat @ coef).reshape(controls.shape[:2])
    peak = max(scores.max(), 0.0) if scores.max() < 300 else scores.max(axis=1, initial=0)  # by set only if need be
    odds = np.exp(scores.T - peak)
    totals = odds.sum(axis=0) + np.exp(-peak)
    chances = (odds / totals).T
    expected = (chances * copies[:, None]).reshape(-1, 1)
    if controls.shape[1] == 1:
        information = (flat * (expected * (1 - chances))).T @ flat
    else:
        means = ((chances * np.sqrt(copies)[:, None])[:, None] @ controls)[:, 0]
        information = (flat * expected).T @ flat - means.T @ means
    return -copies @ (np.log(totals) + peak), -expected.ravel() @ flat, information


def _several(people: np.ndarray, cases: int, copies: np.ndarray, coef: np.ndarray) -> Derivatives:
    """The mean and variance of the predictors' sum over all subsets that could have been the cases."""
    sums = subsets(people @ coef, cases)
    chances = sums.average(sums.shares)
    means = (chances[:, None] @ people)[:, 0]
    spread = copies[:, None] * (chances - sums.average(sums.shares**2))
    totals = sums.shares @ people - means[:, None]
    axes = (0, 1), (0, 1)
    information = np.tensordot(totals * (copies[:, None] * sums.weights)[..., None], totals, axes).real
    return (
        -copies @ sums.log_total,
        -copies @ means,
        information + np.tensordot(people * spread[..., None], people, axes),
    )
