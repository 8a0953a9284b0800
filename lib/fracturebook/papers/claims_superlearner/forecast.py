"""The paper's methods as forecasts: the risk of a fracture by a horizon, in a cohort with follow-up."""

from collections.abc import Iterator, Mapping

import pandas as pd
from sklearn.base import BaseEstimator

from fracturebook.data import Cohort
from fracturebook.data.cohort import escape_markdown
from fracturebook.errors import RunError
from fracturebook.evaluation import cross_validate, prepared
from fracturebook.models import CauseSpecificCox, StepwiseLogisticRegression, SuperLearner
from fracturebook.papers.claims_superlearner import real_people
from fracturebook.papers.claims_superlearner.paper import FORWARD, LOGISTIC, SUPER_LEARNER
from fracturebook.papers.claims_superlearner.real_people import WITH_DENSITY, Contest
from fracturebook.papers.shared import curves, over_time
from fracturebook.report import Exhibit, Table

COX = "Cox"
REGRESSIONS = [WITH_DENSITY, LOGISTIC, COX]


def contest(
    cohort: Cohort, ensemble: SuperLearner, learners: Mapping[str, BaseEstimator], folds: int, repeats: int, seed: int
) -> Contest:
    """Cross-validate our regressions and, with thinning, a copy of `ensemble`, its candidates and `learners`.

    A learner that cannot take the weights for censoring is left out, and named in the result's `failures`.
    """
    blend = real_people.adapted(ensemble, cohort, folds)
    plain = StepwiseLogisticRegression("none")
    regressions = {
        WITH_DENSITY: real_people.with_density(plain, cohort),
        LOGISTIC: prepared(plain),
        COX: prepared(CauseSpecificCox()),
    }
    others = {name: model for name, model in learners.items() if name not in regressions}
    models = regressions | real_people.thinned({**dict(blend.estimators), SUPER_LEARNER: blend, **others}, seed)
    result = cross_validate(models, cohort, n_repeats=repeats, seed=seed, keep_going=True)
    for name, cause in result.failures.items():
        if name not in others:
            raise RunError(f"{name} failed on {cohort.name}. {cause}")
    return Contest(cohort, result)


def main_table(run: Contest, rivals: list[str]) -> Iterator[Exhibit]:
    """The AUCs of the main models and of `rivals`, the main contrast, and any model that could not run."""
    cohort, result = run
    shown = [
        name for name in dict.fromkeys([*REGRESSIONS, FORWARD, SUPER_LEARNER, *rivals]) if name in result.predictions
    ]
    caption = f"{cohort.y.sum()} fractures in {len(cohort.y):,} people. Cross-validated, with 95% intervals."
    yield Table("A real forecast", result.summary(["AUC"]).loc[shown], caption, cohort)
    yield (
        f"The main contrast is again the super learner's AUC less Forward's: {_gain(run.gains())}. Against Cox it is "
        f"{_gain(result.compare(COX, rivals=[SUPER_LEARNER]))}, and against age, sex and bone density "
        f"{_gain(result.compare(WITH_DENSITY, rivals=[SUPER_LEARNER]))}."
    )
    for name, cause in result.failures.items():
        yield escape_markdown(f"{name} is left out here. {cause}")


def details(run: Contest) -> Iterator[Exhibit]:
    cohort, result = run
    yield cohort.describe()
    yield from over_time(cohort)
    caption = "Gaps are filled within each fold. All but our three regressions are undersampled and corrected."
    yield Table(cohort.name, result.summary(result.measures), caption, cohort)
    yield Table(f"{run.study}: the main contrast", run.gains(), "The super learner's AUC less Forward's.", cohort)
    for name in REGRESSIONS:
        caption = "Each AUC less that of this rival of ours. The p-values are corrected for the number of models."
        yield Table(f"{run.study}: against “{name}”", result.compare(name), caption, cohort, folded=True)
    yield curves(f"{cohort.name}: curves", cohort, result.risks[[WITH_DENSITY, COX, FORWARD, SUPER_LEARNER]])


def _gain(comparison: pd.DataFrame) -> str:
    gain = comparison.iloc[0]
    return f"{gain['ours']:+z.3f} ({gain['low']:+z.3f} to {gain['high']:+z.3f}; *{gain['answer']}*)"
