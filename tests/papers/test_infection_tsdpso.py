from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from pydantic import TypeAdapter, ValidationError
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier

from fracturebook.data import Cohort
from fracturebook.errors import InputError
from fracturebook.papers.infection_tsdpso import ages, optimisers, scores, significance, signs
from fracturebook.papers.infection_tsdpso.estimators import RandomSearch
from fracturebook.papers.infection_tsdpso.network import BackPropagation
from fracturebook.papers.infection_tsdpso.parameters import RowsOrProfile
from fracturebook.papers.infection_tsdpso.protocol import Protocol, Run, both_readings, shortened, without_outliers

PROTOCOL = Protocol({"TSDPSO-SVM": LogisticRegression(), "Mine": GaussianNB()}, 0.2, 5, 22, seed=0)


@pytest.fixture(autouse=True)
def one_process():
    with parallel_config("sequential"):
        yield


@pytest.fixture
def cohort():
    generator = np.random.default_rng(0)
    y = np.arange(160) % 2
    X = pd.DataFrame({"sign": generator.normal(2 * y), "noise": generator.normal(size=160)})
    return Cohort("Clinic", X.assign(age=np.repeat([20, 25, 70, 80], 40)), y)


def test_measures_worked_by_hand():
    found = scores.measures(np.array([1, 1, 1, 0, 0]), pd.Series([0.9, 0.8, 0.3, 0.6, 0.1]))
    expected = {"Accuracy": 0.6, "AUC": 5 / 6, "Recall": 2 / 3, "Specificity": 0.5, "FPR": 0.5}
    assert found == pytest.approx(expected | {"Precision": 2 / 3, "F1": 2 / 3})


def test_the_lead_is_over_the_papers_rivals_only():
    y = np.array([0, 0, 1, 1])
    risks = pd.DataFrame({"RF": [0.5] * 4, "TSDPSO-SVM": [0.1, 0.6, 0.4, 0.9], "Mine": y})
    assert scores.with_lead(Run(y, risks, y, risks)).loc[scores.LEAD, "AUC"] == pytest.approx(0.25)


def test_significance_worked_by_hand():
    first = pd.Series(np.arange(20) < 15)
    second = pd.Series(np.arange(20) < 10)
    assert significance.paired_p(first, second) == pytest.approx(2 / 2**5)
    assert significance.paired_p(first, first) == 1
    assert significance.chi_square(first, second)[0] == pytest.approx(40 * 100**2 / (20 * 20 * 25 * 15))
    assert significance.chi_square(first[:5], first[:5]) == (0, 1)


def test_cleaning_drops_a_wild_measurement_but_no_rare_finding(cohort):
    X = cohort.X.assign(rare=(np.arange(160) == 3).astype(float))
    X.loc[7, "noise"] = 100
    assert set(X.index) - set(without_outliers(replace(cohort, X=X), 5).X.index) == {7}
    with pytest.raises(InputError, match="Raise outlier_limit"):
        without_outliers(cohort, 0.01)


@pytest.mark.parametrize("reading", ["components", "features"])
def test_no_test_row_informs_the_reduction(cohort, reading):
    protocol = replace(PROTOCOL, reading=reading)
    usual, _ = protocol.reduced(cohort.X[:100], cohort.X[100:])
    beside_wild_rows, _ = protocol.reduced(cohort.X[:100], cohort.X[100:] * 1000)
    np.testing.assert_array_equal(usual, beside_wild_rows)


def test_the_lessons_run_is_reused_and_each_repeat_has_its_own_split(cohort):
    first = PROTOCOL.run(cohort, 0)
    runs = both_readings(PROTOCOL, first, [cohort, cohort])
    assert runs["components"][0] is first
    pd.testing.assert_frame_equal(runs["components"][1].test_risks, PROTOCOL.run(cohort, 1).test_risks)
    assert len(runs["features"]) == 2


def test_age_groups_need_an_age_and_enough_people(cohort):
    assert list(ages.by_group(PROTOCOL, cohort).index.unique("group")) == ["Under 35", "Over 65"]
    ageless = replace(cohort, X=cohort.X.drop(columns="age"))
    assert ages.as_published(ages.by_group(PROTOCOL, ageless), ageless) == [ages.NO_GROUPS]


def test_a_network_gets_its_updates_at_any_size():
    X = np.random.default_rng(0).normal(size=(400, 2))
    model = BackPropagation((2,), 0.01, 10)
    assert model.fit(X, X[:, 0] > 0).n_iter_ == 5
    assert model.fit(X[:50], X[:50, 0] > 0).n_iter_ == 10


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_the_network_is_scikit_learns():
    X = np.random.default_rng(0).normal(size=(500, 3))
    y = X[:, 0] + X[:, 1] ** 2 > 1
    theirs = MLPClassifier((10, 6), "logistic", solver="sgd", learning_rate_init=0.3, random_state=1)
    theirs.set_params(max_iter=40, n_iter_no_change=40).fit(X, y)
    ours = BackPropagation((10, 6), 0.3, 100, random_state=1).fit(X, y)
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X), abs=1e-10)
    assert ours.score(X, y) > 0.7


def test_a_search_keeps_groups_whole():
    generator = np.random.default_rng(0)
    groups = np.repeat(np.arange(40), 3)
    X = generator.normal(size=(40, 2))[groups]
    search = RandomSearch(KNeighborsClassifier(), {"n_neighbors": [1, 9]}, 2, None).fit(X, groups % 2, groups)
    assert not any(set(groups[train]) & set(groups[test]) for train, test in search.folds_)
    assert search.best_estimator_.n_samples_fit_ == 120


def test_side_experiments_shorten_copies_and_keep_an_added_model():
    network = BackPropagation((2,), 0.01, 10_000)
    short = shortened(replace(PROTOCOL, models={**PROTOCOL.models, "BP": network}), 80, 5).models
    assert (short["BP"].updates, network.updates, short["TSDPSO-SVM"].max_evaluations) == (2000, 10_000, 5)
    assert short["Mine"] is PROTOCOL.models["Mine"]


def test_a_lower_final_value_wins_under_its_own_limit():
    runs = np.arange(20.0)[:, None]
    ends = {"TSDPSO": runs, "Higher": runs + 100, "Lower": runs - 100, "Level": runs}
    descents = {("slow", "centred", "Sphere", name): end for name, end in ends.items()}
    descents |= {
        ("fast", "centred", "Sphere", "TSDPSO"): runs - 200,
        ("fast", "centred", "Sphere", "Lower"): runs - 100,
    }
    assert optimisers.wins_and_losses(descents).to_numpy().tolist() == [[1, 0, 0], [0, 0, 1], [0, 1, 0], [1, 0, 0]]


def test_the_optimisers_run_under_both_limits_and_rest_on_our_assumptions():
    descents = optimisers.race(runs=2, dimensions=2, iterations=2, seed=0)
    slow, fast = (descents[limit, "centred", "Griewank", "TSDPSO"] for limit in optimisers.LIMITS)
    np.testing.assert_array_equal(slow[:, 0], fast[:, 0])
    assert (slow[:, -1] != fast[:, -1]).any()
    assert optimisers.rivals_shown(descents).on.basis == "assumed"


def test_independent_signs_score_as_worked_by_hand():
    missed = 0.5**3
    assert signs.scores(0.5, 0, 0, seed=0) == pytest.approx(
        {"Accuracy": 1 - missed / 2, "AUC": 1 - missed / 2}, abs=0.01
    )
    assert signs.scores(0.5, 0.05, 0, seed=0)["Accuracy"] == pytest.approx((1 - missed + 0.95**3) / 2, abs=0.01)
    assert signs.scores(0.5, 0, 1, seed=0)["Accuracy"] == pytest.approx(0.75, abs=0.01)  # three copies of one sign


def test_a_limit_on_rows_that_cannot_be_honoured_is_refused():
    rows = TypeAdapter(RowsOrProfile)
    assert [rows.validate_python(value) for value in (0, 80, None)] == [0, 80, None]
    with pytest.raises(ValidationError, match="at least 80"):
        rows.validate_python(10)
