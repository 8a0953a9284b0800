import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.utils.estimator_checks import estimator_checks_generator

from fracturebook import models
from fracturebook.models.base import BinaryClassifier


class BinarisedFuzzyTransformer(models.FuzzyTransformer):
    """The checks feed continuous columns, which the transformer must refuse. Here they are cut in two first."""

    def _present(self, values, position):
        return super()._present((values.astype(float) > 0.5).astype(int), position)


class SnappedFuzzyRuleClassifier(models.FuzzyRuleClassifier):
    """Likewise: each row is moved to a cell that has a rule."""

    def _look_up(self, memberships):
        return super()._look_up(memberships[:, [0, -1]] > 0.5)


class OneSetRegression(models.ConditionalLogisticRegression):
    """The checks have no matched sets, so all rows form one; and they separate the classes, so it is penalised."""

    def fit(self, X, y):
        return super().fit(X, y, np.zeros(len(np.atleast_1d(np.asarray(y)))))

    def decision_function(self, X):
        return super().decision_function(X) - self.mean_score_  # the checks expect the classes to part at zero

    def predict(self, X):
        return BinaryClassifier.predict(self, X)

    def _risk(self, X):
        return expit(self.decision_function(X))

    predict_proba = BinaryClassifier.predict_proba


ESTIMATORS = [
    models.TSDPSOSVC((0.1, 10), cv=2, n_particles=4, max_evaluations=6, n_jobs=1),
    models.StepwiseLogisticRegression(),
    models.RUSBoostClassifier(5),
    models.OneSidedUndersampler(),
    models.UndersampledClassifier(LogisticRegression()),
    models.SuperLearner([("logistic", LogisticRegression()), ("bayes", GaussianNB())], cv=3),
    OneSetRegression(alpha=1),
    models.ANNEnsembleClassifier(n_splits=3, n_repeats=1, n_starts=2, max_epochs=30),
    BinarisedFuzzyTransformer(),
    SnappedFuzzyRuleClassifier(),
    models.PCVMClassifier(),
]
EXEMPT = {
    (models.TSDPSOSVC, "check_class_weight_classifiers"): "calibration undoes the shift that weights cause",
    (BinarisedFuzzyTransformer, "check_estimators_nan_inf"): "columns in no group may hold anything",
    (SnappedFuzzyRuleClassifier, "check_classifiers_train"): "fixed rules do not learn from the outcome",
    (SnappedFuzzyRuleClassifier, "check_classifiers_classes"): "fixed rules do not learn from the outcome",
}


def name(check):
    return getattr(check, "func", check).__name__


CASES = [
    pytest.param(copy, check, id=f"{type(copy).__name__}-{name(check)}")
    for estimator in ESTIMATORS
    for copy, check in estimator_checks_generator(estimator)
    if (type(copy), name(check)) not in EXEMPT and name(check) != "check_array_api_input"  # we take NumPy only
]


@pytest.mark.filterwarnings("ignore:Separation by")  # the checks' classes are separable
@pytest.mark.parametrize(("estimator", "check"), CASES)
def test_scikit_learn_contract(estimator, check):
    check(estimator)


def test_every_public_estimator_is_checked():
    public = [getattr(models, name) for name in models.__all__]
    for kind in (kind for kind in public if isinstance(kind, type)):
        assert any(isinstance(estimator, kind) for estimator in ESTIMATORS), kind
