import numpy as np
import pandas as pd
import pytest

from fracturebook.data import diabetes, published_table


def test_the_cohort_has_the_stated_structure():
    cohort, label = diabetes.simulate(0, {"missing_share": 0, "bmd_correlation": 0.7})
    X = cohort.X
    assert X.shape == (775, 37)
    assert np.bincount(label).tolist() == [0, 38, 146, 591]
    assert X["BMI"].to_numpy() == pytest.approx(X["Weight"] / (X["Height"] / 100) ** 2)
    assert X[label == 3]["BMD1"].corr(X["BMD4"]) == pytest.approx(0.7, abs=0.07)
    assert X[diabetes.PILED_UP].nunique().tolist() == [775] * 3  # no tell-tale value
    assert X.equals(diabetes.simulate(0, {"missing_share": 0, "bmd_correlation": 0.7})[0].X)


def test_the_simulator_returns_the_quartiles_that_it_was_given():
    cohorts, labels = zip(*(diabetes.simulate(seed) for seed in range(20)), strict=True)
    ours = diabetes.describe(pd.concat([cohort.X for cohort in cohorts]), np.concatenate(labels))
    columns = ["Neither Q1", "Neither median", "Neither Q3"]
    given = published_table("diabetes_pcvm", "Table 2")[columns].dropna().drop(["BMI", *diabetes.PILED_UP])
    assert ours.loc[given.index, columns].to_numpy() == pytest.approx(given.to_numpy(), rel=0.05)
