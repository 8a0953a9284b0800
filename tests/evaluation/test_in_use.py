"""Thresholds, subgroups, smooth calibration and reliance."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression
from statsmodels.stats.proportion import proportion_confint

from fracturebook.data import Cohort
from fracturebook.evaluation import cross_validate, held_out
from fracturebook.evaluation.cluster import cluster
from fracturebook.evaluation.reliance import reliance
from fracturebook.evaluation.smoothing import calibration_curve
from fracturebook.evaluation.thresholds import IN_A_THOUSAND, OF_THE_MODEL, OF_THE_POPULATION, at_threshold
from fracturebook.metrics import auc, auc_interval


@pytest.fixture
def cohort():
    generator = np.random.default_rng(0)
    X = pd.DataFrame(generator.normal(size=(900, 3)), columns=["noise", "strong", "weak"])
    return Cohort("", X, generator.binomial(1, expit(1.5 * X["strong"] + 0.6 * X["weak"] - 1)))


def test_a_threshold_worked_by_hand():
    y = np.repeat([1, 1, 0, 0], [30, 10, 40, 120])
    risks = pd.DataFrame({"model": np.repeat([0.2, 0.1, 0.6, 0.1], [30, 10, 40, 120]), "timid": 0.1})
    found = at_threshold(held_out(y, risks, 0.2), OF_THE_MODEL + OF_THE_POPULATION + IN_A_THOUSAND)
    expected = [3 / 4, 3 / 4, 3 / 7, 12 / 13, (30 - 40 / 4) / 200, 0.35, 0.15, 0.2, 0.05, 0.6]
    assert found["ours"]["model"].tolist() == pytest.approx(expected)
    assert found.loc["model", "Sensitivity"][1:].tolist() == pytest.approx(
        proportion_confint(30, 40, method="wilson"), abs=0.004
    )
    assert found.loc["timid", "Sensitivity"].tolist() == pytest.approx([0, *proportion_confint(0, 40, method="wilson")])
    assert found.loc["timid", "Positive predictive value"].isna().all()


def test_observed_over_expected_has_the_spread_that_it_claims():
    generator = np.random.default_rng(1)
    found = []
    for _ in range(300):
        risk = generator.uniform(0, 0.4, 400)
        found.append(
            held_out(generator.binomial(1, 1.5 * risk), pd.DataFrame({"a": risk})).interval(
                "a", "Observed over expected"
            )
        )
    found = pd.DataFrame(found)
    assert found["ours"].mean() == pytest.approx(1.5, abs=0.02)
    assert found["standard_error"].mean() == pytest.approx(found["ours"].std(), rel=0.1)


def test_a_smooth_curve_finds_overconfidence():
    generator = np.random.default_rng(2)
    odds = generator.normal(-1, 2, 20_000)
    curve = calibration_curve(held_out(generator.binomial(1, expit(odds / 2)), pd.DataFrame({"a": expit(odds)})), "a")
    truth = expit(logit(curve.index.to_numpy()) / 2)
    assert curve["ours"].to_numpy() == pytest.approx(truth, abs=0.025)
    assert ((curve["low"] < truth) & (truth < curve["high"])).mean() > 0.8
    assert (curve["high"] - curve["low"]).max() < 0.07


def test_a_subgroup_is_judged_on_its_own_people(cohort):
    risks = expit(cohort.X[["strong"]])
    rows = (cohort.X["noise"] > 0).to_numpy()
    found = held_out(cohort.y, risks).among(rows).summary(["AUC"]).iloc[0].tolist()
    assert found == pytest.approx(list(auc_interval(cohort.y[rows], risks["strong"][rows])), abs=1e-4)

    result = cross_validate({"model": LogisticRegression()}, cohort, n_repeats=1, n_jobs=1)
    few = np.arange(900) < 40
    small = result.among(few)
    assert small.is_cross_validated
    assert small.by_fold("model", "AUC").item() == pytest.approx(auc(cohort.y[few], result.risks["model"][few]))


def test_a_score_with_gaps_is_compared_on_the_people_who_have_it(cohort):
    result = held_out(cohort.y, expit(cohort.X))
    score = np.where(np.arange(900) < 600, result.predictions["weak"][0], np.nan)
    gain = replace(result, predictions=result.predictions | {"weak": [score]}).compare("strong", rivals=["weak"])
    assert gain["ours"].item() == pytest.approx(
        auc(cohort.y[:600], score[:600]) - auc(cohort.y[:600], cohort.X["strong"][:600])
    )


def test_a_model_leans_on_what_matters(cohort):
    result = cross_validate({"model": LogisticRegression()}, cohort, n_jobs=1)
    losses = reliance(LogisticRegression(), cohort, result).droplevel("measure")
    assert list(losses.index) == ["strong", "weak", "noise"]
    assert losses.loc["weak", "low"] > 0 > losses.loc["noise", "low"]


@pytest.mark.parametrize("matched", [False, True])
def test_shuffling_many_predictors_at_once_gives_the_losses_of_each_alone(matched):
    generator = np.random.default_rng(0)
    y = np.tile([0, 1], 1000)
    X = pd.DataFrame(generator.normal(size=(2000, 14)) + 0.3 * y[:, None]).add_prefix("x")  # more than one batch
    sets = np.arange(2000) // 2 if matched else None
    result = cross_validate({"model": LogisticRegression()}, X, y, sets=sets, n_repeats=1, n_jobs=1)
    with cluster("", workers=False):
        losses = reliance(LogisticRegression(), Cohort("", X, y, sets=sets), result)

    by_hand = []
    for number, (train, test) in enumerate(result.folds):
        model = LogisticRegression().fit(X.iloc[train], y[train])
        people = X.iloc[test]
        order = np.random.default_rng([0, number]).permutation(len(test))
        versions = [people, *(people.assign(**{name: people[name].to_numpy()[order]}) for name in X)]
        aucs = np.array([result.scorer(test).estimate("AUC", model.decision_function(each)).value for each in versions])
        by_hand.append(aucs[0] - aucs[1:])
    assert losses.droplevel("measure").loc[X.columns, "ours"].to_numpy() == pytest.approx(np.mean(by_hand, axis=0))
