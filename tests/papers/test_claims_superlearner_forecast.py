import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier

from fracturebook.data import Cohort, FollowUp
from fracturebook.errors import RunError
from fracturebook.models import StepwiseLogisticRegression, SuperLearner
from fracturebook.papers.claims_superlearner import forecast, leavers, real_people


@pytest.fixture(scope="module")
def town():
    """Low density brings fractures and age brings death. People are lost at random."""
    generator = np.random.default_rng(0)
    X = pd.DataFrame(generator.normal(size=(3000, 3)), columns=["Age", real_people.DENSITY, "Height"])
    rates = np.column_stack([np.full(3000, 0.06), 0.03 * np.exp(-X[real_people.DENSITY]), 0.05 * np.exp(X["Age"])])
    times = generator.exponential(1 / rates)
    follow_up = FollowUp(times.min(axis=1), times.argmin(axis=1), 10)
    either = rates[:, 1] + rates[:, 2]
    true_risk = np.mean(rates[:, 1] / either * (1 - np.exp(-10 * either)))
    return Cohort("A town", X, follow_up.y, follow_up=follow_up), true_risk


def test_the_four_ways_worked_by_hand():
    # One dies, one is lost, one fractures, and two pass the horizon. Three are at risk of that fracture.
    ways = leavers.ways(FollowUp(np.array([1, 2, 3, 11, 12]), np.array([2, 0, 1, 0, 1]), 10))
    risks = {way: follow_up.risk for way, follow_up in ways.items()}
    expected = {leavers.OURS: 4 / 5 / 3, leavers.PAPERS: 1 / 5, leavers.KAPLAN_MEIER: 1 / 3, leavers.LEFT_OUT: 1 / 3}
    assert risks == pytest.approx(expected)
    assert all(follow_up.y.tolist() == [0, 0, 1, 0, 0] for follow_up in ways.values())


def test_with_nobody_lost_the_papers_way_is_ours():
    ways = leavers.ways(FollowUp(np.array([1, 2, 3, 11, 12]), np.array([2, 2, 1, 0, 1]), 10))
    assert ways[leavers.PAPERS].weights == pytest.approx(ways[leavers.OURS].weights)
    assert ways[leavers.OURS].risk == pytest.approx(1 / 5)


def test_only_our_way_trains_a_model_to_the_true_risk(town):
    cohort, true_risk = town
    result = leavers.trained(cohort, 1, 0)
    means = result.risks.mean()
    assert means[leavers.OURS] == pytest.approx(true_risk, abs=0.02)
    assert means[leavers.PAPERS] < true_risk - 0.03
    assert means[leavers.KAPLAN_MEIER] > true_risk + 0.03

    cells = leavers.exhibits(cohort, result)[0].estimates["ours"].unstack()
    assert cells.loc[leavers.OURS, leavers.MOVED] == 0
    more = cells[leavers.ABOVE] - cells.loc[leavers.OURS, leavers.ABOVE]
    assert more[leavers.PAPERS] < 0 < more[leavers.KAPLAN_MEIER]
    assert (cells[leavers.MOVED] >= more.abs()).all()


def test_the_papers_lost_worked_by_hand():
    # 51,476 left and 40,527 died, of 288,086. 7,644 fractures over the 277,137 who were not lost alive is 2.76%.
    text = leavers.in_the_paper()
    assert all(figure in text for figure in ["14.1% died", "3.8% left alive", "2.65%", "2.76%"])


def test_a_model_that_takes_no_weights_is_named_and_the_rest_go_on(town):
    cohort = town[0].take(np.arange(600))
    ensemble = SuperLearner([("Forward", StepwiseLogisticRegression("forward")), ("Bayes", GaussianNB())])
    learners = {"Mine": GaussianNB(), "Neighbours": KNeighborsClassifier()}
    run = forecast.contest(cohort, ensemble, learners, 2, 1, 0)
    assert list(run.result.failures) == ["Neighbours"]
    table, _, notice = forecast.main_table(run, list(learners))
    assert list(table.estimates.index.unique("row")) == [*forecast.REGRESSIONS, "Forward", "Super learner", "Mine"]
    assert notice.startswith("Neighbours is left out")
    assert "weight" in notice


def test_a_failure_of_the_papers_own_models_stops_the_run(town):
    ensemble = SuperLearner([("Forward", StepwiseLogisticRegression("sideways"))])
    with pytest.raises(RunError, match="Forward failed on A town"):
        forecast.contest(town[0].take(np.arange(300)), ensemble, {}, 2, 1, 0)
