"""R's `step` for logistic regression, without fitting the candidates that provably cannot win."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from fracturebook.models.terms import aliased
from fracturebook.numerics.likelihood import Maximum, fit_logistic

Term = tuple[int, ...]  # one column of the input, or the two in a product


@dataclass(frozen=True)
class Search:
    """`design` has a row per distinct person, and the intercept first. `columns` says which belong to each term."""

    design: np.ndarray
    cases: np.ndarray
    people: np.ndarray
    columns: dict[Term, list[int]]

    def run(self, direction: str) -> tuple[list[Term], list[int], Maximum]:
        """The chosen terms, the design columns in use, and their fit."""
        gram = self.design.T @ self.design
        gram = gram if aliased(gram).any() else None
        terms = [] if direction == "forward" else list(self.columns)
        used = self._used(terms, gram)
        terms = [term for term in terms if set(self.columns[term]) & set(used) or self._needed(term, terms, used)]
        best = self._fit(used, np.zeros(self.design.shape[1]))
        # A model without a term fits no better than a larger one without it did: a ceiling that survives separation.
        best_without: dict[frozenset[Term], float] = {}
        while moves := [(move, self._used(move, gram)) for move in self._moves(terms, direction)]:
            starts, ceilings = self._look_ahead(used, best, [columns for _, columns in moves])
            dropped = [frozenset(terms) - set(move) for move, _ in moves]
            ceilings = np.minimum(ceilings, [best_without.get(term, np.inf) for term in dropped])
            sizes = np.array([len(columns) for _, columns in moves])
            floors = 2 * (sizes - ceilings)
            winner = None
            # A term that only repeats others has no effect on AIC: it may leave, but may not enter.
            target = 2 * (len(used) - best.log_likelihood) + (1e-7 if direction == "backward" else -1e-7)
            for number in np.argsort(floors, kind="stable"):
                if floors[number] > target + 1e-4:
                    break
                fit = self._fit(moves[number][1], starts[number])
                if direction == "backward":
                    best_without[dropped[number]] = fit.log_likelihood
                if (aic := 2 * (sizes[number] - fit.log_likelihood)) < target:
                    target = aic - 1e-9
                    winner = (number, fit)
            if winner is None:
                break
            terms, used = moves[winner[0]]
            best = winner[1]
            if direction == "backward" and used == self._used(terms, None):
                gram = None  # no column repeats others any longer
        return terms, used, best

    def _moves(self, terms: list[Term], direction: str) -> Iterator[list[Term]]:
        """A product is in the model only alongside both of its main effects."""
        for term in self.columns:
            if direction == "forward" and term not in terms and (len(term) == 1 or all((n,) in terms for n in term)):
                yield sorted([*terms, term], key=len)
            if direction == "backward" and term in terms and not any(set(term) < set(other) for other in terms):
                yield [other for other in terms if other != term]

    def _needed(self, term: Term, terms: list[Term], used: list[int]) -> bool:
        return any(set(term) < set(other) and set(self.columns[other]) & set(used) for other in terms)

    def _used(self, terms: list[Term], gram: np.ndarray | None) -> list[int]:
        columns = np.array([0, *(column for term in terms for column in self.columns[term])])
        return (columns if gram is None else columns[~aliased(gram[np.ix_(columns, columns)])]).tolist()

    def _fit(self, used: list[int], start: np.ndarray) -> Maximum:
        return fit_logistic(self.design[:, used], self.cases, self.people, start=start[used])

    def _look_ahead(self, used: list[int], fit: Maximum, moves: Sequence[list[int]]) -> tuple[np.ndarray, np.ndarray]:
        """For each move, a starting point, and a ceiling on the log-likelihood that it could reach.

        One Newton step, applied to the risks and not to the log-odds, gives risks that satisfy the new model's score
        equations. By convex duality, minus their entropy is a ceiling.
        """
        coef = np.zeros(self.design.shape[1])
        coef[used] = fit.coef
        risk = expit(self.design @ coef).clip(1e-14, 1 - 1e-14)
        variance = risk * (1 - risk)
        weighted = self.design * np.sqrt(self.people * variance)[:, None]
        information = weighted.T @ weighted + 1e-10 * np.eye(len(coef))
        target = information @ coef + (self.cases - self.people * risk) @ self.design
        starts = np.zeros((len(moves), len(coef)))
        for start, move in zip(starts, moves, strict=True):
            start[move] = np.linalg.solve(information[move][:, move], target[move])
        shifts = (starts - coef) @ self.design.T

        ceilings = np.full(len(moves), np.inf)
        for number, (shift, move) in enumerate(zip(shifts, moves, strict=True)):
            reach = max(np.max(shift * risk), -np.min(shift * (1 - risk)))  # at 1, some risk reaches 1 or 0
            if reach > 0.99:
                starts[number] = coef if set(used) <= set(move) else 0  # a step this long is a poor start
                if not set(move) <= set(used):
                    continue
                shift *= 0.99 / reach  # today's risks satisfy a smaller model too, so any part of the step does
            moved = risk + variance * shift
            ceilings[number] = self.people @ (moved * np.log(moved) + (1 - moved) * np.log1p(-moved))
        return starts, ceilings
