import numpy as np
import pytest
from scipy.special import log_ndtr, ndtr
from sklearn.datasets import load_iris, make_circles
from sklearn.linear_model import LogisticRegressionCV
from sklearn.model_selection import GridSearchCV
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from fracturebook.data.public import bundled
from fracturebook.metrics import auc, calibration_line
from fracturebook.models import PCVMClassifier
from fracturebook.models.pcvm_core import expectation, make_basis, width_derivative

BOTH_PRIORS = pytest.mark.parametrize("prior", [{}, {"sparsity": 0.5, "shrinkage": False}], ids=["default", "unshrunk"])


def splits(name):
    table = bundled(name)
    parts = (table[table["split"] == split] for split in ("train", "test"))
    return [(part.iloc[:, :-2].to_numpy(float), part.iloc[:, -2].isin([1, "Yes"]).to_numpy()) for part in parts]


@BOTH_PRIORS
def test_ripley(prior):
    (X, y), test = splits("ripley")
    model = PCVMClassifier(**prior).fit(X, y)
    assert 1 - model.score(*test) <= 0.105
    assert len(model.support_) <= 10


def test_pima_matches_a_tuned_svm_with_a_fraction_of_its_vectors():
    (X, y), (X_test, y_test) = splits("pima")
    scaler = StandardScaler().fit(X)
    grid = {"C": [0.1, 1, 10, 100], "gamma": [0.001, 0.01, 0.1]}
    svm = GridSearchCV(SVC(), grid, scoring="roc_auc").fit(scaler.transform(X), y).best_estimator_
    model = PCVMClassifier().fit(X, y)
    rival = auc(y_test, svm.decision_function(scaler.transform(X_test)))
    assert auc(y_test, model.decision_function(X_test)) > rival - 0.02
    assert len(model.support_) < len(svm.support_) / 5


def test_the_e_step_is_the_gradient_and_curvature_of_the_likelihood():
    z, signs, h = np.array([-30, -2, 0.3, 4, -1]), np.array([1, 1, -1, -1, -1]), 1e-4
    up, here, down = (log_ndtr(signs * (z + step)) for step in (h, 0, -h))
    shift, curvature = expectation(z, signs)
    assert shift == pytest.approx((up - down) / (2 * h), rel=1e-6)
    assert curvature == pytest.approx((2 * here - up - down) / h**2, rel=1e-3)


def test_the_width_gradient_numerically():
    generator = np.random.default_rng(0)
    distances, weights, signs = generator.random((4, 30)) * 5, generator.random(4), np.array([1, -1, 1, -1])
    people = generator.uniform(0.2, 3, 30)
    up, down = (weights @ make_basis(distances, signs, people, 0.7 * np.exp(h), 0.3).values for h in (1e-6, -1e-6))
    derivative = width_derivative(make_basis(distances, signs, people, 0.7, 0.3), distances, weights, people, 0.7, 0.3)
    assert derivative == pytest.approx((up - down) / 2e-6, abs=1e-7)


@BOTH_PRIORS
@pytest.mark.parametrize("seed", range(3))
def test_each_vector_votes_for_its_own_class(seed, prior):
    X, y = make_circles(200, noise=0.2, factor=0.4, random_state=seed)
    model = PCVMClassifier(**prior).fit(X, y)
    assert (np.sign(model.dual_coef_[0]) == 2 * y[model.support_] - 1).all()
    assert model.score(X, y) > 0.85


def test_a_fixed_width_and_the_prediction_formula():
    X, y = make_circles(100, noise=0.2, factor=0.4, random_state=0)
    model = PCVMClassifier(gamma=0.8).fit(X, y)
    scaled = StandardScaler().fit_transform(X)
    kernel = np.exp(-0.8 * ((scaled[:, None] - scaled[model.support_]) ** 2).sum(axis=2))
    assert model.gamma_ == 0.8
    assert model.predict_proba(X)[:, 1] == pytest.approx(ndtr(kernel @ model.dual_coef_[0] + model.intercept_))


@pytest.mark.filterwarnings("ignore::FutureWarning")  # LogisticRegressionCV's defaults are changing
def test_a_rare_outcome_keeps_its_level_ranking_and_slope():
    results = []
    for seed in range(100, 120):
        generator = np.random.default_rng(seed)
        y = generator.permutation(np.arange(620) < 31), generator.permutation(np.arange(4000) < 200)
        X = [generator.normal(size=(len(part), 37)) + 0.5 * np.outer(part, np.arange(37) < 8) for part in y]
        risk = PCVMClassifier().fit(X[0], y[0]).predict_proba(X[1])[:, 1]
        ridge = LogisticRegressionCV(scoring="neg_log_loss").fit(X[0], y[0]).decision_function(X[1])
        results.append([risk.mean(), auc(y[1], risk), auc(y[1], ridge), calibration_line(y[1], risk).slope])
    _, ours, theirs, slope = np.median(results, axis=0)
    assert np.mean(results, axis=0)[0] == pytest.approx(0.05, abs=0.01)
    assert ours > theirs - 0.04
    assert 0.8 < slope < 1.25


@BOTH_PRIORS
@pytest.mark.parametrize("trouble", ["duplicates", "constant", "separable", "unscaled"])
def test_awkward_data_gives_finite_useful_answers(trouble, prior):
    y = np.arange(120) % 2
    X = np.random.default_rng(0).normal(size=(120, 3)) + 1.5 * y[:, None]
    X = {
        "duplicates": np.tile(X[:20], (6, 1)),
        "constant": np.column_stack([X, np.full(120, 0.1)]),
        "separable": X + 50 * y[:, None],
        "unscaled": X * [1e9, 1e-9, 1] + [1e12, 0, 0],
    }[trouble]
    assert auc(y, PCVMClassifier(**prior).fit(X, y).predict_proba(X)[:, 1]) > 0.9


def test_no_information_gives_the_prevalence():
    risk = PCVMClassifier().fit(np.ones((40, 2)), np.arange(40) < 10).predict_proba([[1, 1]])
    assert risk[0] == pytest.approx([0.75, 0.25])


def test_three_classes():
    X, y = load_iris(return_X_y=True)
    model = PCVMClassifier().fit(X[::2], y[::2])
    assert model.dual_coef_.shape == (3, len(model.support_))
    assert model.score(X[1::2], y[1::2]) > 0.9
