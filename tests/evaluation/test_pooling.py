import pandas as pd
import pytest

from fracturebook.evaluation import pool


def gains(**cohorts):
    index = pd.MultiIndex.from_tuples([("rival", "AUC difference")], names=["row", "measure"])
    return {name: pd.DataFrame([pair], index, ["ours", "standard_error"]) for name, pair in cohorts.items()}


def test_cohorts_that_agree_narrow_the_interval():
    line = pool(gains(a=(0.03, 0.02), b=(0.03, 0.02), c=(0.03, 0.02), d=(0.03, 0.02))).iloc[0]
    assert line[["ours", "standard_error", "studies"]].tolist() == pytest.approx([0.03, 0.01, 4])
    assert line["answer"] == "better"


def test_cohorts_that_disagree_widen_it():
    # With equal errors the total variance is that of the effects, here 0.04 squared.
    line = pool(gains(a=(-0.03, 0.01), b=(0.01, 0.01), c=(0.05, 0.01))).iloc[0]
    assert line[["ours", "standard_error"]].tolist() == pytest.approx([0.01, 0.04 / 3**0.5], abs=1e-4)
    assert line["answer"] == "cannot tell"


def test_cohorts_that_share_people_count_once():
    line = pool(gains(a=(0.03, 0.02), b=(0.01, 0.02)), {"a": "one", "b": "one"}).iloc[0]
    assert line[["ours", "standard_error", "studies"]].tolist() == pytest.approx([0.02, 0.02, 1])
