import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from fracturebook import metrics
from fracturebook.data import Cohort, FollowUp
from fracturebook.evaluation import BASE_RATE, cross_validate, held_out, prepared, validate
from fracturebook.models import CauseSpecificCox

MODELS = {"logistic": LogisticRegression(), "cox": prepared(CauseSpecificCox())}


def followed(size, seed):
    """A cohort of whom about 40% are lost, and each person's true risk by time 10."""
    generator = np.random.default_rng(seed)
    x = generator.normal(size=size)
    fracture = 0.03 * np.exp(0.7 * x)
    death = 0.03 * np.exp(0.4 * x)
    ends = generator.exponential(1 / np.array([np.full(size, 0.07), fracture, death]))
    follow_up = FollowUp(ends.min(axis=0).round(1), ends.argmin(axis=0), 10)
    truth = fracture / (fracture + death) * (1 - np.exp(-10 * (fracture + death)))
    return Cohort("Followed", pd.DataFrame({"x": x}), follow_up.y, follow_up=follow_up), truth


def test_risks_and_their_measures_are_those_of_a_cohort_that_lost_no_one():
    cohort, truth = followed(8000, 0)
    result = cross_validate(MODELS, cohort, n_splits=3, n_repeats=1, n_jobs=1)
    assert cohort.y.mean() < truth.mean() - 0.04
    assert result.risks.mean().to_numpy() == pytest.approx(truth.mean(), abs=0.01)
    assert result.threshold == pytest.approx(truth.mean(), abs=0.01)
    found = result.summary(result.measures)["ours"]["cox"]
    assert found["Brier score"] == pytest.approx(np.mean(truth * (1 - truth)), abs=0.006)
    assert found["Calibration intercept"] == pytest.approx(0, abs=0.05)
    benefit = (truth >= result.threshold) * (truth - result.threshold) / (1 - result.threshold)
    assert found["Net benefit"] == pytest.approx(benefit.mean(), abs=0.01)


def test_a_test_fold_does_not_reach_the_training_weights():
    cohort, _ = followed(500, 1)
    result = cross_validate({}, cohort, n_repeats=1, n_jobs=1)
    for (train, _), risk in zip(result.folds, result.predictions[BASE_RATE], strict=True):
        assert risk == pytest.approx(cohort.follow_up.take(train).risk)


def test_a_second_cohort_is_judged_as_the_horizon_measures_judge_it():
    second, _ = followed(600, 3)
    risks, failures = validate(MODELS, followed(400, 2)[0], second)
    found = held_out(second.y, risks, follow_up=second.follow_up).summary().loc["cox"]
    time = np.where(second.follow_up.time == 10, 10 + 1e-9 * (second.follow_up.status == 0), second.follow_up.time)
    expected = metrics.auc_at(time, second.follow_up.status, risks["cox"], 10)
    assert not failures
    assert found.loc["AUC"].tolist() == pytest.approx(list(expected), abs=5e-4)
