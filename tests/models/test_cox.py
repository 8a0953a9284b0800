import numpy as np
import pytest

from fracturebook.data import FollowUp
from fracturebook.models import CauseSpecificCox


def test_coefficients_and_risks_match_r(r_cox):
    data, expected = r_cox
    X = data[["a", "b"]]
    model = CauseSpecificCox(alpha=1e-9).fit(X, FollowUp(data["time"], data["status"], expected["horizon"]))
    assert model.coef_.ravel() == pytest.approx(expected["coef"], abs=1e-6)
    # With ties, R's baseline hazard is Efron's, which is a little higher than Breslow's.
    tolerance = 0.02 if data["time"].nunique() < 100 else 1e-6
    assert model.predict_proba(X[:8])[:, 1] == pytest.approx(expected["first_risks"], abs=tolerance)


def test_with_nothing_to_learn_it_gives_the_observed_risk(r_cox):
    data, _ = r_cox
    follow_up = FollowUp(data["time"], data["status"], 10)
    constant = np.ones((len(data), 2))
    assert CauseSpecificCox().fit(constant, follow_up).predict_proba(constant)[:, 1] == pytest.approx(follow_up.risk)


def test_an_extreme_person_still_has_a_risk_and_a_plain_outcome_is_refused(r_cox):
    data, _ = r_cox
    X = data[["a", "b"]].to_numpy()
    model = CauseSpecificCox(max_rows=100).fit(X, FollowUp(data["time"], data["status"] % 2, 10))
    assert model.predict_proba([[1e4, 0], [-1e4, 0]])[:, 1] == pytest.approx([1, 0])
    with pytest.raises(ValueError, match="needs times"):
        model.fit(X, data["status"] == 1)
