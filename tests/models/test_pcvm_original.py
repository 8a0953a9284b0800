import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform
from scipy.stats import norm

from fracturebook.models import OriginalPCVMClassifier


def cohort(seed, rows=90, columns=6):
    y = np.arange(rows) % 3 == 0
    return np.random.default_rng(seed).normal(size=(rows, columns)) + 0.9 * y[:, None], y


def transcription(X, event, gamma=None, start_weight=0.1, start_bias=-1.0, max_iter=500):
    """The equations at full size, with an explicit inverse. A pruned weight stays in place as a zero."""
    n = len(X)
    y = np.where(event, 1, -1)
    pairs = pdist((X - X.mean(axis=0)) / X.std(axis=0), "sqeuclidean")
    Phi = np.exp(-(gamma or 1 / np.median(pairs)) * squareform(pairs)) * y
    w = np.full(n, start_weight)
    b = start_bias
    moves = []
    while len(moves) < max_iter and min(moves, default=1) >= 1e-3:
        z = Phi @ w + b
        h = z + y * np.exp(norm.logpdf(z) - norm.logcdf(y * z))
        M = np.sqrt(2) * np.diag(w)
        new = M @ np.linalg.inv(M @ Phi.T @ Phi @ M + np.eye(n)) @ M @ Phi.T @ (h - b)
        b = 2 * b**2 / (1 + 2 * n * b**2) * np.sum(h - Phi @ new)
        moves.append(abs(new - w).max())
        w = np.where(new > 1e-3, new, 0)
    return y * w, norm.cdf(Phi @ w + b), len(moves)


@pytest.mark.parametrize(
    "settings",
    [{}, {"gamma": 0.3}, {"start_weight": 1.0, "start_bias": 0.5}, {"max_iter": 1}, {"max_iter": 7}],
    ids=str,
)
@pytest.mark.parametrize("seed", range(2))
def test_it_follows_the_equations(seed, settings):
    X, y = cohort(seed)
    weights, risk, rounds = transcription(X, y, **settings)
    model = OriginalPCVMClassifier(**settings).fit(X, y)
    assert len(model.support_) > 0
    assert model.support_.tolist() == np.flatnonzero(weights).tolist()
    assert model.dual_coef_[0] == pytest.approx(weights[model.support_], rel=1e-6)
    assert model.predict_proba(X)[:, 1] == pytest.approx(risk, abs=1e-8)
    assert model.n_iter_ == rounds


def test_units_do_not_matter():
    X, y = cohort(0, columns=3)
    rescaled = X * [1e6, 1e-6, 1] + [0, 0, 500]
    expected = OriginalPCVMClassifier().fit(X, y).decision_function(X)
    assert OriginalPCVMClassifier().fit(rescaled, y).decision_function(rescaled) == pytest.approx(expected)


def test_a_fit_that_keeps_no_vector_predicts_a_constant():
    model = OriginalPCVMClassifier().fit(np.ones((40, 2)), np.arange(40) < 10)
    risk = model.predict_proba([[1, 1], [5, -5]])[:, 1]
    assert len(model.support_) == 0
    assert 0 < risk[0] == risk[1] < 0.5


def test_too_many_rows_are_refused():
    with pytest.raises(ValueError, match=r"at most 5,000 rows, not 5,001.*Use PCVMClassifier"):
        OriginalPCVMClassifier().fit(*cohort(0, rows=5001))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("gamma", "learn"),
        ("start_weight", 0),
        ("start_weight", 1e12),
        ("start_bias", 0),
        ("start_bias", np.nan),
        ("max_iter", 0),
    ],
)
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(ValueError, match=name):
        OriginalPCVMClassifier(**{name: value}).fit(*cohort(0, columns=1))
