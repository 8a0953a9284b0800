import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from fracturebook.data import Cohort
from fracturebook.metrics import calibration_line
from fracturebook.models.fitting import fit_for_risk
from fracturebook.numerics.folds import make_folds


@pytest.mark.parametrize("seed", range(10))
def test_folds_partition_the_rows_keep_groups_whole_and_hold_both_classes(seed):
    generator = np.random.default_rng(seed)
    groups, y = generator.geometric(0.03, 300).astype(str), generator.random(300) < 0.1
    folds = make_folds(y, groups, random_state=seed)
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(300))
    for train, test in folds:
        assert not set(groups[train]) & set(groups[test])
        assert set(y[test]) == {False, True}


def test_folds_are_stratified_and_repeats_differ():
    y = np.arange(100) < 10
    folds = make_folds(y, n_repeats=2)
    assert [(len(test), y[test].sum()) for _, test in folds] == [(20, 2)] * 10
    assert set(folds[0][1]) != set(folds[5][1])


def test_too_few_events_for_the_folds():
    with pytest.raises(ValueError, match="only 3 rows"):
        make_folds(np.arange(50) < 3)


@pytest.mark.parametrize("last", [SVC(), GridSearchCV(LogisticRegression(), {"C": [1, 2]}, cv=3)])
def test_groups_reach_inner_splits(last):
    groups = np.repeat(np.arange(30), 2)
    X = np.random.default_rng(0).normal(size=(60, 2))
    fitted = fit_for_risk(make_pipeline(StandardScaler(), last), X, groups % 2, groups, 0)[-1]
    splits = fitted.folds_ if isinstance(last, SVC) else fitted.cv
    assert len(splits) == 3
    assert not any(set(groups[train]) & set(groups[test]) for train, test in splits)


@pytest.mark.parametrize("seed", range(5))
def test_a_heavily_penalised_svm_keeps_its_ranking_and_is_calibrated(seed):
    generator = np.random.default_rng(seed)
    X = generator.normal(size=(3400, 3))
    y = (X[:, 0] + generator.logistic(size=3400) > 1).astype(int)
    svm = SVC(C=0.001, gamma=0.01, class_weight="balanced")
    risk = fit_for_risk(svm, X[:400], y[:400], None, seed).predict_proba(X[400:])[:, 1]
    assert calibration_line(y[400:], risk) == pytest.approx((1, 0), abs=0.5)


@pytest.mark.parametrize("share", [0.1, 0.2, 1 / 3, 0.3, 0.75])
def test_a_cohort_splits_itself_in_proportion_and_keeps_groups_whole(share):
    groups = np.arange(1200) // 2
    train, test = Cohort("", pd.DataFrame(index=range(1200)), groups % 4 == 0, groups=groups).split(share, seed=3)
    assert sorted([*train.X.index, *test.X.index]) == list(range(1200))
    assert not set(train.groups) & set(test.groups)
    assert (len(test.y), test.y.sum()) == pytest.approx((1200 * share, 300 * share), abs=2)
    if 1 / share % 1 == 0:
        assert list(test.X.index) == list(make_folds(groups % 4 == 0, groups, round(1 / share), random_state=3)[0][1])
