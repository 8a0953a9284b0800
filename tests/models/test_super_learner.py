import numpy as np
import pytest
from sklearn.base import clone
from sklearn.datasets import make_moons
from sklearn.dummy import DummyClassifier
from sklearn.exceptions import FitFailedWarning
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import ExtraTreeClassifier

from fracturebook.models import SuperLearner
from fracturebook.models.super_learner import convex_weights

X, Y = make_moons(200, noise=0.3, random_state=0)


def test_weights_match_r(r_superlearner):
    table, expected = r_superlearner
    assert convex_weights(table.drop(columns="y"), table["y"]) == pytest.approx(expected["weights"], abs=1e-6)


def test_it_is_the_weighted_mean_of_refitted_candidates():
    candidates = {"line": LogisticRegression(), "near": KNeighborsClassifier()}
    model = SuperLearner(list(candidates.items()), cv=KFold(4)).fit(X, Y)
    held = [cross_val_predict(each, X, Y, cv=KFold(4), method="predict_proba")[:, 1] for each in candidates.values()]
    assert model.cv_risk_ == pytest.approx([np.mean((risk - Y) ** 2) for risk in held])
    refitted = np.column_stack([each.fit(X, Y).predict_proba(X)[:, 1] for each in candidates.values()])
    assert model.predict_proba(X)[:, 1] == pytest.approx(refitted @ convex_weights(np.column_stack(held), Y))
    assert model.summary()["best"].idxmax() == "near"


def test_scores_only_duplicates_and_jobs():
    candidates = [("svm", SVC()), ("twin", SVC()), ("tree", ExtraTreeClassifier())]
    one, two = (SuperLearner(candidates, cv=3, n_jobs=jobs).fit(X, Y) for jobs in (1, 2))
    assert one.weights_[:2].sum() > 0.6
    assert one.weights_.sum() == pytest.approx(1)
    assert (one.predict_proba(X) == two.predict_proba(X)).all()


def test_all_zero_weights_fall_back_to_the_best_candidate():
    with pytest.warns(UserWarning, match="Every weight is zero"):
        model = SuperLearner([("never", DummyClassifier(strategy="constant", constant=0))]).fit(X, Y)
    assert model.weights_.tolist() == [1]


def test_a_failing_candidate_is_named_and_the_rest_go_on():
    with pytest.warns(FitFailedWarning, match="'broken'"):
        model = SuperLearner([("broken", LogisticRegression(C=-1)), ("line", LogisticRegression())]).fit(X, Y)
    assert model.weights_.tolist() == [0, 1]


def test_groups_stop_a_memoriser_from_winning():
    noise, groups = np.repeat(np.random.default_rng(0).normal(size=(200, 2)), 2, axis=0), np.arange(400) // 2
    model = SuperLearner([("memory", KNeighborsClassifier(1)), ("nothing", DummyClassifier())])
    assert model.fit(noise, groups % 2).best_name_ == "memory"
    assert model.fit(noise, groups % 2, groups).best_name_ == "nothing"
    with pytest.raises(ValueError, match="divides a group"):
        model.set_params(cv=KFold(3, shuffle=True, random_state=0)).fit(noise, groups % 2, groups)


def test_candidates_and_their_settings_can_be_set_by_name():
    model = SuperLearner([("line", LogisticRegression()), ("near", KNeighborsClassifier())])
    model.set_params(line__C=3, near=SVC(), near__gamma=2, cv=4)
    settings = clone(model).get_params()
    assert [settings[name] for name in ("line__C", "near__gamma", "cv")] == [3, 2, 4]
    assert set(model.get_params(deep=False)) == {"estimators", "cv", "n_jobs", "random_state"}


@pytest.mark.parametrize(
    "candidates", [[], [SVC()], [("a", SVC()), ("a", SVC())], [("a", "svm")], [("a__b", SVC())], [("cv", SVC())]]
)
def test_malformed_candidates_are_refused(candidates):
    with pytest.raises(ValueError, match="name"):
        SuperLearner(candidates).fit(X, Y)
