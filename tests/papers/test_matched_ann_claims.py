from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from scipy.special import expit
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from fracturebook.data import Cohort
from fracturebook.evaluation import OutOfFold, make_folds
from fracturebook.models import ConditionalLogisticRegression
from fracturebook.papers.matched_ann import claims, contests, opening, scanned, studies
from fracturebook.papers.matched_ann.gaps import HideGaps
from fracturebook.papers.matched_ann.screen import CutAndScreen
from fracturebook.report import Table, point_values

NAMES = ["Veterans", "GLOW", "NHANES"]
P_VALUES = Table("p", point_values({"Screened, testing": {"AUROC p": 0.5, "HL p": 0.5}}), "", "assumed")


@pytest.fixture(autouse=True)
def one_process():
    with parallel_config("sequential"):
        yield


def pairs_of(count, seed=0):
    """Cases lie one SD higher in `signal`, so the true log-odds within a pair is the difference in it."""
    generator = np.random.default_rng(seed)
    y = np.resize([1, 0], 2 * count)
    X = pd.DataFrame({"signal": generator.normal(y), "noise": generator.normal(size=len(y))})
    return Cohort("Pairs", X, y, sets=np.arange(len(y)) // 2, sampled_on_outcome=True)


def scored(pairs, **formulas):
    folds = make_folds(pairs.y, pairs.sets, 5, 2, 0)
    predictions = {}
    for name, formula in formulas.items():
        score = pairs.X.eval(formula).to_numpy()
        risk = expit(score - score[np.arange(len(score)) ^ 1])
        predictions[name] = [risk[test] for _, test in folds]
    return OutOfFold(pairs.y, folds, predictions, None, pairs.sets)


def contest_of(**formulas):
    cohorts = {name: pairs_of(300, seed) for seed, name in enumerate(NAMES)}
    return contests.Contest(cohorts, {name: scored(pairs, **formulas) for name, pairs in cohorts.items()}, 0)


@pytest.mark.parametrize(("ann", "clr", "gain"), [(1, 2, 0.5), (4, 2, -0.25), (0.8, 2, 0.25)])
def test_risks_stretched_by_a_factor_have_its_inverse_as_slope(ann, clr, gain):
    result = scored(pairs_of(4000), ANN=f"{ann} * signal", CLR=f"{clr} * signal")
    found = contests.nearer_one(result)
    assert found["ours"] == pytest.approx(gain, abs=0.1)
    assert found["low"] < gain < found["high"]


@pytest.mark.parametrize(
    ("ann", "clr", "answer"),
    [("signal", "2 * (signal + noise)", "supported"), ("2 * (signal + noise)", "signal", "not supported")],
)
def test_the_claims_and_the_first_screen_follow_the_better_model(ann, clr, answer):
    contest = contest_of(ANN=ann, CLR=clr)
    evidence = claims.Evidence([contest, contest], contest, [], full_size=True)
    judged = claims.judged(evidence, P_VALUES, None, pairs_of(10))
    assert [claim.answer for claim in judged] == [answer, answer, "cannot tell", "cannot tell"]
    assert judged[0].at_other_seeds == [answer]
    assert judged[0].finding == claims.FINDINGS[answer]
    assert opening.LEAD[answer] in opening.summary(evidence).found


def test_a_small_run_a_missing_cohort_or_the_gaps_leave_it_open():
    wins = contest_of(ANN="signal", CLR="noise")
    evidence = claims.Evidence([wins], wins, [], full_size=True)
    for changed in [
        replace(evidence, full_size=False),
        replace(evidence, at_seeds=[replace(wins, cohorts={"GLOW": wins.cohorts["GLOW"]})]),
        replace(evidence, hidden=contest_of(ANN="noise", CLR="signal")),
    ]:
        assert changed.contest_answers(claims.discriminates_better) == ["cannot tell"]


@pytest.mark.parametrize(("ann", "clr", "better"), [("signal", "4 * noise", 3), ("4 * noise", "signal", 0)])
def test_an_open_answer_still_says_where_the_network_fitted_better(ann, clr, better):
    contest = contest_of(ANN=ann, CLR=clr)
    opposite = contest_of(ANN=clr, CLR=ann)
    evidence = claims.Evidence([contest, opposite], contest, [], full_size=True)
    found = opening.summary(evidence).found
    assert f"fitted better in {better} of the 3" in found
    assert opening.LEAD["cannot tell"] in found


def test_hidden_gaps_predict_nothing():
    pairs = pairs_of(100)
    gappy = replace(pairs, X=pairs.X[["noise"]].mask(pairs.y[:, None] == 1))
    filled = HideGaps(0).fit_transform(gappy.X)["noise"]
    assert filled.isin(gappy.X["noise"].dropna()).all()
    assert filled[pairs.y == 0].equals(pairs.X["noise"][pairs.y == 0])

    gappy.X.loc[:20, "noise"] = pairs.X.loc[:20, "noise"]
    models = {"CLR": DummyClassifier(), "ANN": LogisticRegression()}
    recipes = {name: make_pipeline(CutAndScreen(), model) for name, model in models.items()}
    seen = contests.run(recipes, {"Veterans": gappy}, 1, 0)
    hidden = contests.with_gaps_hidden(seen, recipes, 1)
    assert seen.results["Veterans"].by_fold("ANN", "AUC").mean() > 0.85
    assert hidden.results["Veterans"].by_fold("ANN", "AUC").mean() < 0.62


def test_controls_share_their_cases_age_and_sex():
    ages = np.repeat([60, 70, 80, 90], [30, 7, 5, 1])
    y = np.isin(np.arange(43), [0, 1, 30, 31, 42]).astype(int)
    X = pd.DataFrame({"Age": ages, "Male": 1, scanned.DENSITY: np.arange(43.0), "age again": ages})
    found = scanned.matched(Cohort("Everyone", X, y), controls=4, seed=0)
    assert sorted(np.bincount(found.sets)) == [3, 4, 5, 5]
    assert (np.bincount(found.sets, found.y) == 1).all()
    assert (found.X.groupby(found.sets)["age again"].nunique() == 1).all()
    assert found.X[scanned.DENSITY].is_unique


@pytest.mark.parametrize(
    ("density", "factors", "alone"), [("noise", "supported", "not supported"), ("signal", "not supported", "supported")]
)
def test_factors_add_only_if_they_know_something(density, factors, alone):
    pairs = pairs_of(3000)
    cohort = replace(pairs, X=pairs.X.rename(columns={density: scanned.DENSITY}))
    draw = scanned.one_draw(ConditionalLogisticRegression(alpha=1e-3), cohort, 1, 0)
    assert claims.factors_add(draw) == factors
    assert claims.density_discriminates(draw) == alone


@pytest.mark.parametrize(("our_wins", "credited"), [(0.0, True), (1.0, False)])
def test_the_authors_are_credited_only_if_their_test_finds_more(our_wins, credited):
    study = {
        "Additive, as published": {"Wilcoxon, modelling": 1.0, "Wilcoxon, testing": 1.0},
        "Additive, nested": {"Fair protocol": 0.0},
        "Interactions, as published": {"Wilcoxon, modelling": 1.0, "Wilcoxon, testing": 1.0},
        "Interactions, nested": {"Fair protocol": our_wins, studies.LEAD: 0.03},
    }
    runs = pd.concat([pd.DataFrame(study).T] * 3, keys=range(3), names=["repeat", "row"])
    words = studies.winners(runs, pairs_of(10))[-1]
    assert ("favours the authors" in words) == credited
    assert "false wins number 3, and ours 0" in words
