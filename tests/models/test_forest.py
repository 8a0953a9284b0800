import numpy as np
import pytest
from scipy.special import expit
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from fracturebook.metrics import brier_score
from fracturebook.models import RiskForest
from fracturebook.models.rivals import tuned_booster, tuned_forest
from fracturebook.numerics.trees import descend, grow


@pytest.mark.parametrize("seed", range(3))
def test_each_tree_is_the_one_that_scikit_learn_grows_on_the_same_draw(seed):
    generator = np.random.default_rng(seed)
    bins = generator.integers(0, 12, (3, 900)).astype(np.uint8)
    y = generator.binomial(1, expit(bins[0] / 3 - (bins[1] - 6.0) ** 2 / 10))
    copies = generator.poisson(1, (4, 900))
    trees = grow(bins, y, copies, 60, 3, generator)
    for number, drawn in enumerate(copies):
        rows = np.repeat(np.arange(900), drawn)
        theirs = DecisionTreeClassifier(min_samples_leaf=60, random_state=0).fit(bins.T[rows], y[rows])
        ours = descend(trees, bins, np.full(len(rows), number), rows)
        assert ours == pytest.approx(theirs.predict_proba(bins.T[rows])[:, 1])


def test_its_risks_are_as_good_as_scikit_learns():
    generator = np.random.default_rng(0)
    X = np.column_stack([generator.lognormal(size=(6000, 4)), generator.random((6000, 4)) < 0.2])
    y = generator.binomial(1, expit(np.log(X[:, 0]) * (1 + X[:, 4]) + X[:, 5] - 1))
    ours, theirs = (
        brier_score(y[1000:], forest.fit(X[:1000], y[:1000]).predict_proba(X[1000:])[:, 1])
        for forest in (RiskForest(100), RandomForestClassifier(100, min_samples_leaf=5, random_state=0))
    )
    assert ours < theirs + 0.003


def test_constant_columns_give_the_share_of_cases():
    risk = RiskForest().fit(np.ones((400, 2)), np.arange(400) < 100).predict_proba([[1, 1], [5, -5]])[:, 1]
    assert risk == pytest.approx(0.25, abs=0.005)


@pytest.mark.parametrize("tuned", [tuned_forest, tuned_booster])
@pytest.mark.parametrize("onset", [40, 41, 42])
def test_trees_find_a_threshold_at_any_year_of_age(tuned, onset):
    ages = np.repeat(np.arange(18, 101), 20)
    model = tuned(20, 0).fit(ages[:, None], ages >= onset)
    before, after = model.predict_proba([[onset - 1], [onset]])[:, 1]
    assert after - before > 0.8
