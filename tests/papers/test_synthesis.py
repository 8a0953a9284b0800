import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from fracturebook.data import Cohort
from fracturebook.evaluation import held_out
from fracturebook.papers import synthesis
from fracturebook.papers.synthesis.cohorts import Entry, Kind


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
