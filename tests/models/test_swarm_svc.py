import numpy as np
import pytest
from sklearn.datasets import make_moons
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.svm import SVC

from fracturebook.metrics import auc, calibration_line
from fracturebook.models import TSDPSOSVC, swarm_svc
from fracturebook.numerics.folds import make_folds

X, Y = make_moons(3600, noise=0.35, random_state=0)


def test_it_matches_a_grid_and_is_calibrated():
    model = TSDPSOSVC(search_rows=300).fit(X[:600], Y[:600])
    grid = GridSearchCV(SVC(), {"C": [0.1, 1, 10], "gamma": [0.1, 1, 10]}, scoring="roc_auc").fit(X[:600], Y[:600])
    risk = model.predict_proba(X[600:])[:, 1]
    assert auc(Y[600:], risk) > auc(Y[600:], grid.decision_function(X[600:])) - 0.01
    assert calibration_line(Y[600:], risk) == pytest.approx((1, 0), abs=0.25)
    margins = SVC(**model.best_params_, class_weight="balanced").fit(X[:600], Y[:600]).decision_function(X[600:])
    assert np.corrcoef(model.decision_function(X[600:]), margins)[0, 1] == pytest.approx(1, abs=1e-12)


def test_shared_distances_give_scikit_learns_score():
    folds, distances = make_folds(Y[:200]), ((X[:200, None] - X[:200]) ** 2).sum(axis=2)
    expected = cross_val_score(SVC(C=10, gamma=0.1), X[:200], Y[:200], cv=folds, scoring="roc_auc").mean()
    assert swarm_svc._score(SVC(C=10, gamma=0.1), distances, Y[:200], None, folds) == pytest.approx(expected)


def test_the_objective_weighs_both_the_fits_and_the_auc():
    weights = np.random.default_rng(0).uniform(0.2, 3, 200)
    folds = make_folds(Y[:200])
    distances = ((X[:200, None] - X[:200]) ** 2).sum(axis=2)
    search = GridSearchCV(SVC(C=10, gamma=0.1), {}, cv=folds, scoring="roc_auc")
    expected = search.fit(X[:200], Y[:200], sample_weight=weights).best_score_
    assert swarm_svc._score(SVC(C=10, gamma=0.1), distances, Y[:200], weights, folds) == pytest.approx(expected)


def test_the_budget_the_ranges_and_the_seed_hold_whatever_n_jobs_is():
    one, two = (TSDPSOSVC((1, 3), (0.2, 50), max_evaluations=9, n_jobs=n).fit(X[:200], Y[:200]) for n in (1, 2))
    assert one.cv_results_.equals(two.cv_results_)
    assert len(one.cv_results_) == 9
    assert one.cv_results_["C"].between(0.999, 3.001).all()


def test_the_literal_search_scores_every_particle():
    assert len(TSDPSOSVC.literal(n_particles=3, max_iter=0).fit(X[:100], Y[:100]).cv_results_) == 3


def test_groups_stop_the_search_from_rewarding_memory():
    groups = np.arange(300) // 2
    noise = np.random.default_rng(0).normal(size=(150, 5))[groups]
    assert TSDPSOSVC(max_evaluations=20).fit(noise, groups % 2).best_score_ > 0.75
    assert TSDPSOSVC(max_evaluations=20).fit(noise, groups % 2, groups).best_score_ < 0.65
