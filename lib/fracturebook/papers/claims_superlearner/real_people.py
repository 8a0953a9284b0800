"""The paper's methods on public cohorts, under the fair protocol."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone

from fracturebook.data import Cohort, nhanes
from fracturebook.evaluation import OutOfFold, cross_validate, pool, prepared
from fracturebook.models import OneSidedUndersampler, StepwiseLogisticRegression, SuperLearner, UndersampledClassifier
from fracturebook.papers.claims_superlearner import bounds
from fracturebook.papers.claims_superlearner.paper import FORWARD, LOGISTIC, SUPER_LEARNER, XGBOOST
from fracturebook.papers.claims_superlearner.protocol import age_and_sex
from fracturebook.papers.claims_superlearner.undersampling import BASELINE, age_and_sex_only, restricted
from fracturebook.papers.shared import curves
from fracturebook.report import Exhibit, Source, Table, scales

GAINS = "The super learner's gain"
DENSITY = "Femoral neck BMD"
WITH_DENSITY = "Age, sex and bone density"


class Contest(NamedTuple):
    cohort: Cohort
    result: OutOfFold

    @property
    def study(self) -> str:
        return self.cohort.name.partition(",")[0]

    def gains(self, rivals: Sequence[str] = (SUPER_LEARNER,)) -> pd.DataFrame:
        """Each rival's AUC less that of forward selection. By default the main contrast alone."""
        return self.result.compare(FORWARD, rivals=rivals)


def contest(
    cohort: Cohort, ensemble: SuperLearner, learners: Mapping[str, BaseEstimator], folds: int, repeats: int, seed: int
) -> Contest:
    """Cross-validate a copy of `ensemble` with `folds` inner folds, its candidates, `learners` and the baseline."""
    blend = adapted(ensemble, cohort, folds)
    models = thinned({**dict(blend.estimators), SUPER_LEARNER: blend, **learners}, seed)
    baseline = age_and_sex_only(StepwiseLogisticRegression("none"), cohort)
    return Contest(cohort, cross_validate(baseline | models, cohort, n_repeats=repeats, seed=seed))


def again(cohorts: Sequence[Cohort], ensemble: SuperLearner, folds: int, repeats: int, seed: int) -> list[Contest]:
    """The main contrast alone, for another seed."""
    contests = []
    for cohort in cohorts:
        blend = adapted(ensemble, cohort, folds).set_params(random_state=seed)
        models = thinned({FORWARD: dict(blend.estimators)[FORWARD], SUPER_LEARNER: blend}, seed)
        contests.append(Contest(cohort, cross_validate(models, cohort, n_repeats=repeats, seed=seed)))
    return contests


def adapted(ensemble: SuperLearner, cohort: Cohort, folds: int) -> SuperLearner:
    """An unfitted copy whose interactions are with this cohort's age and sex."""
    columns = age_and_sex(prepared().fit(cohort.X).get_feature_names_out())
    copy = clone(ensemble).set_params(cv=folds, n_jobs=None)  # the outer folds already fill the cores
    for _, candidate in copy.estimators:
        if candidate.get_params().get("interact_with") is not None:
            candidate.set_params(interact_with=columns)
    return copy


def pooled(contests: Sequence[Contest], rivals: Sequence[str] = (SUPER_LEARNER,)) -> pd.DataFrame:
    return pool({contest.study: contest.gains(rivals) for contest in contests})


def source(contests: Sequence[Contest]) -> Source:
    return Source("other-cohort", " and ".join(contest.study for contest in contests))


def scanned() -> Cohort:
    """Those in NHANES with a hip scan. Many cases have none, so filling the gaps would sell bone density short."""
    everyone = nhanes.hip_fractures(DENSITY)
    return replace(everyone.take(np.flatnonzero(everyone.X[DENSITY].notna())), name="NHANES, with a hip scan")


def with_density(model: BaseEstimator, cohort: Cohort) -> BaseEstimator:
    """`model` on age, sex and bone density alone."""
    columns = list(cohort.X.columns)
    return restricted(model, [*age_and_sex(columns), columns.index(DENSITY)])


def against_density(cohort: Cohort, repeats: int, seed: int) -> Table:
    """The clinician's baseline with bone density, beside forward selection on everything else."""
    columns = cohort.X.columns
    density = columns.get_indexer(pd.Index([DENSITY]))[0]
    plain = StepwiseLogisticRegression("none")
    forward = UndersampledClassifier(StepwiseLogisticRegression("forward"), OneSidedUndersampler(random_state=seed))
    models = {
        **age_and_sex_only(plain, cohort),
        "Forward, without density": restricted(forward, [place for place in range(len(columns)) if place != density]),
        WITH_DENSITY: with_density(plain, cohort),
    }
    areas = cross_validate(models, cohort, n_repeats=repeats, seed=seed).summary(["AUC"]).loc[list(models)]
    caption = f"Insurers lack scans, as the authors note. Here are {cohort.y.sum()} fractures, each before its scan."
    return Table("With bone density", areas, caption, cohort)


def main_tables(contests: Sequence[Contest], rivals: Sequence[str]) -> list[Exhibit]:
    """The AUCs of the main models and of `rivals`, and the main contrast."""
    if not contests:
        return ["No public cohort is at hand, so there is nothing to show here."]
    shown = [BASELINE, FORWARD, SUPER_LEARNER, *rivals]
    columns = {f"AUC in {contest.study}": contest.result.summary(["AUC"]).loc[shown] for contest in contests}
    areas = pd.concat([area.rename(index={"AUC": column}) for column, area in columns.items()])
    shares: dict[Any, scales.Scale] = dict.fromkeys(columns, scales.SHARE)
    lines = {contest.study: contest.gains() for contest in contests} | {"Pooled": pooled(contests)}
    gains = pd.concat([gain.rename(index={SUPER_LEARNER: name}) for name, gain in lines.items()])
    on = source(contests)
    return [
        Table("Real people", areas, "Cross-validated, with 95% intervals.", on, scales=shares),
        Table(GAINS, gains.drop(columns="p_value"), "Its AUC less Forward's: our one main contrast.", on),
    ]


def details(contests: Sequence[Contest]) -> Iterator[Exhibit]:
    for cohort, result in contests:
        caption = "Every model but the two baselines is undersampled and corrected."
        yield cohort.describe()
        yield Table(cohort.name, result.summary(result.measures), caption, cohort)
        caption = "AUC less that of logistic regression on every predictor, a rival of ours."
        yield Table(f"{cohort.name}: differences", result.compare(LOGISTIC), caption, cohort)
        yield bounds.correlation_table(cohort, result.risks)
        yield curves(f"{cohort.name}: curves", cohort, result.risks[[BASELINE, FORWARD, SUPER_LEARNER, XGBOOST]])


def thinned(models: Mapping[str, BaseEstimator], seed: int) -> dict[str, BaseEstimator]:
    sampler = OneSidedUndersampler(random_state=seed)
    return {name: prepared(UndersampledClassifier(model, sampler)) for name, model in models.items()}
