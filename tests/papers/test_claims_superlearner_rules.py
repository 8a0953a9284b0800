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
    ("lows", "highs", "answer"),
    [
        ([-0.015, -0.01], [0.02, 0.02], "supported"),
        ([-0.015, -0.07], [0.02, -0.025], "not supported"),
        ([-0.015, -0.05], [0.02, -0.005], "cannot tell"),
    ],
)
def test_all_similar(lows, highs, answer):
    assert rules.all_similar(lows, highs) == answer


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


@pytest.mark.parametrize(
    ("low", "high", "answer"),
    [
        (-0.01, 0.01, "supported"),
        (0.01, 0.03, "not supported"),
        (-0.01, 0.03, "cannot tell"),
        (0.005, 0.015, "cannot tell"),  # a real gain, but a small one
    ],
)
def test_no_gain_elsewhere(low, high, answer):
    assert rules.no_gain_elsewhere(low, high) == answer
