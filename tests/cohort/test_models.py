import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from fracturebook.cohort.choices import choose_models
from fracturebook.cohort.models import build_models
from fracturebook.metrics import auc
from fracturebook.models.fitting import fit_for_risk


def held_out_auc(name, X, log_odds, **limits):
    y = (np.random.default_rng(1).random(len(X)) < expit(np.asarray(log_odds))).astype(int)
    model = fit_for_risk(build_models([name], 0, **limits)[name], X[:800], y[:800], np.arange(800) // 2, 0)
    return auc(y[800:], model.predict_proba(X[800:])[:, 1])


@pytest.fixture
def X():
    return pd.DataFrame(np.random.default_rng(0).normal(size=(4000, 6)), columns=list("abcdef"))


def test_spline_runs_by_default_after_logistic():
    assert choose_models("", False)[:2] == ["logistic", "spline"]


def test_spline_loses_little_when_the_truth_is_linear(X):
    truth = X.a - X.b / 2 - 1
    assert held_out_auc("spline", X, truth) > held_out_auc("logistic", X, truth) - 0.01


@pytest.mark.parametrize("name", ["spline", "xgboost", "forest", "svm"])
def test_a_rival_finds_a_u_shape(X, name):
    truth = 1.5 * X.a**2 - 2
    assert held_out_auc(name, X, truth, trees=20) > 0.75


def test_spline_learns_from_gaps_among_awkward_columns_under_a_cap(X):
    awkward = X.assign(
        a=X.a.where(X.b > 0),
        b=np.exp(4 * X.c),
        constant=7.0,
        empty=np.nan,
        mostly_zero=(X.d - 1.5).clip(0),
        text=np.where(X.e > 0, "yes", None),
    )
    assert held_out_auc("spline", awkward, np.where(X.b > 0, -2, 2), rows=500) > 0.85
