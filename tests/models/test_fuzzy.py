from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline

from fracturebook.models import FuzzyRuleClassifier, FuzzyTransformer


def test_every_triple():
    triples = list(product([0, 1], repeat=3))
    assert FuzzyTransformer().fit_transform(triples).ravel().tolist() == [0, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 1]


def test_named_groups_with_negation_ignore_other_columns():
    table = pd.DataFrame({"age": [70, 50, 61], "a": [1, 1, 0], "b": [False, True, True], "c": [1.0, 0.0, 1.0]})
    result = FuzzyTransformer([["a", "b"], ["c"]], negate=["b"]).set_output(transform="pandas").fit_transform(table)
    assert result.to_dict("list") == {"y1": [1, 0.5, 0], "y2": [1, 0, 1]}


@pytest.mark.parametrize("value", [2, 0.5, np.nan, "yes", None, pd.NA])
def test_a_value_that_is_not_binary_names_its_column(value):
    good = pd.DataFrame({"a": [0, 1], "smoker": [1, 0]})
    bad = good.assign(smoker=[1, value])
    for attempt in (FuzzyTransformer().fit, FuzzyTransformer().fit(good).transform):
        with pytest.raises(ValueError, match="'smoker' is not binary"):
            attempt(bad)


def test_an_unknown_column_is_named():
    with pytest.raises(ValueError, match="no column 'z'"):
        FuzzyTransformer([["z"]]).fit(pd.DataFrame({"a": [0, 1]}))


def test_rules_are_mirrored_only_where_undefined():
    rules = FuzzyRuleClassifier({(0, 1): 0.2, (1, 0): 0.9, (0.5, 1): 0.5}).fit([[0, 1]], ["ill", "well"])
    cells = [[0, 1], [1, 0], [1, 0.5]]
    assert rules.fuzzy_output(cells).tolist() == [0.2, 0.9, 0.5]
    assert rules.predict(cells).tolist() == ["ill", "well", "ill"]


def test_an_undefined_cell_is_an_error_without_mirroring():
    with pytest.raises(ValueError, match="No rule covers"):
        FuzzyRuleClassifier(symmetric=False).fit([[1, 1]]).predict([[0, 1]])


def test_the_pipeline_ignores_the_outcome():
    X = np.random.default_rng(0).integers(0, 2, (50, 6))
    model = make_pipeline(FuzzyTransformer(), FuzzyRuleClassifier())
    assert (model.fit(X, X[:, 0]).predict(X) == model.fit(X, 1 - X[:, 0]).predict(X)).all()
