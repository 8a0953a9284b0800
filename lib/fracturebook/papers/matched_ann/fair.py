"""The book's fair protocol in this chapter: the models that it takes, and how its results are shown."""

from collections.abc import Iterable, Mapping

import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.linear_model import LogisticRegression

from fracturebook.data import Cohort
from fracturebook.evaluation import BASE_RATE, OutOfFold, cross_validate, prepared
from fracturebook.papers.matched_ann.protocol import Models, is_conditional
from fracturebook.papers.shared import curves
from fracturebook.report import Exhibit, Picture, Table

MEASURES = ["AUC", "Brier score", "Calibration slope"]
NESTED = "Nested, within pairs"
WITHIN_SETS = "AUC is how often a case outranks their own matched control; the difference is from CLR."


def suited_to(cohort: Cohort, models: Models) -> dict[str, BaseEstimator]:
    """The models as they are or, for people who are not matched, with ordinary regression in place of conditional."""
    if cohort.sets is not None:
        return dict(models)
    ordinary = prepared(LogisticRegression(C=1000, max_iter=1000))  # a trace of penalty, as the lesson's CLR has
    return {name: ordinary if is_conditional(model) else model for name, model in models.items()}


def main_contrast(result: OutOfFold, measure: str = "AUC") -> pd.Series:
    """The ANN less CLR. The paper chose this contrast, so other models do not change its answer."""
    return result.compare("CLR", measure, rivals=["ANN"]).iloc[0]


def on_pairs(pairs: Cohort, result: OutOfFold) -> Table:
    """The lesson's own cohort, with the cuts and the screen inside the folds."""
    caption = "The difference is from CLR. A lower Brier score is better, and the ideal slope is 1."
    if pairs.sets is None:
        caption += " These people are not matched, so AUC is the usual one, and CLR is ordinary logistic regression."
    return _table(NESTED, caption, pairs, result)


def nested_curves(pairs: Cohort, result: OutOfFold) -> Picture:
    return curves("Nested curves", pairs, result.risks.drop(columns=BASE_RATE))


def in_full(cohorts: Mapping[str, Cohort], results: Mapping[str, OutOfFold]) -> list[Exhibit]:
    """Each real cohort's notes, and every model's measures and curves with the paper's cuts and screen."""
    exhibits: list[Exhibit] = []
    for name, cohort in cohorts.items():
        exhibits.append(cohort.describe())
        exhibits += _shown(f"{name}, cut and screened", f"{name}: curves", WITHIN_SETS, cohort, results[name])
    return exhibits


def uncut(models: Models, cohorts: Iterable[Cohort], repeats: int, seed: int) -> list[Exhibit]:
    """A setting of ours: every variable as it was measured, with gaps filled by the median."""
    pipelines = {name: prepared(model) for name, model in models.items()}
    exhibits: list[Exhibit] = []
    for cohort in cohorts:
        result = cross_validate(pipelines, cohort, n_repeats=repeats, seed=seed)
        caption = " ".join([WITHIN_SETS, *cohort.notes])
        exhibits += _shown(cohort.name, f"{cohort.name}: curves", caption, cohort, result)
    return exhibits


def _shown(table: str, picture: str, caption: str, cohort: Cohort, result: OutOfFold) -> list[Exhibit]:
    return [_table(table, caption, cohort, result), curves(picture, cohort, result.risks.drop(columns=BASE_RATE))]


def _table(name: str, caption: str, cohort: Cohort, result: OutOfFold) -> Table:
    parts = [result.summary(MEASURES), result.compare("CLR", rivals=["ANN"])]
    if added := [model for model in result.predictions if model not in (BASE_RATE, "CLR", "ANN")]:
        parts.append(result.compare("CLR", rivals=added))
    return Table(name, pd.concat(parts), caption, cohort)
