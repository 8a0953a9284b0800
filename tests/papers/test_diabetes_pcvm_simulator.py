import numpy as np
import pandas as pd
import pytest

from fracturebook.data import published_table
from fracturebook.papers.diabetes_pcvm import simulator


def test_the_cohort_has_the_stated_structure():
    cohort = simulator.simulate(0, {"missing_share": 0, "bmd_correlation": 0.7})
    X = cohort.X
    assert X.shape == (775, 37)
    assert np.bincount(cohort.diagnosis).tolist() == [38, 146, 591]
    assert X["BMI"].to_numpy() == pytest.approx(X["Weight"] / (X["Height"] / 100) ** 2)
    assert X[cohort.diagnosis == 2]["BMD1"].corr(X["BMD4"]) == pytest.approx(0.7, abs=0.07)
    assert X[simulator.PILED_UP].nunique().tolist() == [775] * 3  # no tell-tale value
    assert X.equals(simulator.simulate(0, {"missing_share": 0, "bmd_correlation": 0.7}).X)


def test_the_simulator_returns_the_quartiles_that_it_was_given():
    cohorts = [simulator.simulate(seed) for seed in range(20)]
    diagnosis = np.concatenate([cohort.diagnosis for cohort in cohorts])
    ours = simulator.describe(pd.concat([cohort.X for cohort in cohorts]), diagnosis)
    columns = ["Neither Q1", "Neither median", "Neither Q3"]
    given = published_table("diabetes_pcvm", "Table 2")[columns].dropna().drop(["BMI", *simulator.PILED_UP])
    assert ours.loc[given.index, columns].to_numpy() == pytest.approx(given.to_numpy(), rel=0.05)


def test_diagnoses_follow_their_patients_through_a_split():
    cohort = simulator.simulate(0)
    for part in cohort.split():
        assert (simulator.diagnoses(part) == cohort.diagnosis[part.X.index]).all()
        assert ((simulator.diagnoses(part) == 0) == part.y).all()
