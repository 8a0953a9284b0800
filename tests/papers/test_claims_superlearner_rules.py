import pandas as pd
import pytest

from fracturebook.papers.claims_superlearner import rules


@pytest.mark.parametrize(
    ("gains", "answer"),
    [
        ([(0.0, 0.01, 0.9), (-0.03, -0.01, 0.01)], "supported"),
        ([(0.0, 0.01, 0.9), (0.04, 0.06, 0.01)], "not supported"),
        ([(0.0, 0.01, 0.9), (0.01, 0.05, 0.4)], "cannot tell"),
        ([(0.01, 0.015, 0.01)], "cannot tell"),  # a real gain, but a small one
        ([], "cannot tell"),
    ],
)
def test_no_gain(gains, answer):
    assert rules.no_gain(pd.DataFrame(gains, columns=["ours", "high", "p_value"])) == answer


@pytest.mark.parametrize(
    ("ours", "answer"), [(0.70, "supported"), (0.60, "not supported"), (0.80, "not supported"), (0.73, "cannot tell")]
)
def test_auc_follows(ours, answer):
    assert rules.auc_follows(ours, ours - 0.02, ours + 0.02, 0.68, 0.72) == answer


@pytest.mark.parametrize(
    ("lows", "highs", "answer"),
    [
        ([5.8, 0.1], [6.2, 0.5], "supported"),
        ([3.0, 0.1], [3.5, 0.5], "not supported"),
        ([5.8, -2.0], [6.2, -1.0], "not supported"),
        ([5.8, float("nan")], [6.2, float("nan")], "cannot tell"),
    ],
)
def test_text_follows(lows, highs, answer):
    assert rules.text_follows(["6", ">0"], lows, highs) == answer


@pytest.mark.parametrize(
    ("low", "high", "answer"),
    [(0.01, 0.03, "supported"), (-0.03, -0.01, "not supported"), (-0.01, 0.01, "cannot tell")],
)
def test_ensemble_pays(low, high, answer):
    assert rules.ensemble_pays(low, high) == answer
