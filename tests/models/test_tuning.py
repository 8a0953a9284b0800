import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from fracturebook.models.tuning import TunedClassifier


def test_a_model_that_memorises_twins_wins_only_if_groups_are_divided():
    generator = np.random.default_rng(0)
    groups = np.repeat(np.arange(100), 4)
    X = generator.normal(size=(100, 3))[groups]
    y = generator.integers(0, 2, 100)[groups]
    search = TunedClassifier([KNeighborsClassifier(1), DummyClassifier()], search_rows=300)
    assert search.fit(X, y).best_index_ == 0
    assert search.fit(X, y, groups).best_index_ == 1


def test_drafts_choose_and_the_candidate_is_fitted_on_all_rows():
    X = np.random.default_rng(0).normal(size=(400, 2))
    drafts = [SVC(kernel="linear"), SVC()]
    search = TunedClassifier([DummyClassifier(), GaussianNB()], drafts, 150).fit(X, abs(X[:, 0]) > 1)
    assert search.best_estimator_.class_count_.sum() == 400
