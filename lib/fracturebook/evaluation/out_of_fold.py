"""Out-of-fold risks, and the measures and comparisons that follow from them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats
from sklearn.base import BaseEstimator
from sklearn.metrics import average_precision_score, f1_score
from statsmodels.stats.multitest import multipletests

from fracturebook import metrics
from fracturebook.errors import unknown_name
from fracturebook.evaluation.prediction import BASE_RATE, Predictor
from fracturebook.metrics.checks import events, group_codes
from fracturebook.models.folds import Split, make_folds

USUAL = ("AUC", "Brier score", "Calibration slope", "Calibration intercept")
MEASURES: dict[str, Callable[[np.ndarray, np.ndarray], float]] = {
    "AUC": metrics.auc,
    "Average precision": average_precision_score,
    "Brier score": metrics.brier_score,
    "Calibration slope": lambda y, risk: metrics.calibration_line(y, risk).slope,
    "Calibration intercept": lambda y, risk: metrics.calibration_line(y, risk).intercept,
    # These three call a risk above 0.5 a yes.
    "Accuracy": lambda y, risk: np.mean((risk > 0.5) == y),
    "Recall": lambda y, risk: np.mean(risk[y == 1] > 0.5),
    "Weighted F1": lambda y, risk: f1_score(y, risk > 0.5, average="weighted"),
}
UNBOUNDED = ("Calibration slope", "Calibration intercept", "Net benefit")


@dataclass(frozen=True)
class OutOfFold:
    """Each model's risks for the test rows of each fold. With matched `sets`, they are probabilities within a set."""

    y: np.ndarray
    folds: list[Split]
    predictions: dict[str, list[np.ndarray]]
    threshold: float  # of risk, for net benefit
    sets: np.ndarray | None = None
    failures: dict[str, str] = field(default_factory=dict)

    @property
    def risks(self) -> pd.DataFrame:
        """One out-of-fold risk per row and model, from the first repeat."""
        rows = np.concatenate([test for _, test in self.folds])[: len(self.y)]
        risks = {name: np.concatenate(parts)[: len(rows)] for name, parts in self.predictions.items()}
        return pd.DataFrame(risks, index=rows).sort_index()

    def by_fold(self, name: str, measure: str) -> np.ndarray:
        """One model's value of a measure in each fold."""
        if name not in self.predictions:
            raise unknown_name("model", name, self.predictions)
        measures = MEASURES.copy()
        if self.sets is None:
            measures["Net benefit"] = lambda y, risk: metrics.net_benefit(y, risk, self.threshold).model[0]
        if measure not in measures:
            raise unknown_name("measure", measure, measures)
        folds = zip(self.folds, self.predictions[name], strict=True)
        if self.sets is not None and measure == "AUC":  # people are compared only with their own set
            return np.array([metrics.concordance(self.y[test], risk, self.sets[test]) for (_, test), risk in folds])
        return np.array([measures[measure](self.y[test], risk) for (_, test), risk in folds])

    def summary(self, measures: Sequence[str] = USUAL) -> pd.DataFrame:
        """The mean over folds (`ours`) with its corrected 95% interval, indexed by model and measure."""
        lines = {}
        for name in self.predictions:
            for measure in measures:
                interval = self._interval(self.by_fold(name, measure))[:3]
                lines[name, measure] = interval if measure in UNBOUNDED else np.clip(interval, 0, 1)
        return estimates_table(lines, ["ours", "low", "high"])

    def compare(self, reference: str, measure: str = "AUC") -> pd.DataFrame:
        """Each model's gain on `reference`, fold by fold, with Holm-adjusted two-sided p-values."""
        base = self.by_fold(reference, measure)
        lines = {
            (name, f"{measure} difference"): self._interval(self.by_fold(name, measure) - base)
            for name in self.predictions
            if name not in (reference, BASE_RATE)
        }
        return comparisons_table(lines)

    def _interval(self, values: np.ndarray) -> tuple[float, float, float, float]:
        """Mean, limits and p-value. Nadeau and Bengio widen the variance, because folds share training rows."""
        overlap = sum(len(test) for _, test in self.folds) / sum(len(train) for train, _ in self.folds)
        mean, error = values.mean(), values.std(ddof=1) * np.sqrt(1 / len(values) + overlap)
        margin = stats.t.ppf(0.975, len(values) - 1) * error
        p_value = 2 * stats.t.sf(abs(mean) / error, len(values) - 1) if error else float(mean == 0)
        return mean, mean - margin, mean + margin, p_value


def estimates_table(lines: Mapping[tuple[str, str], Any], columns: list[str]) -> pd.DataFrame:
    index = pd.MultiIndex.from_tuples(list(lines), names=["row", "measure"])
    return pd.DataFrame(list(lines.values()), index=index, columns=columns, dtype=float)


def comparisons_table(lines: Mapping[tuple[str, str], Any]) -> pd.DataFrame:
    """As `estimates_table`, with a last column of p-values. Those that are given get Holm's correction."""
    table = estimates_table(lines, ["ours", "low", "high", "p_value"])
    if (tested := table["p_value"].notna()).any():
        table.loc[tested, "p_value"] = multipletests(table.loc[tested, "p_value"], method="holm")[1]
    return table


def cross_validate(
    models: Mapping[str, BaseEstimator],
    X: Any,
    y: ArrayLike,
    groups: ArrayLike | None = None,
    *,
    sets: ArrayLike | None = None,
    n_splits: int = 5,
    n_repeats: int = 1,
    seed: int = 0,
    threshold: float | None = None,
    n_jobs: int = -1,
    keep_going: bool = False,
    progress: Callable[[str], Any] | None = None,
) -> OutOfFold:
    """Fit every model, and one with no predictors, on the same stratified folds.

    Rows that share a label in `groups` stay together, in inner splits too. A model with no `predict_proba` gets a
    sigmoid fitted inside the fold. Net benefit is taken at `threshold`, by default the prevalence. With
    matched `sets`, which must each lie within one group, AUC is concordance within sets and risks are within-set
    probabilities. With `keep_going`, a model that fails is listed in `failures`, and the others go on.
    """
    outcome = events(y).astype(int)
    if len(X) != len(outcome):
        raise ValueError(f"X has {len(X)} rows and y has {len(outcome)}. Give one outcome a row.")
    codes = group_codes(sets if groups is None else groups, len(outcome))
    matched = None if sets is None else _checked_sets(group_codes(sets, len(outcome)), codes, outcome)
    folds = make_folds(outcome, codes, n_splits, n_repeats, seed)
    predictor = Predictor(X, outcome, codes, matched, folds, seed)
    predictions, failures = predictor.predict_all(models, n_jobs, keep_going, progress)
    return OutOfFold(outcome, folds, predictions, outcome.mean() if threshold is None else threshold, matched, failures)


def _checked_sets(sets: np.ndarray, groups: np.ndarray, y: np.ndarray) -> np.ndarray:
    if len(np.unique(sets * (groups.max() + 1) + groups)) > sets.max() + 1:
        raise ValueError("A matched set spans two groups and could be divided. Join those groups.")
    share = np.bincount(sets, y) / np.bincount(sets)
    if ((share == 0) | (share == 1)).any():
        raise ValueError("Some sets have no case or no control, so they carry no information. Leave them out.")
    return sets
