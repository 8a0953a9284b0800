import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.svm import SVC

from fracturebook.models.svm import MatrixSVC

X = np.random.default_rng(0).normal(size=(300, 4))
Y = np.where(X[:, 0] + X[:, 1] ** 2 > 1, "case", "control")


@pytest.mark.parametrize(
    ("settings", "values", "y"),
    [
        ({"class_weight": "balanced"}, X, Y),
        ({"C": 100, "gamma": 0.01}, X + 1e4, Y),
        ({"kernel": "linear"}, X, Y),
        ({}, csr_array(X), Y),
        ({}, X, np.arange(300) % 3),
    ],
)
def test_the_margins_are_scikit_learns(settings, values, y):
    expected = SVC(**settings).fit(values, y).decision_function(values)
    assert MatrixSVC(**settings).fit(values, y).decision_function(values) == pytest.approx(expected, abs=1e-9)
