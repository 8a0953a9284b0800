from dataclasses import replace

import numpy as np
import pytest

from fracturebook import metrics
from fracturebook.data import FollowUp


def test_measures_match_r(r_horizon):
    data, expected = r_horizon
    followed = data["time"], data["status"]
    area = metrics.auc_at(*followed, data["risk"], expected["horizon"])
    assert area.auc == pytest.approx(expected["auc"], abs=1e-12)
    assert (area.high - area.low) / 2 / 1.959964 == pytest.approx(expected["auc_se"], rel=0.002)
    assert metrics.brier_at(*followed, data["risk"], expected["horizon"]) == pytest.approx(expected["brier"], abs=1e-12)
    assert metrics.observed_risk(*followed, expected["horizon"]) == pytest.approx(expected["observed_risk"], abs=1e-12)


def test_a_case_worked_by_hand():
    # At time 2 an event leaves before the censoring, so three stay of four. At time 4, one stays of two.
    follow_up = FollowUp([0, 2, 2, 3, 4, 6], [1, 1, 0, 2, 0, 1], horizon=5)
    assert follow_up.y.tolist() == [1, 1, 0, 0, 0, 0]
    assert follow_up.weights == pytest.approx([1, 1, 0, 4 / 3, 0, 8 / 3])
    assert follow_up.incidence([0, 1, 2, 5]) == pytest.approx([1 / 6, 1 / 6, 2 / 6, 2 / 6])
    assert follow_up.incidence([2, 3], cause=2) == pytest.approx([0, 2 / 9])
    assert follow_up.at_risk([0, 2, 5]).tolist() == [6, 5, 1]


def test_a_study_that_ends_at_the_horizon_is_an_ordinary_one():
    time = [1, 3, 4, 5, 5, 5]
    status = [1, 1, 2, 0, 0, 1]
    risk = [0.9, 0.2, 0.3, 0.1, 0.5, 0.4]
    assert metrics.auc_at(time, status, risk, 5).auc == pytest.approx(metrics.auc([1, 1, 0, 0, 0, 1], risk))
    assert FollowUp([*time, 5.1], [*status, 0], 5).weights.tolist() == [1] * 7


def test_influence_on_the_observed_risk_is_what_a_copy_of_the_person_would_do():
    generator = np.random.default_rng(0)
    follow_up = FollowUp(generator.integers(0, 9, 4000), generator.integers(0, 3, 4000), 5)
    found = follow_up.with_learned_weights(follow_up.weights * (follow_up.y - follow_up.risk) / 4000)
    moved = [follow_up.take(np.r_[np.arange(4000), person]).risk - follow_up.risk for person in range(40)]
    assert found[:40] == pytest.approx(moved, rel=0.01)
    assert replace(follow_up, must_outlast=True).risk == pytest.approx(follow_up.risk)


def test_whole_weights_are_repeated_rows():
    generator = np.random.default_rng(1)
    risk = generator.integers(1, 10, 200) / 10
    y = generator.binomial(1, risk)
    weights = generator.integers(0, 4, 200)
    repeated = y.repeat(weights), risk.repeat(weights)
    assert metrics.auc(y, risk, weights) == pytest.approx(metrics.auc(*repeated))
    assert metrics.calibration_line(y, risk, weights) == pytest.approx(metrics.calibration_line(*repeated))
    cuts = [0, 0.3, 0.95]
    assert np.allclose(metrics.net_benefit(y, risk, cuts, weights), metrics.net_benefit(*repeated, cuts))
    assert metrics.risk_groups(y, risk, 1, weights)["observed"].item() == pytest.approx(repeated[0].mean())


@pytest.mark.parametrize(
    ("time", "status", "horizon", "cause"),
    [
        ([1, -2, 3], [1, 0, 0], 2, "missing or negative"),
        ([1, np.nan, 3], [1, 0, 0], 2, "missing or negative"),
        (np.array(["2020-01-01"] * 3, dtype="datetime64[D]"), [1, 0, 0], 2, "dates"),
        ([1, 2, 3], [1, 0, 3], 2, "status must be"),
        ([1, 2, 3], [1, 0], 2, "every person"),
        ([1, 2, 3], [1, 0, 0], 0, "above 0"),
        ([1, 2, 3], [1, 0, 0], 4, "longest time is 3"),
        ([1, 2, 3], [0, 0, 1], 2, "with and without the event"),
    ],
)
def test_bad_input_names_its_cause(time, status, horizon, cause):
    with pytest.raises(ValueError, match=cause):
        metrics.auc_at(time, status, [0.3, 0.2, 0.1], horizon)
