"""The book's fair protocol in this chapter: the models that it takes, and how its results are shown."""

from collections.abc import Sequence

import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.linear_model import LogisticRegression

from fracturebook.data import Cohort
from fracturebook.evaluation import BASE_RATE, OutOfFold, prepared
from fracturebook.papers.matched_ann.protocol import Models, is_conditional
from fracturebook.papers.shared import curves
from fracturebook.report import Exhibit, Table

MEASURES = ["AUC", "Brier score", "Calibration slope"]


def suited_to(cohort: Cohort, models: Models) -> dict[str, BaseEstimator]:
    """The models as they are or, for people who are not matched, with ordinary regression in place of conditional."""
    if cohort.sets is not None:
        return dict(models)
    ordinary = prepared(LogisticRegression(C=1000, max_iter=1000))  # a trace of penalty, as the lesson's CLR has
    return {name: ordinary if is_conditional(model) else model for name, model in models.items()}


def main_contrast(result: OutOfFold, measure: str = "AUC") -> pd.Series:
    """The ANN less CLR. The paper chose this contrast, so other models do not change its answer."""
    return result.compare("CLR", measure, rivals=["ANN"]).iloc[0]


def on_pairs(pairs: Cohort, result: OutOfFold) -> list[Exhibit]:
    """The lesson's own cohort, with the cuts and the screen inside the folds."""
    caption = "Our first cohort under the book's fair protocol. The difference is from CLR."
    if pairs.sets is None:
        caption += " These people are not matched, so AUC is the usual one, and CLR is ordinary logistic regression."
    return _shown("Nested, within pairs", "Nested curves", caption, pairs, result)


def on_real_people(cohorts: Sequence[Cohort], results: Sequence[OutOfFold]) -> list[Exhibit]:
    """Each real cohort's size, measures and curves."""
    caption = "AUC is how often a case outranks their own matched control; the difference is from CLR."
    exhibits: list[Exhibit] = []
    for cohort, result in zip(cohorts, results, strict=True):
        exhibits.append(cohort.describe())
        exhibits += _shown(cohort.name, f"{cohort.name}: curves", caption, cohort, result)
    return exhibits


def _shown(table: str, picture: str, caption: str, cohort: Cohort, result: OutOfFold) -> list[Exhibit]:
    parts = [result.summary(MEASURES), result.compare("CLR", rivals=["ANN"])]
    if added := [name for name in result.predictions if name not in (BASE_RATE, "CLR", "ANN")]:
        parts.append(result.compare("CLR", rivals=added))
    return [
        Table(table, pd.concat(parts), caption, cohort),
        curves(picture, cohort, result.risks.drop(columns=BASE_RATE)),
    ]
