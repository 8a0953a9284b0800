import numpy as np
import pytest
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import TomekLinks
from scipy.spatial.distance import cdist
from scipy.special import expit
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC, LinearSVC

from fracturebook.metrics import auc, calibration_line
from fracturebook.models import OneSidedUndersampler, RUSBoostClassifier, UndersampledClassifier
from fracturebook.models.merging import MergedRows
from fracturebook.models.undersampling import one_sided


def cohort(seed, size=8000):
    generator = np.random.default_rng(seed)
    X = generator.normal(size=(size, 4))
    return X, generator.binomial(1, expit(X[:, 0] - 0.5 * X[:, 1] - 4.25))


def test_rusboost_still_boosts_at_low_prevalence():
    (X, y), (X_test, y_test) = cohort(0), cohort(1)
    model = RUSBoostClassifier().fit(X, y)
    risk = model.predict_proba(X_test)[:, 1]
    assert y.mean() < 0.03
    assert len(model.estimators_) >= 40
    assert auc(y_test, risk) > auc(y_test, X_test[:, 0] - 0.5 * X_test[:, 1]) - 0.01
    assert risk.mean() == pytest.approx(y.mean(), rel=0.1)


def test_a_weak_learner_is_scikit_learns_linear_svm():
    X, _ = cohort(2, 400)
    y = np.argsort(np.argsort(X[:, 0] + np.random.default_rng(0).normal(size=400))) >= 200  # so it draws everyone
    model = RUSBoostClassifier(1, C=0.3).fit(X, y)
    theirs = LinearSVC(C=0.3, dual=False, tol=1e-10).fit(model.scaler_.transform(X), y)
    assert model.estimators_[0].coef_ == pytest.approx(theirs.coef_, abs=1e-6)
    assert model.estimators_[0].intercept_ == pytest.approx(theirs.intercept_, abs=1e-6)


def test_rusboost_follows_the_m2_formulas():
    X, y = cohort(2, 2000)
    model, rows = RUSBoostClassifier(4).fit(X, y), np.arange(2000)
    weights = np.full(2000, 1 / 2000)
    for learner, vote in zip(model.estimators_, model.estimator_weights_, strict=True):
        h = expit(np.outer(learner.decision_function(model.scaler_.transform(X)), [-1, 1]))
        loss = 0.5 * weights @ (1 - h[rows, y] + h[rows, 1 - y])
        beta = loss / (1 - loss)
        assert vote == pytest.approx(np.log(1 / beta))
        weights *= beta ** (0.5 * (1 + h[rows, y] - h[rows, 1 - y]))
        weights /= weights.sum()


def test_one_sided_selection_without_ties_matches_imbalanced_learn():
    X, y = cohort(3, 2000)
    seed_row = np.flatnonzero(y == 0)[0]
    condensed = np.flatnonzero((y == 1) | (cdist(X, X[y == 1]).min(axis=1) < cdist(X, X[[seed_row]])[:, 0]))
    condensed = np.union1d(condensed, [seed_row])
    links = TomekLinks()
    links.fit_resample(X[condensed], y[condensed])
    assert len(links.sample_indices_) < len(condensed) < 2000
    assert np.flatnonzero(one_sided(X, y == 1, seed_row)).tolist() == condensed[links.sample_indices_].tolist()


def test_ties_by_hand():
    # Common rows: the seed at 0; 1, nearer the seed than any rare row; 5, tied between them; 11, linked to 10;
    # two at 21, whose nearest is each other; 29 and 31, tied as the nearest to 30; and 40, linked to its double.
    common, rare = [0, 1, 5, 11, 21, 21, 29, 31, 40], [10, 20, 30, 40]
    kept = one_sided(np.array([common + rare], dtype=float).T, np.arange(13) >= 9, 0)
    assert np.array(common + rare)[~kept].tolist() == [1, 11, 40]


def test_the_sampler_in_a_pipeline_keeps_every_case_at_three_to_seven():
    X, y = cohort(4)
    pipeline = make_pipeline(OneSidedUndersampler(), LogisticRegression()).fit(X, np.where(y, "a", "b"))
    assert np.bincount(y[pipeline[0].sample_indices_]).tolist() == [round(y.sum() * 7 / 3), y.sum()]
    assert len(pipeline.predict(X)) == len(y)


def test_the_correction_restores_calibration():
    (X, y), (X_test, y_test) = cohort(5, 30_000), cohort(6, 30_000)
    sampler = OneSidedUndersampler(one_sided=False)
    for correct, expected in [(True, 0), (False, np.log(y.mean() / (1 - y.mean()) * 7 / 3))]:
        risk = UndersampledClassifier(LogisticRegression(), sampler, correct).fit(X, y).predict_proba(X_test)[:, 1]
        assert calibration_line(y_test, risk).intercept == pytest.approx(expected, abs=0.15)


@pytest.mark.parametrize(
    ("model", "method", "tolerance"),
    [
        (SVC(gamma=0.5, tol=1e-6), "decision_function", 1e-4),
        (RandomForestClassifier(300, max_samples=1.0, random_state=0), "predict_proba", 0.02),
    ],
)
def test_merging_rows_gives_the_same_model(model, method, tolerance):
    X = np.random.default_rng(0).integers(0, 2, (600, 3))
    y = np.random.default_rng(1).binomial(1, 0.1 + 0.3 * X[:, 0] + 0.4 * X[:, 1])
    merged = getattr(MergedRows(model).fit(X, y), method)(X)
    assert merged == pytest.approx(getattr(model.fit(X, y), method)(X), abs=tolerance)
