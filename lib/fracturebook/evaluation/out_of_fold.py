"""Risks for people whom the models did not see, and the measures and comparisons that follow from them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from fracturebook.errors import unknown_name
from fracturebook.evaluation.answers import USEFUL_GAIN, answer, detectable_gain
from fracturebook.evaluation.measures import Estimate, Scorer, shared_slope
from fracturebook.evaluation.prediction import BASE_RATE
from fracturebook.metrics.multiplicity import holm
from fracturebook.numerics.folds import Split, group_codes, group_count
from fracturebook.numerics.follow_up import FollowUp

STANDARD_MEASURES = ("AUC", "Brier score", "Calibration slope", "Calibration intercept")
CALIBRATION = ("Calibration slope", "Calibration intercept", "Observed over expected")
FEWEST_IN_A_FOLD = 5  # of each class
# Each person also trains the models that score the other folds, which their influence leaves out. These factors on
# the variance make up for it. They were chosen by simulation; the page "Testing the test" checks them on other worlds.
OVERLAP_OF_A_MODEL = 1.75
OVERLAP_OF_A_GAIN = 1.45


class Interval(NamedTuple):
    ours: float
    low: float
    high: float
    p_value: float
    standard_error: float


@dataclass(frozen=True)
class OutOfFold:
    """Each model's risks for the test rows of each fold.

    Attributes
    ----------
    y : the outcome, as 0 and 1
    folds : the (train, test) positions, repeat after repeat. One fold alone is a held-out set.
    predictions : for each model, its risks in each fold. With matched `sets`, they are probabilities within a set.
        A model is judged only on the people whose risk is not NaN.
    threshold : the risk at which net benefit is taken, if it is
    sets : each row's matched set, if there are any
    failures : why a model has no predictions
    groups : rows that share a label count as one unit in every interval
    follow_up : for risks by a horizon, where every measure allows for censoring
    were_folds : whether each of the `folds` is a whole repeat, from `pooled`
    """

    y: np.ndarray
    folds: list[Split]
    predictions: dict[str, list[np.ndarray]]
    threshold: float | None
    sets: np.ndarray | None = None
    failures: dict[str, str] = field(default_factory=dict)
    groups: np.ndarray | None = None
    follow_up: FollowUp | None = None
    were_folds: bool = False

    @property
    def is_cross_validated(self) -> bool:
        """Whether the people who are judged also trained the models that judge others."""
        return len(self.folds) > 1 or self.were_folds

    @property
    def first_round(self) -> list[Split]:
        """The folds of the first repeat."""
        return [self.folds[number] for number in self._rounds()[0]]

    @property
    def prevalence(self) -> float:
        """The share with the outcome, allowing for any censoring."""
        return self.follow_up.risk if self.follow_up else float(self.y.mean())

    @property
    def risks(self) -> pd.DataFrame:
        """One out-of-fold risk per row and model, from the first repeat."""
        rows = np.concatenate([test for _, test in self.folds])[: len(self.y)]
        risks = {name: np.concatenate(parts)[: len(rows)] for name, parts in self.predictions.items()}
        return pd.DataFrame(risks, index=rows).sort_index()

    @property
    def measures(self) -> list[str]:
        """AUC, Brier score, calibration and, where it has a meaning, net benefit."""
        if self.threshold is None or self.sets is not None:
            return list(STANDARD_MEASURES)
        return [*STANDARD_MEASURES, "Net benefit"]

    def only(self, names: Sequence[str]) -> "OutOfFold":
        """These models alone.

        Parameters
        ----------
        names : list of str

        Returns
        -------
        OutOfFold
        """
        for name in set(names) - set(self.predictions):
            raise unknown_name("model", name, self.predictions)
        return replace(self, predictions={name: self.predictions[name] for name in names})

    def among(self, chosen: np.ndarray) -> "OutOfFold":
        """The same risks, judged on some of the people. If that leaves a fold short of a class, folds are pooled.

        Parameters
        ----------
        chosen : array of bool
            One for each row.

        Returns
        -------
        OutOfFold
        """
        if self.sets is not None:  # a set must keep a case and a control
            sets = group_codes(self.sets, len(chosen))
            chosen = (
                chosen & np.all([np.bincount(sets, chosen & (self.y == side)) > 0 for side in (0, 1)], axis=0)[sets]
            )
        place = np.cumsum(chosen) - 1
        part = replace(
            self,
            y=self.y[chosen],
            folds=[(place[train[chosen[train]]], place[test[chosen[test]]]) for train, test in self.folds],
            predictions={
                name: [risk[chosen[test]] for (_, test), risk in zip(self.folds, risks, strict=True)]
                for name, risks in self.predictions.items()
            },
            sets=None if self.sets is None else self.sets[chosen],
            groups=None if self.groups is None else self.groups[chosen],
            follow_up=self.follow_up.take(np.flatnonzero(chosen)) if self.follow_up else None,
        )
        known = ~part.follow_up.censored if part.follow_up else np.full(len(part.y), True)
        fewest = min(np.bincount(part.y[test[known[test]]], minlength=2).min() for _, test in part.folds)
        return part if fewest >= FEWEST_IN_A_FOLD else part.pooled()

    def pooled(self) -> "OutOfFold":
        """Each repeat's folds as one.

        Returns
        -------
        OutOfFold
        """
        rounds = self._rounds()
        tests = [np.concatenate([self.folds[number][1] for number in numbers]) for numbers in rounds]
        predictions = {
            name: [np.concatenate([risks[number] for number in numbers]) for numbers in rounds]
            for name, risks in self.predictions.items()
        }
        folds = [(test[:0], test) for test in tests]
        return replace(self, folds=folds, predictions=predictions, were_folds=self.is_cross_validated)

    def scored_by(self, *names: str) -> "OutOfFold":
        """These models, on the people to whom each of them gave a risk.

        Parameters
        ----------
        *names : str

        Returns
        -------
        OutOfFold
        """
        models = self.only(names)
        if not any(np.isnan(risk).any() for risks in models.predictions.values() for risk in risks):
            return models
        return models.among(models.risks.notna().all(axis=1).to_numpy())

    def scorer(self, rows: np.ndarray) -> Scorer:
        """What judges the risks of these rows.

        Parameters
        ----------
        rows : array of int

        Returns
        -------
        Scorer
        """
        weights = self.follow_up.weights[rows] if self.follow_up else None
        return Scorer(self.y[rows], None if self.sets is None else self.sets[rows], self.threshold, weights)

    def interval(self, name: str, measure: str) -> Interval:
        """One model's value of a measure, with its 95% interval and standard error.

        Parameters
        ----------
        name, measure : str
            As in `by_fold`.

        Returns
        -------
        Interval
        """
        scored = self.scored_by(name)
        return scored._interval(scored._estimates(name, measure), OVERLAP_OF_A_MODEL)

    def by_fold(self, name: str, measure: str) -> np.ndarray:
        """One model's value of a measure in each fold.

        Parameters
        ----------
        name, measure : str
            The model, and a measure as in `summary`.

        Returns
        -------
        ndarray
        """
        return np.array([each.value for each in self.scored_by(name)._fold_by_fold(name, measure)])

    def summary(self, measures: Sequence[str] = STANDARD_MEASURES) -> pd.DataFrame:
        """Each model's performance.

        Parameters
        ----------
        measures : list of str
            Any of "AUC", "Average precision", "Brier score", "Calibration slope", "Calibration intercept", "Accuracy",
            "Recall", "Weighted F1", "Observed over expected" and, at the `threshold`, "Net benefit", "Sensitivity",
            "Specificity", "Positive predictive value" and "Negative predictive value".

        Returns
        -------
        DataFrame
            Indexed by model and measure: the mean over folds, `ours`, and its 95% interval, `low` to `high`. The
            calibration slope is fitted to a whole round of folds, each with its own intercept.
        """
        lines = {}
        for name in self.predictions:
            for measure in measures:
                interval = self.interval(name, measure)[:3]
                is_share = measure not in (*CALIBRATION, "Net benefit")
                lines[name, measure] = np.clip(interval, 0, 1) if is_share else interval
        return _table(lines, Interval._fields[:3])

    def compare(self, reference: str, measure: str = "AUC", *, rivals: Sequence[str] | None = None) -> pd.DataFrame:
        """Each rival's difference from `reference`, and what it shows.

        Parameters
        ----------
        reference : str
            The model to beat.
        measure : str
            As in `summary`.
        rivals : list of str, optional
            By default, every other model. The p-values are corrected for their number, so name the one rival of a
            contrast that was chosen in advance.

        Returns
        -------
        DataFrame
            Indexed by rival and measure: `ours`, the rival's value less the reference's; its 95% interval, `low` to
            `high`; Holm's two-sided `p_value`; the `answer`, which is "better", "worse", "no useful gain" or "cannot
            tell"; the `standard_error`; and the gain that is `detectable` four times in five. A useful gain is 0.02, or
            2% of what no predictors score for the Brier score, or 2% of the prevalence for net benefit.
        """
        everyone = self.scored_by(reference)
        base = everyone._estimates(reference, measure)
        if rivals is None:
            rivals = [name for name in self.predictions if name not in (reference, BASE_RATE)]
        overlap = OVERLAP_OF_A_MODEL if reference == BASE_RATE else OVERLAP_OF_A_GAIN
        lines = {}
        for name in rivals:
            both = self.scored_by(reference, name)
            theirs = base if len(both.y) == len(everyone.y) else both._estimates(reference, measure)
            gains = [own.less(other) for own, other in zip(both._estimates(name, measure), theirs, strict=True)]
            lines[name, f"{measure} difference"] = both._interval(gains, overlap)
        table = _table(lines, Interval._fields)
        if (tested := table["p_value"].notna()).sum() > 1:
            table.loc[tested, "p_value"] = holm(table.loc[tested, "p_value"])
        answers = [self._answer(measure, Interval(*line)) for line in table.to_numpy()]
        table.insert(4, "answer", pd.Series(answers, table.index, dtype="str"))
        table["detectable"] = [detectable_gain(error, len(rivals)) for error in table["standard_error"]]
        return table

    def _answer(self, measure: str, gain: Interval) -> str:
        prevalence = self.prevalence
        if measure in CALIBRATION:  # neither more nor less of it is better
            return ""
        if measure == "Brier score":
            return answer(-gain.ours, -gain.low, gain.p_value, USEFUL_GAIN * prevalence * (1 - prevalence))
        useful = USEFUL_GAIN * prevalence if measure == "Net benefit" else USEFUL_GAIN
        return answer(gain.ours, gain.high, gain.p_value, useful)

    def _estimates(self, name: str, measure: str) -> list[Estimate]:
        if measure != "Calibration slope":
            return self._fold_by_fold(name, measure)
        estimates = []
        for numbers in self._rounds():
            scorers = [self.scorer(self.folds[number][1]) for number in numbers]
            estimates += shared_slope(scorers, [self.predictions[name][number] for number in numbers])
        return estimates

    def _fold_by_fold(self, name: str, measure: str) -> list[Estimate]:
        parts = zip(self.folds, self.predictions[name], strict=True)
        return [self.scorer(test).estimate(measure, risk) for (_, test), risk in parts]

    def _rounds(self) -> list[list[int]]:
        """The numbers of the folds in each repeat."""
        repeats = max(round(sum(len(test) for _, test in self.folds) / len(self.y)), 1)
        return [numbers.tolist() for numbers in np.array_split(np.arange(len(self.folds)), repeats)]

    def _interval(self, estimates: Sequence[Estimate], overlap: float) -> Interval:
        """The mean over folds. Its variance is that of one repeat, because every repeat has the same people."""
        units = group_codes(self.sets if self.groups is None else self.groups, len(self.y))
        tests = [test for _, test in self.folds]
        variances = []
        for numbers in self._rounds():
            centre = np.mean([estimates[number].value for number in numbers])
            influence = np.zeros(len(self.y))
            for number in numbers:  # a fold of a few large groups shows their influence mainly in its own value
                value, within = estimates[number]
                influence[tests[number]] = (within + (value - centre) / len(within)) / len(numbers)
            if self.follow_up:
                influence = self.follow_up.with_learned_weights(influence)
            variances.append(np.sum(np.bincount(units, influence) ** 2))

        count = units.max() + 1
        variance = np.mean(variances) * (1 - 1 / len(units)) / (1 - 1 / max(count, 2))
        freedom: float = max(min(group_count(units[self.y == side]) for side in (0, 1)) - 1, 1)
        if self.is_cross_validated:
            variance *= overlap
        elif count == len(units):  # DeLong's own case
            freedom = np.inf
        mean = round(float(np.mean([each.value for each in estimates])), 14)  # or a true 0 would print as 1e-17
        error = round(float(np.sqrt(variance)), 14)
        margin = stdtrit(freedom, 0.975) * error
        p_value = 2 * stdtr(freedom, -abs(mean) / error) if error else float(mean == 0)
        return Interval(mean, mean - margin, mean + margin, p_value, error)


def _table(lines: Mapping[tuple[str, str], Any], columns: Sequence[str]) -> pd.DataFrame:
    index = pd.MultiIndex.from_tuples(list(lines), names=["row", "measure"])
    return pd.DataFrame([tuple(line) for line in lines.values()], index=index, columns=list(columns), dtype=float)
