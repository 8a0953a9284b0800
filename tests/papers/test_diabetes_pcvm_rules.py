import pandas as pd
import pytest

from fracturebook.papers.diabetes_pcvm import rules
from fracturebook.papers.diabetes_pcvm.protocol import RIVALS


def interval(low, high):
    return pd.Series({"low": low, "high": high})


HIGH = interval(0.85, 0.9)
LOW = interval(0.55, 0.65)
WIDE = interval(0.6, 0.95)


@pytest.mark.parametrize(
    ("fair", "real", "answer"),
    [
        (HIGH, HIGH, "supported"),
        (LOW, LOW, "not supported"),
        (HIGH, LOW, "cannot tell"),
        (WIDE, LOW, "cannot tell"),
        (HIGH, None, "cannot tell"),
        (LOW, None, "cannot tell"),
    ],
)
def test_picks_out(fair, real, answer):
    assert rules.picks_out(fair, real) == answer


@pytest.mark.parametrize(
    ("f1", "answer"),
    [
        (interval(1, 1), "supported"),
        (interval(0.966, 0.974), "supported"),
        (interval(0.92, 0.93), "not supported"),
        (interval(0.94, 0.96), "cannot tell"),
        (interval(0.95, 0.98), "cannot tell"),
    ],
)
def test_f1_shows_power(f1, answer):
    assert rules.f1_shows_power(f1, f1_of_always_no=0.927) == answer


@pytest.mark.parametrize(
    ("exceptions", "answer"),
    [
        ({}, "supported"),
        ({"SVM": "worse"}, "not supported"),
        ({"RF": "no useful gain"}, "not supported"),
        ({"SVM": "cannot tell"}, "cannot tell"),
        ({"LR": "worse"}, "cannot tell"),
    ],
)
def test_pcvm_is_best(exceptions, answer):
    assert rules.pcvm_is_best(pd.Series(dict.fromkeys(RIVALS, "better") | exceptions)) == answer


@pytest.mark.parametrize(
    ("gain", "answer"),
    [
        (interval(-0.004, 0.006), "supported"),
        (interval(0.012, 0.02), "not supported"),
        (interval(0.005, 0.02), "cannot tell"),
    ],
)
def test_seventeen_suffice(gain, answer):
    assert rules.seventeen_suffice(gain) == answer
