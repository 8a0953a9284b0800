import pandas as pd
import pytest

from fracturebook.papers.infection_tsdpso import rules


@pytest.mark.parametrize(
    ("wins", "losses", "answer"),
    [
        ([7, 12], [0, 0], "supported"),
        ([6, 12], [0, 0], "cannot tell"),
        ([11, 12], [1, 0], "cannot tell"),
        ([3, 12], [3, 0], "cannot tell"),
        ([2, 12], [3, 0], "not supported"),
    ],
)
def test_the_best_optimiser(wins, losses, answer):
    assert rules.best_optimiser(pd.Series(wins), pd.Series(losses), 12) == answer


@pytest.mark.parametrize(
    ("leads", "upper_limits", "best_rival", "answer"),
    [
        ([0.05, 0.10], [0.08, 0.13], 0.8, "supported"),
        ([0.03, 0.10], [0.06, 0.13], 0.8, "cannot tell"),
        ([0.01, 0.10], [0.04, 0.13], 0.8, "not supported"),
        ([-0.08, 0.10], [-0.06, 0.13], 0.8, "not supported"),
        ([0.01, 0.10], [0.02, 0.13], 0.97, "cannot tell"),
    ],
)
def test_a_lead_in_auc(leads, upper_limits, best_rival, answer):
    assert rules.leads_in_auc(pd.Series(leads), pd.Series(upper_limits), best_rival) == answer
