import numpy as np
import pytest
from scipy.optimize import approx_fprime

from fracturebook.models import ANNEnsembleClassifier, ann
from fracturebook.models.networks import SquaredError, forward, nguyen_widrow
from fracturebook.models.scaled_conjugate_gradient import minimise


def test_the_error_and_its_gradient_numerically():
    generator = np.random.RandomState(0)
    inputs, y = np.column_stack([generator.normal(size=(12, 3)), np.ones(12)]), np.arange(12) % 2
    people = np.array([[(np.arange(12) < 8) / 8], [(np.arange(12) >= 8) / 4]])
    objective, weights = SquaredError(inputs, people, people * y, 2), nguyen_widrow(2, 3, 4, generator)
    error, gradient, validation = objective(weights, np.arange(2))
    squares = (forward(weights, inputs)[1] - y) ** 2
    assert error == pytest.approx(squares[:, :8].mean(axis=1))
    assert validation == pytest.approx(squares[:, 8:].mean(axis=1))
    numerical = approx_fprime(weights[1], lambda w: objective(w[None], np.array([1]))[0][0])
    assert gradient[1] == pytest.approx(numerical, abs=1e-6)


def quadratic(validation_target=None):
    matrix = np.diag([1.0, 3, 10, 30, 100]) + 0.5

    def objective(weights, _):
        error = 0.5 * np.vecdot((weights - 1) @ matrix, weights - 1)
        watched = error.copy() if validation_target is None else ((weights - validation_target) ** 2).sum(axis=1)
        return error, (weights - 1) @ matrix, watched

    return objective


def test_a_quadratic_in_five_dimensions_takes_five_steps():
    start = np.random.default_rng(0).normal(size=(3, 5))
    assert minimise(quadratic(), start, 5e-5, 5e-7, 5, 6)[0] == pytest.approx(np.ones((3, 5)), abs=1e-3)


def test_early_stopping_returns_the_best_validation_epoch():
    weights, error = minimise(quadratic(validation_target=0), np.zeros((1, 5)), 5e-5, 5e-7, 100, 2)
    assert not weights.any()
    assert error == [0]


def test_it_learns_a_noisy_xor_in_any_units():
    X = np.random.default_rng(0).uniform(-1, 1, (800, 2))
    y, X = X[:, 0] * X[:, 1] > 0, X * [1e6, 1e-3]
    model = ANNEnsembleClassifier(n_starts=3).fit(X[:300], y[:300])
    assert len(model.weights_) == 20
    assert model.score(X[300:], y[300:]) > 0.93


def test_inner_splits_keep_sets_whole(monkeypatch):
    seen = []
    monkeypatch.setattr(ann, "SquaredError", lambda *parts: seen.append(parts[1]) or SquaredError(*parts))
    X = np.random.default_rng(0).normal(size=(60, 2))
    ANNEnsembleClassifier(n_starts=1).fit(X, np.arange(60) % 2, groups=np.arange(60) // 2)
    validating = seen[0][1] > 0
    assert (validating[:, ::2] == validating[:, 1::2]).all()
    assert (validating.sum(axis=0) == 2).all()
