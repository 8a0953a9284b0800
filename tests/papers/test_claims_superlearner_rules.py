import pytest

from fracturebook.papers.claims_superlearner import rules


@pytest.mark.parametrize(
    ("lows", "highs", "answer"),
    [
        ([-0.02, -0.07], [0.015, -0.03], "supported"),
        ([-0.02, 0.01], [0.015, 0.05], "not supported"),
        ([-0.02, -0.02], [0.015, 0.025], "cannot tell"),
    ],
)
def test_no_benefit(lows, highs, answer):
    assert rules.no_benefit(lows, highs) == answer


@pytest.mark.parametrize(
    ("ours", "answer"),
    [
        (0.71, "supported"),
        (0.66, "not supported"),
        (0.74, "not supported"),
        (0.72, "cannot tell"),
        (float("nan"), "cannot tell"),
    ],
)
def test_auc_follows(ours, answer):
    assert rules.auc_follows(ours - 0.005, ours + 0.005, 0.70) == answer
