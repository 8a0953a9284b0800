from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from scipy.special import expit
from sklearn.neighbors import KNeighborsClassifier

from fracturebook.cohort.models import build_models
from fracturebook.data import Cohort
from fracturebook.evaluation import held_out
from fracturebook.papers import synthesis
from fracturebook.papers.horizon.worlds import World
from fracturebook.papers.synthesis.cohorts import Entry, Kind
from fracturebook.papers.synthesis.contest import CLINICIANS


def test_a_generated_file_is_in_no_pool_and_fractures_are_pooled_apart():
    generator = np.random.default_rng(0)
    score = generator.normal(size=2000)
    y = generator.binomial(1, expit(score))
    blurred = expit(score + generator.normal(size=2000))
    rivals = {Kind.FRACTURE: expit(score), Kind.OTHER: blurred, Kind.GENERATED: expit(-score)}
    entries = [Entry(kind.name, Cohort("", pd.DataFrame(), y), kind, kind.name) for kind in Kind]
    results = {kind.name: held_out(y, pd.DataFrame({"logistic": blurred, "mine": rivals[kind]})) for kind in Kind}
    pools = synthesis.pooled_gains(entries, results)
    assert {name: table["studies"].item() for name, table in pools.items()} == {
        "All real cohorts": 2,
        "Fracture cohorts": 1,
        "Other outcomes": 1,
    }
    assert pools["Other outcomes"]["ours"].item() == pytest.approx(0)
    assert "- Better: `mine`" in synthesis.conclusion(pools).partition("Fracture cohorts")[2]


def test_a_cohort_with_no_room_for_a_gain_is_in_no_pool():
    y = np.arange(400) % 2
    noisy = expit(y + np.random.default_rng(0).normal(size=400))
    risks = {"easy": y * 0.9, "hard": noisy}
    entries = [Entry(name, Cohort("", pd.DataFrame(), y), Kind.OTHER, name) for name in risks]
    results = {name: held_out(y, pd.DataFrame({"logistic": risk, "mine": noisy})) for name, risk in risks.items()}
    assert synthesis.pooled_gains(entries, results)["All real cohorts"]["studies"].item() == 1


def test_follow_up_is_respected_and_adds_two_rivals_that_are_not_pooled():
    world = World()
    people = world.draw(3000, 0)
    # Density is filed under a name that the clinician's baseline does not read, so the baseline must lose.
    X = people.X.set_axis(["Age", "Marker", "Femoral neck BMD"], axis=1).assign(Female=np.arange(3000) % 2)
    entries = [Entry("Town", replace(people, X=X), Kind.FRACTURE, "Town")]
    models = build_models(["logistic", "stepwise"], 0) | {"unweighted": KNeighborsClassifier()}
    with parallel_config("sequential"):
        results = {"Town": synthesis.head_to_head(models, entries[0].cohort, 3, 1, 0)}
    assert results["Town"].risks.mean().to_numpy() == pytest.approx(world.true_risks(people.X).mean(), abs=0.025)
    assert synthesis.pooled_gains(entries, results)["Fracture cohorts"].index.unique("row").tolist() == ["stepwise"]

    text = [each for each in synthesis.forecasts(entries, results) if isinstance(each, str)]
    assert any(each.startswith("unweighted is left out") for each in text)
    (against_cox,) = (each for each in text if each.startswith("**Cox"))
    assert f"- Worse: `{CLINICIANS}`" in against_cox


def test_a_run_without_follow_up_says_so():
    (notice,) = synthesis.forecasts([], {})
    assert "leaves Dubbo out" in notice
