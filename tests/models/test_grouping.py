import numpy as np
import pytest
from imblearn.pipeline import make_pipeline as sampling_pipeline
from imblearn.under_sampling import RandomUnderSampler
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.ensemble import (
    AdaBoostClassifier,
    BaggingClassifier,
    GradientBoostingClassifier,
    HistGradientBoostingClassifier,
    StackingClassifier,
    VotingClassifier,
)
from sklearn.feature_selection import RFECV, SelectFromModel, SequentialFeatureSelector
from sklearn.linear_model import LassoCV, LogisticRegression
from sklearn.model_selection import GridSearchCV, GroupKFold, GroupShuffleSplit, KFold, TunedThresholdClassifierCV
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import TargetEncoder

from fracturebook import models
from fracturebook.evaluation import cross_validate, fit_for_risk, prepared
from fracturebook.models import grouping
from fracturebook.models.merging import MergedRows

GROUPS = np.tile(np.arange(40), 3)
Y = (GROUPS % 3 == 0).astype(int)
X = np.column_stack([GROUPS, np.random.default_rng(0).normal(Y)])  # the first column tells each row's group
LOGISTIC = LogisticRegression()


class Witness(ClassifierMixin, BaseEstimator):
    """Notes, for each fit, whether it had all three rows of each of its groups."""

    whole = []  # noqa: RUF012

    def fit(self, X, y):
        self.whole.append(set(np.unique(X[:, 0], return_counts=True)[1]) == {3})
        self.classes_ = np.unique(y)
        self.coef_ = np.arange(X.shape[1], 0, -1)
        return self

    def predict_proba(self, X):
        return np.full((len(X), 2), 0.5)

    def predict(self, X):
        return np.zeros(len(X), dtype=int)


def search(model, cv=2):
    return GridSearchCV(model, {}, cv=cv, error_score="raise")


def stack(base=LOGISTIC, final=LOGISTIC):
    return StackingClassifier([("inner", base)], final, cv=2)


@pytest.mark.parametrize(
    "model",
    [
        search(CalibratedClassifierCV(Witness(), cv=2)),
        search(search(Witness(), GroupKFold(2))),
        search(prepared(search(Witness()), scaler="passthrough")),
        search(models.SuperLearner([("inner", search(Witness()))], cv=2)),
        search(models.UndersampledClassifier(search(Witness()), models.OneSidedUndersampler(None, False))),
        make_pipeline(RFECV(Witness(), cv=2), "passthrough", LOGISTIC),
        VotingClassifier([("inner", search(Witness())), ("plain", LOGISTIC)], voting="soft"),
        TunedThresholdClassifierCV(models.SuperLearner([("inner", Witness()), ("plain", LOGISTIC)], cv=2), cv=2),
        stack(Witness()),
        search(make_pipeline(RFECV(Witness(), cv=2), LOGISTIC)),
        make_pipeline(make_column_transformer((RFECV(Witness(), cv=2), [0, 1])), LOGISTIC),
        sampling_pipeline(RFECV(Witness(), cv=2), LOGISTIC),
    ],
)
def test_no_nested_fit_sees_part_of_a_group(model):
    Witness.whole.clear()
    assert fit_for_risk(model, X, Y, GROUPS, 0).predict_proba(X).shape == (120, 2)
    assert len(Witness.whole) > 1
    assert all(Witness.whole)


@pytest.mark.parametrize(
    "step",
    [TargetEncoder(cv=3), SelectFromModel(LassoCV(cv=3)), SequentialFeatureSelector(LOGISTIC, cv=3)],
)
@pytest.mark.parametrize("nested", [False, True])
def test_an_earlier_step_splits_by_group(step, nested, monkeypatch):
    given = []
    folds = grouping.inner_folds
    monkeypatch.setattr(
        grouping, "inner_folds", lambda y, groups, *rest: given.append(groups) or folds(y, groups, *rest)
    )
    step = make_column_transformer((step, [0, 1])) if nested else step
    fit_for_risk(make_pipeline(step, LOGISTIC), X, Y, GROUPS, 0)
    assert given
    assert all(np.array_equal(groups, GROUPS) for groups in given)


def test_target_encoding_of_the_group_itself_learns_nothing():
    encoder = make_column_transformer((TargetEncoder(), [0]))
    fitted = fit_for_risk(make_pipeline(encoder, LOGISTIC), X, Y, GROUPS, 0)
    assert abs(fitted[-1].coef_[0, 0]) < 0.5  # with a leak it is above 4


@pytest.mark.parametrize("wrap", [search, lambda model: BaggingClassifier(model, 2, bootstrap=False, max_samples=0.8)])
def test_our_own_estimators_get_the_groups_of_their_rows(wrap, monkeypatch):
    matches = []
    fit = models.ANNEnsembleClassifier.fit

    def watched(self, X, y, groups=None):
        matches.append(np.array_equal(X[:, 0], groups))
        return fit(self, X, y, groups)

    monkeypatch.setattr(models.ANNEnsembleClassifier, "fit", watched)
    network = models.ANNEnsembleClassifier(n_splits=2, n_repeats=1, n_starts=1, max_epochs=2)
    fit_for_risk(wrap(network), X, Y, GROUPS, 0)
    assert set(matches) == {True}


@pytest.mark.parametrize(
    "model",
    [
        search(LOGISTIC, KFold(3)),
        search(search(LOGISTIC, KFold(3))),
        search(LOGISTIC, [(np.arange(60), np.arange(60, 120))]),
        search(stack()),
        stack(search(LOGISTIC)),
        stack(final=models.ANNEnsembleClassifier()),
        sampling_pipeline(RandomUnderSampler(), search(LOGISTIC)),
        sampling_pipeline(RandomUnderSampler(), models.ANNEnsembleClassifier()),
        MergedRows(models.TSDPSOSVC()),
        AdaBoostClassifier(CalibratedClassifierCV()),
        MLPClassifier(early_stopping=True),
        search(HistGradientBoostingClassifier(early_stopping=True)),
        GradientBoostingClassifier(n_iter_no_change=3),
        GridSearchCV(MLPClassifier(), {"early_stopping": [True]}),
        GridSearchCV(make_pipeline(LOGISTIC), {"logisticregression": [models.ANNEnsembleClassifier()]}),
    ],
)
def test_a_split_that_would_divide_a_group_is_refused(model):
    with pytest.raises(ValueError, match="would leak"):
        fit_for_risk(model, X, Y, GROUPS, 0)


@pytest.mark.parametrize(
    "model", [sampling_pipeline(RandomUnderSampler(), LOGISTIC), HistGradientBoostingClassifier(max_iter=2)]
)
def test_a_model_that_splits_nothing_is_fitted_as_without_groups(model):
    grouped = fit_for_risk(model, X, Y, GROUPS, 0)
    assert np.array_equal(grouped.predict_proba(X), fit_for_risk(model, X, Y, None, 0).predict_proba(X))


@pytest.mark.parametrize("groups", [GROUPS, np.arange(120)])
def test_a_users_splitter_is_honoured(groups):
    splitter = GroupShuffleSplit(4, test_size=0.4, random_state=1)
    fitted = fit_for_risk(search(LOGISTIC, splitter), X, Y, groups, 0)
    assert [list(test) for _, test in fitted.cv] == [list(test) for _, test in splitter.split(X, Y, groups)]


def test_a_splitter_without_a_seed_gets_one():
    splitter = KFold(3, shuffle=True)
    assert fit_for_risk(search(LOGISTIC, splitter), X, Y, None, 7).cv.random_state == 7
    ensemble = models.SuperLearner([("plain", LOGISTIC)], splitter)
    assert ensemble.fit(X, Y).cv_risk_ == ensemble.fit(X, Y).cv_risk_
    assert splitter.random_state is None


def test_conditional_regression_inside_a_search_gets_its_sets():
    sets = np.arange(120) // 2
    y = np.resize([1, 0], 120)
    x = np.random.default_rng(0).normal(y)[:, None]
    plain = models.ConditionalLogisticRegression(alpha=1)
    both = {"plain": prepared(plain), "search": prepared(search(plain))}
    risks = cross_validate(both, x, y, sets=sets, n_splits=2, n_jobs=1).risks
    assert risks["search"].tolist() == pytest.approx(risks["plain"].tolist())
    with pytest.raises(ValueError, match="would leak"):
        cross_validate(both, x, y, sets // 2, sets=sets, n_splits=2, n_jobs=1)


@pytest.mark.parametrize("sampler", [None, RandomUnderSampler(), models.OneSidedUndersampler(random_state=None)])
def test_the_seed_of_an_undersampled_classifier_reaches_its_sampler(sampler):
    generator = np.random.default_rng(0)
    x = generator.normal(size=(400, 2))
    y = np.arange(400) < 20
    kept = [
        models.UndersampledClassifier(LOGISTIC, sampler, random_state=seed).fit(x, y).sample_indices_.tolist()
        for seed in (1, 1, 2)
    ]
    assert kept[0] == kept[1] != kept[2]
