from dataclasses import replace

import pandas as pd
import pytest

from fracturebook.data import FollowUp
from fracturebook.papers.horizon import coverage, exercises
from fracturebook.papers.horizon.estimates import four_ways
from fracturebook.papers.horizon.worlds import World

SIX = pd.DataFrame({"years": [1, 2, 4, 5, 7, 12], "status": [1, 0, 2, 0, 1, 0]})


def test_the_four_estimates_are_those_worked_by_hand():
    estimates = four_ways(FollowUp(SIX["years"], SIX["status"], 10))
    assert estimates.to_dict() == pytest.approx(
        {
            "Ignoring time": 2 / 6,
            "Dropping the censored": 2 / 4,
            "Kaplan-Meier": 1 - 5 / 6 * 1 / 2,
            "Weights": (1 + 5 / 4 * 3 / 2) / 6,
        }
    )
    assert exercises.risk_if_the_dead_had_left(SIX).value == pytest.approx(7 / 12)


@pytest.mark.parametrize("world", coverage.WORLDS.values())
def test_the_true_risks_are_what_happens_when_nobody_leaves(world):
    people = replace(world, leaving=0).draw(100_000, 0)
    risks = world.true_risks(people.X)
    assert (people.follow_up.weights == 1).all()
    for half in (risks > 0.2, risks <= 0.2):
        assert people.y[half].mean() == pytest.approx(risks[half].mean(), abs=0.007)


def test_only_the_weights_find_the_truth_under_heavy_censoring():
    people = World().draw(100_000, 0)
    errors = four_ways(people.follow_up) - World().true_risks(people.X).mean()
    assert (people.follow_up.weights == 0).mean() > 0.35
    assert abs(errors["Weights"]) < 0.005
    assert errors["Ignoring time"] < -0.03
    assert errors[["Dropping the censored", "Kaplan-Meier"]].min() > 0.03


def test_the_weights_fail_when_leaving_depends_on_risk():
    world = World(thin_bones_leave=1)
    people = world.draw(50_000, 0)
    assert people.follow_up.risk < world.true_risks(people.X).mean() - 0.02
    reverse = World(thin_bones_leave=-1).draw(50_000, 0).follow_up
    assert exercises.error_when_strong_bones_leave(reverse, world.true_risks(people.X).mean()).value > 0.01


def test_only_the_bent_world_has_a_gain():
    gains = {name: coverage.truth(world, 10, 0)[coverage.GAIN] for name, world in coverage.WORLDS.items()}
    assert gains["No gain"] < 0
    assert gains["Real gain"] > 0.02


def test_intervals_hold_the_truth_and_miss_a_falsehood():
    true_values = coverage.truth(World(), 10, 0)
    truths = pd.DataFrame({"True": true_values, "False": true_values + 0.2})
    held = coverage.coverage(dict.fromkeys(truths, World()), truths, cohorts=4, seed=0)["ours"].unstack()
    assert held["True"].drop(coverage.CALLED_BETTER).mean() >= 0.8
    assert (held["False"] == 0).all()
