"""The paper's methods on public cohorts, under the fair protocol."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import pandas as pd
from sklearn.base import BaseEstimator, clone

from fracturebook.data import Cohort
from fracturebook.evaluation import BASE_RATE, OutOfFold, cross_validate, prepared
from fracturebook.models import OneSidedUndersampler, SuperLearner, UndersampledClassifier
from fracturebook.papers.claims_superlearner.paper import LOGISTIC, SUPER_LEARNER, XGBOOST
from fracturebook.papers.claims_superlearner.protocol import age_and_sex
from fracturebook.papers.shared import curves
from fracturebook.report import Exhibit, Table


class Contest(NamedTuple):
    cohort: Cohort
    result: OutOfFold

    def gain(self) -> pd.Series:
        """The super learner's AUC less logistic regression's. Its p-value allows for the paper's rivals alone."""
        return self.result.compare(LOGISTIC, rivals=[SUPER_LEARNER, XGBOOST]).loc[SUPER_LEARNER, "AUC difference"]


def contest(
    cohort: Cohort, ensemble: SuperLearner, learners: Mapping[str, BaseEstimator], folds: int, repeats: int, seed: int
) -> Contest:
    """Cross-validate `learners`, and a copy of `ensemble` with `folds` inner folds, each thinned and corrected."""
    rivals = {LOGISTIC: learners[LOGISTIC], SUPER_LEARNER: adapted(ensemble, cohort, folds), **learners}
    sampler = OneSidedUndersampler(random_state=seed)
    models = {name: prepared(UndersampledClassifier(rival, sampler)) for name, rival in rivals.items()}
    return Contest(cohort, cross_validate(models, cohort, n_repeats=repeats, seed=seed))


def adapted(ensemble: SuperLearner, cohort: Cohort, folds: int) -> SuperLearner:
    """An unfitted copy whose interactions are with this cohort's age and sex."""
    columns = age_and_sex(prepared().fit(cohort.X).get_feature_names_out())
    copy = clone(ensemble).set_params(cv=folds, n_jobs=None)  # the outer folds already fill the cores
    for _, candidate in copy.estimators:
        if candidate.get_params().get("interact_with") is not None:
            candidate.set_params(interact_with=columns)
    return copy


def exhibits(contests: Sequence[Contest]) -> Iterator[Exhibit]:
    if not contests:
        yield "No public cohort is at hand, so there is nothing to show here."
    for cohort, result in contests:
        yield Table(cohort.name, result.summary(result.measures), "Every model is undersampled and corrected.", cohort)
        yield Table(
            f"{cohort.name}: differences", result.compare(LOGISTIC), "AUC less that of logistic regression.", cohort
        )
        yield curves(f"{cohort.name}: curves", cohort, result.risks.drop(columns=BASE_RATE))
