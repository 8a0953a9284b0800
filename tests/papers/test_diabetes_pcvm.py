import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from sklearn.dummy import DummyClassifier

from fracturebook.data import Cohort
from fracturebook.errors import InputError
from fracturebook.evaluation import BASE_RATE, OutOfFold, make_folds
from fracturebook.papers.diabetes_pcvm import claims, cohorts, exercises, factors, protocol, side_experiments, timing
from fracturebook.papers.diabetes_pcvm.parameters import RowsToTimeOrProfile
from fracturebook.papers.diabetes_pcvm.simulator import simulate
from fracturebook.report import Table, point_values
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
    ours = protocol.table_3(models, cohorts.Population(), 0.2, repeats=2, seed=0).estimates["ours"]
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


def test_the_claims_judge_the_papers_models_and_no_others():
    y = (np.arange(200) % 10 == 0).astype(int)
    folds = make_folds(y, n_splits=2)
    always_no = {name: [np.full(len(test), 0.1) for _, test in folds] for name in (BASE_RATE, "PCVM", *protocol.RIVALS)}
    perfect = {"Mine": [y[test].astype(float) for _, test in folds]}
    table_3 = Table("Table 3", point_values({"PCVM": {"F1": 0.9}}), "", "simulated")
    fair = OutOfFold(y, folds, always_no | perfect, 0.1)
    assert claims.high_power(fair, table_3).answer == "not supported"
    assert claims.pcvm_is_best(fair, table_3).answer == "not supported"
    with pytest.raises(InputError, match="Put DT, GBDT"):
        claims.pcvm_is_best(OutOfFold(y, folds, perfect, 0.1), table_3)


def test_the_first_exercise_asks_for_weighted_f1():
    patients = Cohort("Four", pd.DataFrame(), np.array([1, 0, 0, 0]))
    answer = exercises.lower_threshold(patients, pd.Series([0.3, 0.2, 0.05, 0.05]))
    assert answer.value == pytest.approx(1 / 4 * 2 / 3 + 3 / 4 * 4 / 5)
