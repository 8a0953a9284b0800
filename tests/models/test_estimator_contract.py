"""scikit-learn's conventions, for the three estimators that refuse the input which its own checks give."""

import pickle
from dataclasses import dataclass
from typing import Any

import joblib
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import DataConversionWarning, NotFittedError
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from fracturebook.models import ConditionalLogisticRegression, FuzzyRuleClassifier, FuzzyTransformer

X = np.random.default_rng(0).integers(0, 2, (80, 2)).astype(float)
Y = np.tile([1, 0], 40)
SETS = np.repeat(np.arange(40), 2)


@dataclass
class Case:
    estimator: Any
    method: str
    fit_params: dict

    def fit(self, X=X, y=Y):
        return clone(self.estimator).fit(X, y, **self.fit_params)

    def output(self, fitted, X=X):
        return getattr(fitted, self.method)(X)


MATCHED = Case(ConditionalLogisticRegression(), "decision_function", {"groups": SETS})
RULES = Case(FuzzyRuleClassifier(), "predict_proba", {})
TRANSFORM = Case(FuzzyTransformer([[0], [0, 1]], negate=[1]), "transform", {})


@pytest.fixture(params=[MATCHED, RULES, TRANSFORM], ids=lambda case: type(case.estimator).__name__)
def case(request):
    return request.param


def test_fit_returns_the_estimator_and_adds_only_fitted_attributes(case):
    model = clone(case.estimator)
    assert model.fit(X, Y, **case.fit_params) is model
    check_is_fitted(model)
    assert model.get_params() == case.estimator.get_params()
    added = vars(model).keys() - vars(case.estimator).keys()
    assert all(name.startswith("_") or name.endswith("_") for name in added)


def test_a_clone_is_unfitted_and_a_refit_forgets_the_first(case):
    model = case.fit(1 - X)
    with pytest.raises(NotFittedError):
        case.output(clone(model))
    assert_array_equal(case.output(model.fit(X, Y, **case.fit_params)), case.output(case.fit()))


def test_a_pickle_answers_the_same(case):
    model = case.fit()
    assert_array_equal(case.output(pickle.loads(pickle.dumps(model))), case.output(model))


def test_a_pipeline_answers_the_same(case):
    params = {f"last__{name}": value for name, value in case.fit_params.items()}
    pipeline = Pipeline([("last", clone(case.estimator))]).fit(X, Y, **params)
    assert_array_equal(case.output(pipeline), case.output(case.fit()))


def test_answering_changes_nothing(case):
    model = case.fit()
    before = joblib.hash(vars(model))
    case.output(model)
    assert joblib.hash(vars(model)) == before


def test_a_row_does_not_depend_on_the_others(case):
    model = case.fit()
    assert_allclose(case.output(model, X[::-3]), case.output(model)[::-3])
    assert_allclose(case.output(model, X[:1]), case.output(model)[:1])


@pytest.mark.parametrize(
    "same",
    [
        *(X.astype(kind) for kind in (np.float32, int, object)),
        np.asfortranarray(X),
        np.broadcast_to(X, X.shape),
        X.tolist(),
    ],
    ids=["float32", "int", "object", "by column", "read-only", "list"],
)
def test_the_container_does_not_matter(case, same):
    assert_allclose(case.output(case.fit(same), same), case.output(case.fit()))


def test_column_names_are_kept_and_checked(case):
    table = pd.DataFrame(X, columns=["smokes", "drinks"])
    model = case.fit(table)
    assert list(model.feature_names_in_) == ["smokes", "drinks"]
    with pytest.raises(ValueError, match="feature names should match"):
        case.output(model, table[["drinks", "smokes"]])


def test_the_shape_is_kept_and_checked(case):
    model = case.fit()
    assert model.n_features_in_ == 2
    with pytest.raises(ValueError, match="expecting 2 features"):
        case.output(model, X[:, :1])
    with pytest.raises(ValueError, match="Reshape your data"):
        case.output(model, X[0])


@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_missing_and_infinite_values_are_refused(case, bad):
    spoilt = X.copy()
    spoilt[3, 0] = bad
    model = case.fit()
    with pytest.raises(ValueError, match=r"(?i)nan|inf"):
        case.fit(spoilt)
    with pytest.raises(ValueError, match=r"(?i)nan|inf"):
        case.output(model, spoilt)


@pytest.mark.parametrize("case", [MATCHED, RULES], ids=["matched", "rules"])
def test_a_classifier_takes_words_or_a_column_as_its_outcome(case):
    words = np.array(["no", "yes"])
    expected = case.fit().predict(X)
    assert_array_equal(case.fit(y=words[Y]).predict(X), words[expected])
    with pytest.warns(DataConversionWarning):
        assert_array_equal(case.fit(y=Y[:, None]).predict(X), expected)


def test_the_transform_names_its_output():
    table = clone(TRANSFORM.estimator).set_output(transform="pandas").fit_transform(X)
    assert list(table) == ["y1", "y2"]
    assert_array_equal(table, TRANSFORM.output(TRANSFORM.fit()))
