import pandas as pd
import pytest

from fracturebook.papers.infection_tsdpso import rules

LARGE = (0.06, 0.03, 0.09)
SMALL = (0.01, 0.005, 0.015)
NONE = (0.0, -0.01, 0.01)
WIDE = (0.04, -0.02, 0.10)


def frame(leads):
    return pd.DataFrame(leads, columns=["ours", "low", "high"])


@pytest.mark.parametrize(
    ("leads", "rivals_auc", "answer"),
    [
        ([LARGE] * 4, 0.8, "supported"),
        ([(0.04, 0.03, 0.045)] * 4, 0.7, "supported"),
        ([LARGE, LARGE, LARGE, WIDE], 0.7, "cannot tell"),
        ([LARGE, LARGE, LARGE, NONE], 0.8, "cannot tell"),
        ([LARGE, LARGE, SMALL, NONE], 0.8, "not supported"),
        ([NONE] * 4, 0.97, "cannot tell"),
    ],
)
def test_a_lead_in_auc(leads, rivals_auc, answer):
    assert rules.leads_in_auc(frame(leads), pd.Series([rivals_auc] * 4), best_auc=0.99) == answer


def test_a_lead_that_no_model_reaches_refutes_nothing():
    assert rules.leads_in_auc(frame([NONE] * 4), pd.Series([0.7] * 4), best_auc=0.71) == "cannot tell"


@pytest.mark.parametrize(
    ("leads", "answer"),
    [
        ([SMALL] * 4, "supported"),
        ([WIDE] * 4, "cannot tell"),
        ([SMALL, SMALL, SMALL, NONE], "cannot tell"),
        ([LARGE, LARGE, NONE, NONE], "not supported"),
    ],
)
def test_more_accurate(leads, answer):
    assert rules.more_accurate(frame(leads)) == answer


@pytest.mark.parametrize(("lead", "answer"), [(SMALL, "supported"), (WIDE, "cannot tell"), (NONE, "not supported")])
def test_tuning_helps(lead, answer):
    assert rules.tuning_helps(*lead[1:]) == answer
