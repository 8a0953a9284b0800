"""Bone density alone: the paper's one result that needs none of our assumed effects."""

import pandas as pd
from sklearn.base import BaseEstimator

from fracturebook.cohort.loading import UserCohort
from fracturebook.data import Cohort
from fracturebook.evaluation import make_folds, repeat
from fracturebook.models.dichotomiser import YoudenCuts
from fracturebook.papers.matched_ann.cohorts import from_text
from fracturebook.papers.matched_ann.protocol import PARTS, predict_folds, score_folds
from fracturebook.papers.matched_ann.simulator import Fixed, simulate
from fracturebook.report import Exhibit, Table, over_repeats, scales

BY_SEX = {part: f"Bone density alone, {part}" for part in PARTS}
OVERALL = {part: f"{row}: overall T-scores" for part, row in BY_SEX.items()}


def one_cohort(
    seed: int, regression: BaseEstimator, fixed: Fixed, rows: int, folds: int
) -> dict[str, dict[str, float]]:
    """The mean and SD over folds of AUROC and HL, under each of the paper's two accounts of its T-scores."""
    table = {}
    for labels, pooled in [(BY_SEX, False), (OVERALL, True)]:
        cohort = simulate(seed, fixed, pooled=pooled)[0].sample(rows, seed)
        X = YoudenCuts().fit_transform(cohort.X[["T-score"]], cohort.y)
        splits = make_folds(cohort.y, cohort.groups, folds, random_state=seed)
        risks = predict_folds({"CLR": regression}, X, cohort, splits, seed)
        for part, values in score_folds(cohort.y, splits, risks, seed)[["AUROC", "HL"]].groupby("part"):
            table[labels[part]] = {**values.mean(), **values.std().add_suffix(" SD")}
    return table


def over_cohorts(
    regression: BaseEstimator, pairs: Cohort, fixed: Fixed, *, repeats: int, rows: int, folds: int, seed: int
) -> pd.DataFrame | None:
    """The estimates from `repeats` simulated cohorts, or None if the chapter is running on a user's file."""
    if isinstance(pairs, UserCohort):
        return None
    return over_repeats(repeat(one_cohort, repeats, seed, regression=regression, fixed=fixed, rows=rows, folds=folds))


def table_of(estimates: pd.DataFrame, pairs: Cohort) -> Table:
    """The AUROCs, beside the paper's."""
    caption = "Means and SDs over the folds, from the T-scores by sex unless marked “overall”."
    return Table(
        "Bone density alone",
        _only(estimates, ["AUROC", "AUROC SD"]),
        caption,
        from_text(pairs),
        published_as="Text",
        published_rows=_published_rows(),
        scales={"AUROC": scales.SHARE, "AUROC SD": scales.POSITIVE},
        pictured=["AUROC"],
    )


def discrimination(estimates: pd.DataFrame | None, pairs: Cohort) -> Exhibit:
    """The part that can test the paper."""
    if estimates is None:
        return "Bone density alone is about the paper's own pairs, so it is not run on your file."
    return table_of(estimates, pairs)


def calibration(estimates: pd.DataFrame | None, pairs: Cohort) -> list[Exhibit]:
    """The part that rests on our choices."""
    if estimates is None:
        return []
    table = Table(
        "The calibration of bone density alone",
        _only(estimates, ["HL", "HL SD"]),
        "These rest on our way of making probabilities and of splitting ties, which the paper does not describe.",
        pairs,
        published_as="Text",
        published_rows=_published_rows(),
        scales={"HL": scales.POSITIVE, "HL SD": scales.POSITIVE},
    )
    return [table]


def _only(estimates: pd.DataFrame, measures: list[str]) -> pd.DataFrame:
    return estimates[estimates.index.isin(measures, level="measure")]


def _published_rows() -> dict[str, str]:
    return {OVERALL[part]: BY_SEX[part] for part in PARTS}
