import numpy as np
import pytest
from sklearn.datasets import make_moons

from fracturebook.models import TSDPSOSVC, ANNEnsembleClassifier, PCVMClassifier, RUSBoostClassifier


@pytest.mark.parametrize(
    ("estimator", "name", "value"),
    [
        (ANNEnsembleClassifier, "hidden_units", 2.5),
        (ANNEnsembleClassifier, "n_splits", 1),
        (ANNEnsembleClassifier, "sigma", np.nan),
        (PCVMClassifier, "gamma", "scale"),
        (PCVMClassifier, "gamma", 0),
        (PCVMClassifier, "n_candidates", 1),
        (PCVMClassifier, "max_iter", None),
        (PCVMClassifier, "shrinkage", "no"),
        (RUSBoostClassifier, "n_estimators", 0),
        (TSDPSOSVC, "search_rows", 5),
        (TSDPSOSVC, "resolution", -1),
    ],
)
def test_a_bad_setting_is_named(estimator, name, value):
    with pytest.raises((TypeError, ValueError), match=name):
        estimator(**{name: value}).fit(*make_moons(60, random_state=0))
