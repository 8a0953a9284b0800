import pytest

from fracturebook.data import published_table
from fracturebook.errors import InputError
from fracturebook.models import StepwiseLogisticRegression
from fracturebook.papers.claims_superlearner import simulator


def test_the_simulator_returns_what_it_was_given():
    cohort = simulator.simulate(0)
    X = cohort.X
    table = published_table("claims_superlearner", "Table 1")
    assert X.shape == (288_086, 26)
    assert cohort.y.sum() == 7644
    assert X.drop(columns="Age").sum().equals(table["Number"][X.columns[1:]])
    assert (X["Age"].min(), X["Age"].mean(), X["Age"].std()) == pytest.approx((65, 75.67, 6.2), abs=0.05)
    assert (X["Prior hip fracture"] <= X["Prior major fracture"]).all()
    assert X["Prior fracture"].equals(X[["Prior major fracture", "Prior minor fracture"]].max(axis=1))

    given = published_table("claims_superlearner", "Table 3")["Coefficient"].drop("Intercept")
    fit = StepwiseLogisticRegression("none").fit(X[given.index], cohort.y)
    assert (abs(fit.coef_ - given) < 4 * fit.standard_errors_).all()


def test_a_cohort_too_small_to_split_is_refused():
    with pytest.raises(InputError, match="Set people to 500"):
        simulator.simulate(0, size=30)
