import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import LogisticRegression

from fracturebook.evaluation import cross_validate
from fracturebook.papers.protocol import methods, summaries
from fracturebook.papers.protocol.learners import Logistic
from fracturebook.papers.protocol.methods import CORRECTED, GAIN, OURS, OWN, T_TEST
from fracturebook.papers.protocol.simulation import simulate, truth
from fracturebook.papers.protocol.worlds import BASELINE, BOTH, RIVAL, WORLDS


@pytest.mark.parametrize("name", ["Noise", "Equal trees", "Repeated patients", "Matched sets"])
def test_the_lean_loop_gives_what_cross_validate_gives(name):
    world = WORLDS[name]
    people = world.draw(1)
    lean = methods.out_of_fold(world, people, seed=3)
    real = cross_validate(world.models, people.X, people.y, people.groups, sets=people.sets, seed=3, n_jobs=1)
    pd.testing.assert_frame_equal(lean.compare(BASELINE), real.compare(BASELINE))
    pd.testing.assert_frame_equal(lean.summary(["AUC"]), real.summary(["AUC"]).loc[[BASELINE, RIVAL]])


def test_the_lean_regression_is_scikit_learns():
    X, y, *_ = WORLDS["Rare outcome"].draw(0)
    expected = LogisticRegression(tol=1e-10, max_iter=1000).fit(X, y).predict_proba(X)
    assert Logistic(BOTH).fit(X, y).predict_proba(X) == pytest.approx(expected, abs=1e-4)


def test_the_intervals_over_folds_are_scipys_and_half_as_wide_again():
    world = WORLDS["Real gain"]
    result = methods.out_of_fold(world, world.draw(0), seed=0, n_repeats=1)
    found = {each.method: each for each in methods.over_folds(result) if each.quantity == GAIN}
    low, high = stats.ttest_rel(result.by_fold(RIVAL, "AUC"), result.by_fold(BASELINE, "AUC")).confidence_interval()
    assert (found[T_TEST].low, found[T_TEST].high) == pytest.approx((low, high))
    assert found[CORRECTED].high - found[CORRECTED].low == pytest.approx(1.5 * (high - low))


def test_the_models_of_a_tied_world_are_equally_good():
    truths = truth({name: world for name, world in WORLDS.items() if world.tied}, draws=30, seed=0)
    assert truths[OWN[RIVAL]].to_numpy() == pytest.approx(truths[OWN[BASELINE]].to_numpy(), abs=0.015)
    assert truths.loc["Noise", OWN[RIVAL]] == pytest.approx(0.5, abs=0.01)


def test_our_intervals_cover_and_rarely_give_a_false_win():
    worlds = {name: WORLDS[name] for name in ["Noise", "Equal regressions", "Repeated patients", "Rare outcome"]}
    trials = simulate(worlds, truth(worlds, draws=30, seed=0), cohorts=25, seed=0)
    for quantity in [GAIN, *OWN.values()]:
        assert summaries.of_method(summaries.coverage(trials, quantity), OURS).mean() >= 0.9
    assert summaries.of_method(summaries.false_wins(trials), OURS).mean() <= 0.05
    assert np.all(summaries.of_method(summaries.widths(trials), OURS) < 0.9)  # coverage is not bought with width
