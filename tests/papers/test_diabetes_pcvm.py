import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_fscore_support

from fracturebook.data import Cohort
from fracturebook.errors import InputError
from fracturebook.papers.diabetes_pcvm import (
    arithmetic,
    cohorts,
    exercises,
    factors,
    order,
    protocol,
    side_experiments,
    timing,
)
from fracturebook.papers.diabetes_pcvm.parameters import RowsToTimeOrProfile
from fracturebook.papers.diabetes_pcvm.simulator import simulate
from fracturebook.report.results import results_of
from fracturebook.runner.jobs import convert


@pytest.fixture(autouse=True)
def no_workers():
    with parallel_config("sequential"):
        yield


def clinic(size=400):
    y = np.arange(size) % 2
    noise = np.random.default_rng(0).normal(size=(2, size))
    return Cohort("Clinic", pd.DataFrame({"weight": noise[0], "age": noise[1] + 3 * y}), y)


def test_a_limit_on_rows_is_kept_or_explained():
    sample = cohorts.limited(clinic(), 100, seed=0)
    assert (len(sample.y), sample.notes) == (100, [])
    patients = cohorts.Population(rows=300).draw(0)
    assert patients.whole
    assert "asks for 300, but 775 are kept" in patients.describe()


def test_table_3_gives_pcvm_two_classes_and_the_rest_three():
    models = {"PCVM": DummyClassifier(), "Mine": DummyClassifier()}
    runs = protocol.repeated(models, cohorts.Population(), 0.2, repeats=2, seed=0)
    ours = protocol.table_3(runs, simulate(0)).estimates["ours"]
    assert ours["PCVM", "Recall"] == pytest.approx(147 / 155)  # 8 of the 155 have a fracture
    assert ours["Mine", "Recall"] == pytest.approx(591 / 775, abs=0.07)


def test_a_users_columns_are_ranked_but_not_set_beside_the_papers():
    ranking = factors.rank(cohorts.Population(own=clinic()), repeats=2, seed=0)
    assert ranking.top(factors.FRACTURE_ALONE) == ["age", "weight"]
    assert set(results_of("diabetes_pcvm", ranking.table())["published"]) == {""}


def test_filling_by_group_gives_each_group_a_tell_tale_value():
    cohort = simulate(0, {"missing_share": 0})
    gaps = side_experiments.with_gaps(cohort, 0.4, by_group=False, seed=1).X["PTH"].isna()
    filled = side_experiments.with_gaps(cohort, 0.4, by_group=True, seed=1).X["PTH"]
    assert gaps.mean() == pytest.approx(0.4, abs=0.06)
    assert filled[gaps].nunique() == 3
    assert cohort.X["PTH"].notna().all()


def test_the_slope_of_a_cube_is_three():
    assert timing.log_slope(pd.Series({10: 1.0, 20: 8.0, 40: 64.0})) == pytest.approx(3)


def test_too_few_rows_to_time_are_refused():
    with pytest.raises(InputError, match="400"):
        convert("largest", 100, {"largest": RowsToTimeOrProfile})


def test_the_first_exercise_asks_for_weighted_f1():
    patients = Cohort("Four", pd.DataFrame(), np.array([1, 0, 0, 0]))
    answer = exercises.lower_threshold(patients, np.array([0.3, 0.2, 0.05, 0.05]))
    assert answer.value == pytest.approx(1 / 4 * 2 / 3 + 3 / 4 * 4 / 5)


def test_the_new_cohort_has_other_patients_under_the_same_assumptions():
    for seed in range(3):
        train, new = cohorts.Population().train_and_new(0.2, seed)
        assert (len(train.y), len(new.y), new.y.sum()) == (620, 775, 38)
        assert not set(train.X["Age"]) & set(new.X["Age"])
        assert new.X.isna().mean().mean() == pytest.approx(train.X.isna().mean().mean(), abs=0.008)


def test_pcvm_starts_lower_only_on_a_cohort_larger_than_the_papers():
    assert [protocol.start_weight(clinic(size)) for size in (400, 775, 1550)] == [0.1, 0.1, 0.05]


@pytest.mark.parametrize(("flagged", "alarms"), [(0, 0), (2, 1), (3, 7)])
def test_the_scores_of_a_count_are_scikit_learns(flagged, alarms):
    y = [1] * 3 + [0] * 7
    calls = [1] * flagged + [0] * (3 - flagged) + [1] * alarms + [0] * (7 - alarms)
    expected = precision_recall_fscore_support(y, calls, average="weighted", zero_division=0)[:3]
    ours = arithmetic.weighted_scores(3, 7).set_index(["flagged", "alarms"]).loc[flagged, alarms]
    assert list(ours) == pytest.approx(expected)


def runs_with(f1):
    generator = np.random.default_rng(0)
    runs = [(f1 + generator.normal(0, 1e-4, len(f1))).to_frame("F1") for _ in range(5)]
    return pd.concat(runs, keys=range(5), names=["repeat", "row"])


def test_the_papers_order_is_found_again_or_reversed():
    printed = order.printed_f1()
    _, same = order.places(runs_with(printed), clinic())
    assert "order in 21, and the reverse in 0. For 21," in same
    assert "number 6 of PCVM" in same
    _, opposite = order.places(runs_with(1 - 2 * printed), clinic())
    assert "order in 0, and the reverse in 21. For 0," in opposite
    assert "number 1 of PCVM" in opposite


def test_the_seventeen_lose_accuracy_if_they_are_the_wrong_ones(monkeypatch):
    monkeypatch.setattr(factors, "papers_list", lambda: ["Ca", "P"])
    (table,) = factors.seventeen_or_all(LogisticRegression(max_iter=1000), cohorts.Population(), 0.2, 3, [0])
    assert table.estimates.loc[(factors.ADDED, "Accuracy"), "low"] > 0.05
