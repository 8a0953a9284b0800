import pandas as pd
import pytest

from fracturebook.papers.diabetes_pcvm import rules

BEHIND = (-0.10, -0.15, -0.05, 0.001)
LEVEL = (0.0, -0.01, 0.01, 1.0)
AHEAD = (0.10, 0.05, 0.15, 0.001)
MAYBE_BEHIND = (-0.05, -0.20, 0.10, 0.5)
MAYBE_AHEAD = (0.05, -0.10, 0.20, 0.5)


def gaps(*lines):
    return pd.DataFrame(lines, columns=["ours", "low", "high", "p_value"])


@pytest.mark.parametrize(
    ("auc", "f1", "answer"),
    [
        (gaps(BEHIND, BEHIND), gaps(LEVEL, LEVEL), "supported"),
        (gaps(BEHIND, AHEAD), gaps(BEHIND, LEVEL), "not supported"),
        (gaps(BEHIND, MAYBE_BEHIND), gaps(BEHIND, MAYBE_BEHIND), "cannot tell"),
    ],
)
def test_pcvm_is_best(auc, f1, answer):
    assert rules.pcvm_is_best(auc, f1, published_lead=0.09) == answer


@pytest.mark.parametrize(
    ("gains", "answer"),
    [
        (gaps(BEHIND, AHEAD), "supported"),
        (gaps((0.01, 0.005, 0.015, 0.01)), "supported"),
        (gaps(BEHIND, LEVEL), "not supported"),
        (gaps(LEVEL, MAYBE_AHEAD), "cannot tell"),
    ],
)
def test_high_power(gains, answer):
    assert rules.high_power(gains) == answer


@pytest.mark.parametrize(("loss", "answer"), [(0.01, "supported"), (0.03, "cannot tell")])
def test_seventeen_suffice(loss, answer):
    assert rules.seventeen_suffice(loss) == answer
