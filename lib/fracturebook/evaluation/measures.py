"""Each measure with every person's influence on it: how far the value would move without them.

The influences, summed within independent units and then squared, give the variance. That is DeLong's for the AUC and
the usual one for a mean, and it holds for rows that belong together and for the difference between two models.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from fracturebook import metrics
from fracturebook.errors import unknown_name
from fracturebook.metrics.calibration import log_odds
from fracturebook.metrics.checks import row_weights
from fracturebook.metrics.matched import concordant_pairs
from fracturebook.metrics.roc import placement_values
from fracturebook.numerics.folds import group_codes
from fracturebook.numerics.likelihood import fit_logistic


class Estimate(NamedTuple):
    value: float
    influence: np.ndarray

    def less(self, other: "Estimate") -> "Estimate":
        return Estimate(self.value - other.value, self.influence - other.influence)


class Scorer:
    """The people on whom risks are judged. `y` is 0 or 1, and net benefit is taken at the risk `threshold`."""

    def __init__(
        self,
        y: np.ndarray,
        sets: np.ndarray | None = None,
        threshold: float | None = None,
        weights: np.ndarray | None = None,
    ) -> None:
        self.y = y
        self.sets = sets
        self.threshold = threshold
        self.weights = row_weights(weights, y == 1)

    def estimate(self, measure: str, risk: np.ndarray) -> Estimate:
        measures: dict[str, Callable[[np.ndarray], Estimate]] = {
            "AUC": self._auc if self.sets is None else self._concordance,
            "Average precision": self._average_precision,
            "Brier score": lambda risk: self._mean((risk - self.y) ** 2),
            "Calibration slope": lambda risk: shared_slope([self], [risk])[0],
            "Calibration intercept": self._intercept,
            "Observed over expected": self._observed_over_expected,
            # These three call a risk above 0.5 a yes.
            "Accuracy": lambda risk: self._mean((risk > 0.5) == self.y),
            "Recall": lambda risk: self._mean(risk > 0.5, self.y == 1),
            "Weighted F1": self._weighted_f1,
        }
        if self.sets is None and self.threshold is not None:
            measures["Net benefit"] = self._net_benefit
            if measure not in measures and measure in (shares := self.shares(risk)):
                return self._mean(*shares[measure])
        if measure not in measures:
            raise unknown_name("measure", measure, measures)
        return measures[measure](np.asarray(risk, dtype=float))

    def shares(self, risk: np.ndarray) -> dict[str, tuple[np.ndarray, np.ndarray]]:
        """For each measure of flagging at the threshold: who counts, and among whom."""
        assert self.threshold is not None
        flagged = risk >= self.threshold
        case = self.y == 1
        everyone = np.full(len(risk), True)
        return {
            "Sensitivity": (flagged, case),
            "Specificity": (~flagged, ~case),
            "Positive predictive value": (case, flagged),
            "Negative predictive value": (~case, ~flagged),
            "Flagged": (flagged, everyone),
            "Cases flagged": (flagged & case, everyone),
            "False alarms": (flagged & ~case, everyone),
            "Cases missed": (~flagged & case, everyone),
            "Rightly cleared": (~flagged & ~case, everyone),
        }

    def _observed_over_expected(self, risk: np.ndarray) -> Estimate:
        """Everyone has a risk, the censored too."""
        observed = self._mean(self.y)
        expected = float(risk.mean())
        ratio = observed.value / expected
        return Estimate(ratio, (observed.influence - ratio * (risk - expected) / len(risk)) / expected)

    def _auc(self, risk: np.ndarray) -> Estimate:
        placements = placement_values(self.y == 1, risk, self.weights)
        cases = self._mean(placements, self.y == 1)
        return Estimate(cases.value, cases.influence + self._mean(placements, self.y == 0).influence)

    def _concordance(self, risk: np.ndarray) -> Estimate:
        """People are compared only with their own set, and share its influence."""
        assert self.sets is not None
        codes = group_codes(self.sets, len(risk))
        concordant, pairs = concordant_pairs(self.y, risk, codes)
        value = concordant.sum() / pairs.sum()
        of_sets = (concordant - value * pairs) / pairs.sum()
        return Estimate(value, (of_sets / np.bincount(codes))[codes])

    def _average_precision(self, risk: np.ndarray) -> Estimate:
        place = np.unique(-risk, return_inverse=True)[1]
        cases = np.bincount(place, self.weights * self.y)
        flagged = np.bincount(place, self.weights).cumsum()
        flagged[flagged == 0] = 1  # the highest risks may all be those of censored people
        precision = cases.cumsum() / flagged
        value = cases @ precision / cases.sum()
        # A person counts in the precision at their own cut-off and at every lower one.
        as_case, as_anyone = (np.cumsum(part[::-1])[::-1] for part in (cases / flagged, cases * precision / flagged))
        influence = self.y * (precision + as_case - value)[place] - as_anyone[place]
        return Estimate(value, self.weights * influence / cases.sum())

    def _weighted_f1(self, risk: np.ndarray) -> Estimate:
        value = 0.0
        influence = np.zeros(len(risk))
        for side in (0, 1):
            member = (self.y == side).astype(float)
            called = ((risk > 0.5) == side).astype(float)
            share = self._mean(member)
            total = self.weights @ (member + called)
            f1 = 2 * (self.weights @ (member * called)) / total
            value += share.value * f1
            influence += share.value * self.weights * (2 * member * called - f1 * (member + called)) / total
            influence += f1 * share.influence
        return Estimate(value, influence)

    def _net_benefit(self, risk: np.ndarray) -> Estimate:
        assert self.threshold is not None
        harm = self.threshold / (1 - self.threshold)
        return self._mean((risk >= self.threshold) * (self.y - harm * (1 - self.y)))

    def _intercept(self, risk: np.ndarray) -> Estimate:
        value = metrics.calibration_line(self.y, risk, self.weights).intercept
        fitted = expit(value + log_odds(risk))
        return Estimate(value, self.weights * (self.y - fitted) / (self.weights @ (fitted * (1 - fitted))))

    def _mean(self, values: np.ndarray, among: np.ndarray | bool = True) -> Estimate:
        weights = self.weights * among
        if not weights.any():
            return Estimate(np.nan, np.full(len(values), np.nan))
        value = float(weights @ values / weights.sum())
        return Estimate(value, weights * (values - value) / weights.sum() * _unbiased(int(np.count_nonzero(weights))))


def shared_slope(folds: Sequence[Scorer], risks: Sequence[np.ndarray]) -> list[Estimate]:
    """One calibration slope for all the folds, each with its own intercept, as a part for each fold to be averaged.

    A fold with a few cases often has a huge slope of its own, so the mean of such slopes would be far too high.
    """
    fold = np.repeat(np.arange(len(folds)), [len(risk) for risk in risks])
    y = np.concatenate([scorer.y for scorer in folds])
    weights = np.concatenate([scorer.weights for scorer in folds])
    odds = log_odds(np.concatenate(risks))
    cases = [odds[(fold == number) & (y == 1) & (weights > 0)] for number in range(len(folds))]
    others = [odds[(fold == number) & (y == 0) & (weights > 0)] for number in range(len(folds))]
    if _always_above(cases, others) or _always_above(others, cases):
        return [Estimate(np.nan, np.full(len(risk), np.nan)) for risk in risks]

    def centred(values: np.ndarray, by: np.ndarray) -> np.ndarray:
        return values - (np.bincount(fold, by * values) / np.bincount(fold, by))[fold]

    odds = centred(odds, weights)
    design = np.column_stack([np.eye(len(folds))[fold], odds / odds.std()])
    coef = fit_logistic(design, weights * y, weights).coef
    slope = float(coef[-1] / odds.std())
    fitted = expit(design @ coef)
    information = weights * fitted * (1 - fitted)
    odds = centred(odds, information)
    influence = weights * odds * (y - fitted) / (information @ odds**2)
    return [Estimate(slope, len(folds) * influence[fold == number]) for number in range(len(folds))]


def _always_above(upper: Sequence[np.ndarray], lower: Sequence[np.ndarray]) -> bool:
    return all(high.min() >= low.max() for high, low in zip(upper, lower, strict=True))


def _unbiased(count: int) -> float:
    """Deviations from a sample's own mean are a little too small."""
    return float(np.sqrt(count / max(count - 1, 1)))
