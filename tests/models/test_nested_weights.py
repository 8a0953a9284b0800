"""Weights reach every classifier inside another, with their own rows, or the fit is refused."""

import numpy as np
import pandas as pd
import pytest
from imblearn.pipeline import make_pipeline as sampling_pipeline
from imblearn.under_sampling import RandomUnderSampler
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier, StackingClassifier, VotingClassifier
from sklearn.feature_selection import SelectFromModel
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from fracturebook import models
from fracturebook.cohort.models import build_models
from fracturebook.data import Cohort, FollowUp
from fracturebook.evaluation import cross_validate, fit_for_risk, prepared
from fracturebook.models.forest import RiskForest
from fracturebook.models.merging import MergedRows
from fracturebook.models.super_learner import convex_weights
from fracturebook.models.tuning import TunedClassifier
from fracturebook.models.undersampling import RowCap

GENERATOR = np.random.default_rng(0)
X = GENERATOR.normal(size=(300, 2))
Y = GENERATOR.binomial(1, expit(1.5 * X[:, 1]))
WEIGHTS = np.where(Y, 1, 3) * GENERATOR.integers(1, 3, len(Y))
GROUPS = np.arange(len(Y)) // 2
LOGISTIC = LogisticRegression(tol=1e-10)
KNN = KNeighborsClassifier()


class Witness(ClassifierMixin, BaseEstimator):
    """Notes, for each fit, whether each row's weight was the one in its first column."""

    weighted = []  # noqa: RUF012

    def fit(self, X, y, sample_weight=None):
        self.weighted.append(np.array_equal(X[:, 0], sample_weight))
        self.classes_ = np.unique(y)
        return self

    def decision_function(self, X):
        return X[:, 1]

    def predict(self, X):
        return (X[:, 1] > 0).astype(int)


class RiskWitness(Witness):
    def predict_proba(self, X):
        return expit(np.column_stack([-X[:, 1], X[:, 1]]))


def search(model, **settings):
    return GridSearchCV(model, {}, cv=2, error_score="raise", **settings)


def risks(model, rows=X):
    return model.predict_proba(rows)[:, 1]


WRAPPERS = {
    "pipelines": lambda model: make_pipeline("passthrough", prepared(model, scaler="passthrough")),
    "search": search,
    "search of a pipeline": lambda model: search(make_pipeline(StandardScaler(with_mean=False, with_std=False), model)),
    "two searches": lambda model: search(search(model), scoring="roc_auc"),
    "calibration": lambda model: CalibratedClassifierCV(search(make_pipeline(model)), cv=2),
    "tuned": lambda model: TunedClassifier([model], search_rows=100),
    "super learner": lambda model: models.SuperLearner([("inner", model), ("plain", LOGISTIC)], cv=2),
    "undersampled": lambda model: models.UndersampledClassifier(model, RowCap(100)),
    "search of ours": lambda model: search(models.UndersampledClassifier(search(model), RowCap(100))),
    "stack": lambda model: StackingClassifier([("inner", model)], LOGISTIC, cv=2),
    "merged": MergedRows,
}


@pytest.mark.parametrize("groups", [None, GROUPS], ids=["rows", "groups"])
@pytest.mark.parametrize("inner", [Witness(), RiskWitness()], ids=["scores", "risks"])
@pytest.mark.parametrize("name", WRAPPERS)
def test_every_inner_fit_has_the_weights_of_its_rows(name, inner, groups):
    Witness.weighted.clear()
    table = np.column_stack([WEIGHTS, X[:, 1]])
    fitted = fit_for_risk(WRAPPERS[name](inner), table, Y, groups, 0, sample_weight=WEIGHTS)
    assert risks(fitted, table).shape == Y.shape
    assert set(Witness.weighted) == {True}


@pytest.mark.parametrize("name", WRAPPERS)
def test_a_classifier_that_takes_no_weights_is_refused_by_name(name):
    with pytest.raises(ValueError, match=r"KNeighborsClassifier takes no sample_weight.*Leave it out"):
        fit_for_risk(WRAPPERS[name](KNN), X, Y, None, 0, sample_weight=WEIGHTS)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (GridSearchCV(make_pipeline(LOGISTIC), {"logisticregression": [KNN]}), "KNeighborsClassifier takes no"),
        (sampling_pipeline(RandomUnderSampler(), LOGISTIC), "UndersampledClassifier"),
        (search(LOGISTIC, scoring=lambda model, X, y: 0), "make_scorer"),
    ],
)
def test_other_ways_to_lose_the_weights_are_refused(model, message):
    with pytest.raises(ValueError, match=message):
        fit_for_risk(model, X, Y, None, 0, sample_weight=WEIGHTS)


def test_the_super_learner_refuses_such_a_candidate_and_does_not_just_drop_it():
    with pytest.raises(ValueError, match="KNeighborsClassifier takes no"):
        models.SuperLearner([("near", KNN), ("plain", LOGISTIC)]).fit(X, Y, sample_weight=WEIGHTS)


@pytest.mark.parametrize(
    "model",
    [
        AdaBoostClassifier(DecisionTreeClassifier(max_depth=1), n_estimators=3),
        VotingClassifier([("plain", LOGISTIC), ("bayes", GaussianNB())], voting="soft"),
        MergedRows(LOGISTIC),
    ],
)
def test_weights_mean_repeated_rows(model):
    weighted = fit_for_risk(model, X, Y, None, 0, sample_weight=WEIGHTS)
    repeated = fit_for_risk(model, X.repeat(WEIGHTS, axis=0), Y.repeat(WEIGHTS), None, 0)
    assert risks(weighted) == pytest.approx(risks(repeated), abs=1e-6)


@pytest.mark.parametrize("scoring", [None, "accuracy", ["accuracy"]])
def test_a_search_scores_with_the_weights(scoring):
    guess = make_pipeline(SelectFromModel(LOGISTIC), DummyClassifier(strategy="constant", constant=1))
    folds = list(KFold(2).split(X))
    model = GridSearchCV(guess, {}, cv=folds, scoring=scoring, refit="accuracy")
    by_hand = np.mean([np.average(Y[test], weights=WEIGHTS[test]) for _, test in folds])
    assert fit_for_risk(model, X, Y, None, 0, sample_weight=WEIGHTS).best_score_ == pytest.approx(by_hand)


OURS = [
    TunedClassifier([LOGISTIC, SVC()]),
    models.SuperLearner([("plain", LOGISTIC), ("svm", SVC())], cv=3),
    models.UndersampledClassifier(LOGISTIC, RowCap(200)),
    MergedRows(LOGISTIC),
    models.TSDPSOSVC(cv=2, n_particles=4, max_evaluations=6, n_jobs=1),
]


@pytest.mark.parametrize("model", OURS, ids=lambda model: type(model).__name__)
def test_weight_zero_leaves_a_row_out_and_weight_one_changes_nothing(model):
    kept = np.arange(len(Y)) % 3 > 0
    weighted = risks(model.fit(X, Y, sample_weight=kept))
    assert weighted == pytest.approx(risks(model.fit(X[kept], Y[kept])), abs=1e-6)


def test_a_row_of_weight_zero_is_left_out_of_the_preparation_too():
    kept = X[:, 0] > 0
    fitted = fit_for_risk(make_pipeline(StandardScaler(), LOGISTIC), X, Y, GROUPS, 0, sample_weight=kept)
    assert fitted[0].mean_ == pytest.approx(X[kept].mean(axis=0))


@pytest.mark.parametrize("model", [*OURS, SVC()], ids=lambda model: type(model).__name__)
def test_the_mean_risk_is_the_weighted_share(model):
    fitted = fit_for_risk(model, X, Y, None, 0, sample_weight=WEIGHTS)
    share = np.average(Y, weights=WEIGHTS)
    assert Y.mean() - share > 0.2
    assert np.average(risks(fitted), weights=WEIGHTS) == pytest.approx(share, abs=0.03)


@pytest.mark.parametrize("model", OURS, ids=lambda model: type(model).__name__)
def test_weights_that_leave_one_class_are_refused(model):
    with pytest.raises(ValueError, match="one class"):
        model.fit(X, Y, sample_weight=Y)


def test_the_least_squares_treat_weights_as_repeated_rows():
    predictions = expit(X)
    repeated = convex_weights(predictions.repeat(WEIGHTS, axis=0) ** [1, 3], Y.repeat(WEIGHTS))
    assert convex_weights(predictions ** [1, 3], Y, WEIGHTS) == pytest.approx(repeated)


def test_the_brier_scores_are_weighted():
    always = DummyClassifier(strategy="constant", constant=1)
    never = DummyClassifier(strategy="constant", constant=0)
    ensemble = models.SuperLearner([("always", always), ("never", never)]).fit(X, Y, sample_weight=WEIGHTS)
    share = np.average(Y, weights=WEIGHTS)
    assert ensemble.cv_risk_ == pytest.approx([1 - share, share])
    tuned = TunedClassifier([always, never]).fit(X, Y, sample_weight=WEIGHTS)
    assert tuned.cv_risk_ == pytest.approx([1 - share, share], abs=0.005)


def test_the_prior_correction_uses_weighted_prevalences():
    weights = WEIGHTS * (np.arange(len(Y)) >= 50)
    fitted = models.UndersampledClassifier(DummyClassifier(), RowCap(60)).fit(X, Y, sample_weight=weights)
    assert risks(fitted) == pytest.approx(np.average(Y, weights=weights))
    assert fitted.sample_indices_.min() >= 50


def test_a_weighted_forest_does_not_lean_towards_the_lighter_class():
    generator = np.random.default_rng(0)
    people = generator.normal(size=(4000, 4))
    outcome = generator.binomial(1, expit(people[:, 0] - 1.5))
    seen = np.flatnonzero(outcome | (generator.random(len(outcome)) < 0.4))  # the other non-cases are censored
    weights = np.where(outcome[seen], 1, 2.5)
    newcomers = generator.normal(size=(10_000, 4))

    def excess(forest):
        forest.fit(people[seen], outcome[seen], weights)
        return risks(forest, newcomers).mean() - np.average(outcome[seen], weights=weights)

    assert excess(RandomForestClassifier(40, min_samples_leaf=5, random_state=0)) > 0.025
    assert abs(excess(RiskForest(40))) < 0.01


@pytest.mark.filterwarnings("ignore:k=50 is greater")
def test_mean_risks_match_the_observed_risk_when_half_are_censored_and_a_quarter_die():
    generator = np.random.default_rng(0)
    people = pd.DataFrame(generator.normal(size=(4000, 3)), columns=["age", "density", "noise"])
    censoring = generator.uniform(3, 11.8, len(people))
    fracture = generator.exponential(45 * np.exp(0.5 * people["density"] - 0.7 * people["age"]))
    death = generator.exponential(33 * np.exp(-0.6 * people["age"]))
    times = np.column_stack([censoring, fracture, death])
    follow_up = FollowUp(times.min(axis=1), times.argmin(axis=1), 10)
    cohort = Cohort("simulated", people, follow_up.y, follow_up=follow_up)
    names = ["spline", "forest", "xgboost", "svm", "superlearner"]
    result = cross_validate(build_models(names, 0, trees=20), cohort, n_splits=3, n_repeats=1, n_jobs=1)
    assert follow_up.y[follow_up.weights > 0].mean() > follow_up.risk + 0.1  # what an unweighted fit would learn
    assert result.risks[names].mean().to_numpy() == pytest.approx(follow_up.risk, abs=0.01)
