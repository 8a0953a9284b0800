import numpy as np
import pytest
from scipy.special import expit
from sklearn.datasets import make_moons
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC

from fracturebook.metrics import auc, calibration_line
from fracturebook.models import TSDPSOSVC, swarm_svc
from fracturebook.models.svm import SharedDistances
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


@pytest.mark.parametrize(("rough", "tolerance"), [(False, 1e-6), (True, 0.003)])
@pytest.mark.parametrize("weights", [np.ones(200), np.random.default_rng(0).uniform(0.2, 3, 200)])
def test_shared_distances_give_scikit_learns_weighted_score(weights, rough, tolerance):
    folds = make_folds(Y[:200])
    search = GridSearchCV(SVC(C=10, gamma=0.1), {}, cv=folds, scoring="roc_auc")
    expected = search.fit(X[:200], Y[:200], sample_weight=weights).best_score_
    sample = SharedDistances(X[:200], Y[:200], weights, folds, rough)
    assert swarm_svc._score(sample, (1, -1)) == pytest.approx(expected, abs=tolerance)


def test_sampled_controls_stand_for_those_left_out():
    y = np.repeat([1, 0], [2, 8])
    costs = swarm_svc._standing_for_all(np.arange(1.0, 11), y, np.array([0, 1, 2, 5]))
    assert costs.tolist() == [1, 2, 12, 0, 0, 24, 0, 0, 0, 0]


def test_a_rare_outcome_keeps_every_case_in_the_search_and_stays_calibrated():
    generator = np.random.default_rng(0)
    values = generator.normal(size=(22_000, 3))
    y = generator.binomial(1, expit(1.5 * values[:, 0] - 4.2))
    model = TSDPSOSVC(search_rows=400, max_evaluations=20, n_jobs=1)
    for rows in model._samples(y[:2000], np.random.RandomState(0)):
        assert y[rows].sum() == y[:2000].sum() == len(rows) / 5
    risk = model.fit(values[:2000], y[:2000]).predict_proba(values[2000:])[:, 1]
    assert auc(y[2000:], risk) > auc(y[2000:], values[2000:, 0]) - 0.02
    assert risk.mean() == pytest.approx(y[:2000].mean(), rel=0.15)
    assert calibration_line(y[2000:], risk).slope == pytest.approx(1, abs=0.25)


def test_the_budget_the_ranges_and_the_seed_hold_whatever_n_jobs_is():
    one, two = (TSDPSOSVC((1, 3), (0.2, 50), max_evaluations=9, n_jobs=n).fit(X[:200], Y[:200]) for n in (1, 2))
    assert one.cv_results_.equals(two.cv_results_)
    assert len(one.cv_results_) == 9
    assert one.cv_results_["C"].between(0.999, 3.001).all()


def test_the_literal_search_scores_every_particle():
    model = TSDPSOSVC.literal(n_particles=3, max_iter=0).fit(X[:100], Y[:100])
    assert len(model.cv_results_) == 3
    assert not model.rough


def test_groups_stop_the_search_from_rewarding_memory():
    groups = np.arange(300) // 2
    noise = np.random.default_rng(0).normal(size=(150, 5))[groups]
    assert TSDPSOSVC(max_evaluations=20).fit(noise, groups % 2).best_score_ > 0.75
    assert TSDPSOSVC(max_evaluations=20).fit(noise, groups % 2, groups).best_score_ < 0.65
