from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

from fracturebook.cohort.loading import UserCohort
from fracturebook.data import Cohort
from fracturebook.errors import InputError
from fracturebook.evaluation import cross_validate, prepared
from fracturebook.models import ConditionalLogisticRegression
from fracturebook.papers.matched_ann import arithmetic, cohorts, exercises, fair, protocol, screen, simulator, studies
from fracturebook.papers.matched_ann.screen import CutAndScreen

CLR = ConditionalLogisticRegression(alpha=1e-3)


def pairs_of(**columns):
    X = pd.DataFrame(columns)
    return Cohort("Pairs", X, np.resize([1, 0], len(X)), sets=np.arange(len(X)) // 2, sampled_on_outcome=True)


def test_the_screen_is_mcnemars_test():
    # 8 discordant pairs to 2 give chi-square 3.6 and p = 0.058; 6 to 4 give 0.4 and p = 0.53.
    pairs = pairs_of(strong=[1, 0] * 8 + [0, 1] * 2, weak=[1, 0] * 6 + [0, 1] * 4)

    def kept(*args, **settings):
        return CutAndScreen(*args, **settings).fit(pairs.X, pairs.y, pairs.sets).columns_

    assert kept(0.52) == kept(0.01) == ["strong"]
    assert kept(0.53) == ["strong", "weak"]
    assert kept(keep=["weak"]) == ["weak"]
    with pytest.raises(ValueError, match="matched sets"):
        CutAndScreen().fit(pairs.X, pairs.y)


def test_new_people_get_the_training_columns():
    pairs = pairs_of(site=["a", "b", "c", "b"] * 5, density=[-3, 1, np.nan, 1] * 5)
    step = CutAndScreen(keep=["site", "density"]).fit(pairs.X, pairs.y, pairs.sets)
    new = step.transform(pd.DataFrame({"site": ["c", "unseen", "c"], "density": [np.nan, -4, 2]}))
    assert new.to_numpy(dtype=int).tolist() == [[0, 1, 2], [0, 0, 1], [0, 1, 0]]


def test_noise_looks_good_only_if_it_is_screened_before_the_folds():
    noise = pairs_of(**{f"x{n}": values for n, values in enumerate(np.random.default_rng(0).normal(size=(25, 120)))})
    lucky = CutAndScreen().fit_transform(noise.X, noise.y, groups=noise.sets)
    screen._learn.cache_clear()
    pipelines = {"CLR": make_pipeline(CutAndScreen(), CLR), "Mine": make_pipeline(CutAndScreen(), GaussianNB())}
    nested = cross_validate(pipelines, noise, n_jobs=1).summary(["AUC"]).loc["CLR", "AUC"]
    assert screen._learn.cache_info().misses == 10  # one screen a fold, whatever the number of models
    leaky = cross_validate({"CLR": CLR}, lucky, noise.y, sets=noise.sets, n_jobs=1).by_fold("CLR", "AUC").mean()
    assert nested["low"] < 0.5 < nested["high"] < leaky


def test_the_papers_measures_by_hand():
    y = np.repeat([0, 1, 0, 1], [8, 2, 2, 8])
    found = protocol.scores(y, np.repeat([0.2, 0.8], 10), seed=0)
    assert [found[name] for name in ("AUROC", "Sensitivity", "Specificity", "Accuracy")] == pytest.approx([0.8] * 4)
    assert protocol.signed_rank_p(pd.Series([0.0] * 10)) == 1


def test_ten_wins_give_the_smallest_p_value():
    # z = 27.5 / sqrt(96.25), and the rank sum can lie at 28 distances from its mean.
    possible = arithmetic.wilcoxon_p_values(10)
    assert len(possible) == 28
    assert possible[0] == pytest.approx(0.005062, abs=1e-6)
    assert exercises.a_tiny_lead(np.arange(1, 11) / 1e4).value == pytest.approx(possible[0])


@pytest.mark.parametrize(("rival", "wins"), [(DecisionTreeClassifier(), 1), (DummyClassifier(), 0)])
def test_a_study_finds_a_true_lead_and_no_other(rival, wins):
    first, control = np.random.default_rng(0).integers(0, 2, (2, 100))
    pairs = pairs_of(a=np.column_stack([first, control]).ravel(), b=np.column_stack([1 - first, control]).ravel())
    step = CutAndScreen(keep=["a", "b"])
    plans = {"CLR": (step, CLR), "ANN": (step, rival), "Told": (clone(step).set_params(products={"a": "b"}), CLR)}
    study = studies.one_study(0, plans, pairs, folds=10, fold_jobs=1)
    assert study["nested"]["Fair protocol"] == wins
    assert study["nested"]["Told"] == 1
    if wins:
        assert study["as published"]["Wilcoxon, testing"] == 1
        assert study["as published, within pairs"]["ANN"] == 1


def test_unmatched_people_get_ordinary_regression():
    pairs = pairs_of(a=[1, 0] * 5)
    assert fair.suited_to(pairs, {"CLR": CLR})["CLR"] is CLR
    assert not protocol.is_conditional(fair.suited_to(replace(pairs, sets=None), {"CLR": CLR})["CLR"])


def test_settings_that_cannot_apply_are_refused():
    pairs = simulator.shuffled(0)
    yours = UserCohort("clinic.csv", pairs.X, pairs.y)
    with pytest.raises(InputError, match="Lower `folds`"):
        cohorts.check_settings(pairs.sample(100, 0), 20, {}, "selected")
    with pytest.raises(InputError, match="`exposure`"):
        cohorts.check_settings(yours, 10, {"missing_scans": None, "exposure": 0.3}, "selected")
    with pytest.raises(InputError, match="`variables`"):
        cohorts.check_settings(yours, 10, {}, "named")


def test_a_level_that_only_the_test_fold_has_counts_as_the_reference():
    pairs = pairs_of(scan=pd.Categorical([1, 0] * 6 + [0, 1] * 2 + [2, 0]))
    splits = [(np.arange(16), np.array([16, 17]))]
    risks = protocol.predict_folds({"CLR": CLR, "Mine": prepared(GaussianNB())}, pairs.X, pairs, splits, seed=0)[0]
    assert list(risks.loc[16]) == pytest.approx(list(risks.loc[17]))
