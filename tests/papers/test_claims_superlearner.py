import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.naive_bayes import GaussianNB

from fracturebook.data import Cohort
from fracturebook.evaluation import held_out, make_folds
from fracturebook.models import StepwiseLogisticRegression, SuperLearner
from fracturebook.papers.claims_superlearner import (
    arithmetic,
    calibration,
    coefficients,
    exercises,
    performance,
    protocol,
    real_people,
    worlds,
)


@pytest.fixture(scope="module")
def cohort():
    generator = np.random.default_rng(0)
    X = pd.DataFrame({"weight": generator.normal(size=1500), "age": generator.normal(size=1500)})
    return Cohort("A clinic", X, (X["age"] + generator.logistic(size=1500) > 2.5).to_numpy(dtype=int))


@pytest.fixture(scope="module")
def parts(cohort):
    return protocol.split_and_thin(cohort, 0)


def blend():
    candidates = [("Forward", StepwiseLogisticRegression()), ("Products", StepwiseLogisticRegression("forward", [0]))]
    return SuperLearner(candidates, cv=2)


def test_thinning_keeps_every_training_fracture_and_no_validation_row(cohort, parts):
    assert parts.thinned.y.sum() + parts.validation.y.sum() == cohort.y.sum()
    assert parts.thinned.y.mean() == pytest.approx(0.3, abs=0.002)
    assert parts.X_thinned.index.intersection(parts.X_validation.index).empty


def test_a_search_gets_new_folds_on_a_new_cohort_and_its_risks_are_corrected(parts):
    stale = [(np.array([10_000]), np.array([10_001]))]
    search = GridSearchCV(GaussianNB(), {"var_smoothing": [1e-9]}, cv=stale)
    risks = protocol.validation_risks(parts, blend(), {"Mine": search}, 0)
    assert list(risks) == ["Forward", "Products", "Super learner", "Mine"]
    assert risks.mean().to_numpy() == pytest.approx(parts.prevalence, abs=0.03)


def test_a_rivals_training_risks_are_out_of_fold(parts):
    X = parts.X_thinned
    y = parts.thinned.y
    folds = make_folds(y, None, 3)
    fitted = {"Super learner": blend().fit(X, y), "Mine": GaussianNB().fit(X, y)}
    risks = performance.training_risks(fitted, X, parts.thinned, folds, 0)
    expected = cross_val_predict(GaussianNB(), X, y, cv=folds, method="predict_proba")[:, 1]
    assert risks["Mine"].to_numpy() == pytest.approx(expected)


def test_interactions_follow_age_to_its_place_in_another_cohort(cohort):
    ensemble = blend()
    copy = real_people.adapted(ensemble, cohort, 4)
    assert [model.interact_with for _, model in copy.estimators] == [None, [1]]
    assert copy.cv == 4
    assert ensemble.estimators[1][1].interact_with == [0]


def test_an_added_model_leaves_the_claims_p_value_alone(cohort):
    generator = np.random.default_rng(1)
    risks = pd.DataFrame(generator.random((1500, 3)), columns=["Forward", "Super learner", "XGBoost"])
    risks["Super learner"] = 0.94 * risks["Super learner"] + 0.06 * cohort.y
    before = real_people.Contest(cohort, held_out(cohort.y, risks)).gains().iloc[0]
    after = real_people.Contest(cohort, held_out(cohort.y, risks.assign(Mine=generator.random(1500)))).gains().iloc[0]
    assert after["p_value"] == before["p_value"] < 1


def test_a_users_file_is_never_redrawn(cohort, parts):
    forward = StepwiseLogisticRegression().fit(parts.X_thinned, parts.thinned.y)
    terms, _ = coefficients.table_3(cohort, parts.thinned, forward, coefficients.refitted(cohort, {}, 5, 0))
    assert terms.estimates.loc[("Intercept", "Coefficient"), "ours"] == pytest.approx(forward.intercept_)
    assert worlds.non_linear(cohort, blend(), {}, {}, 1.0, 0) == []


def test_a_p_values_range_runs_upwards_and_constant_risks_get_a_notice(cohort):
    risks = pd.DataFrame({"Forward": np.linspace(0.1, 0.12, 1500), "Super learner": 0.1})
    line = calibration.tests(cohort, risks).estimates.loc["Forward", "HL p"]
    assert line["run_low"] < line["low"] < line["ours"] < line["high"] <= line["run_high"]
    assert "too few values" in calibration.tests(cohort, risks.assign(Forward=0.1))


def test_arithmetic_worked_by_hand():
    assert arithmetic.brier_gains()["ours"].tolist() == pytest.approx([100 * 9 / 268, -100 * 5 / 254])
    assert arithmetic.guessing_score() == pytest.approx(1507.2 * (57_618 - 1507.2) / 57_618**2)


def test_the_wrong_prevalence_worked_by_hand():
    def people(*y):
        return Cohort("", pd.DataFrame(index=range(len(y))), np.array(y))

    # From a half to a quarter divides the odds by three: 1 and 3 become risks of 1/4 and 1/2.
    answer = exercises.wrong_prevalence(np.array([0.5, 0.75]), people(0, 1), people(0, 1), people(0, 1))
    assert answer.value == pytest.approx((1 / 16 + 1 / 4) / 2)


def test_the_same_error_is_significant_only_among_many_people():
    fractures = np.arange(1, 11)
    broke = np.concatenate([np.arange(100) < count for count in fractures])
    answer = exercises.more_people(broke, np.repeat(1.1 * fractures / 100, 100))
    by_hand = np.sum((0.1 * fractures) ** 2 / (1.1 * fractures * (1 - 0.011 * fractures)))
    assert answer.value == pytest.approx(58 * by_hand)
    assert "from 1.00 to 0.0001" in answer.explanation


def test_only_the_added_columns_count_as_noise(parts):
    generator = np.random.default_rng(0)
    added = pd.DataFrame(
        {"telling": parts.thinned.y + generator.normal(size=len(parts.thinned.y))}, parts.X_thinned.index
    )
    assert exercises.noise_kept(parts.X_thinned, added, parts.thinned).value == 1
