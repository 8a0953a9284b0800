import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit, logit

from fracturebook.metrics import brier_score, calibration_line, net_benefit


def test_calibration_line_matches_statsmodels():
    generator = np.random.default_rng(0)
    odds = generator.normal(-1, 2, 500)
    y = generator.binomial(1, expit(0.6 * odds - 0.4))
    slope = sm.GLM(y, sm.add_constant(odds), sm.families.Binomial()).fit().params[1]
    intercept = sm.GLM(y, np.ones(500), sm.families.Binomial(), offset=odds).fit().params[0]
    assert calibration_line(y, expit(odds)) == pytest.approx((slope, intercept), abs=1e-7)


def test_constant_risks_have_an_intercept_but_no_slope():
    line = calibration_line([0, 0, 0, 1], [0.5] * 4)
    assert np.isnan(line.slope)
    assert line.intercept == pytest.approx(np.log(1 / 3))


def test_brier_and_net_benefit_by_hand():
    y, risk = [1, 1, 0, 0, 0], [0.9, 0.1, 0.2, 0.1, 0.5]
    assert brier_score(y, risk) == pytest.approx((0.01 + 0.81 + 0.04 + 0.01 + 0.25) / 5)
    # At 0.2 we treat one case and two controls, and a false positive costs 0.2 / 0.8 of a true one.
    benefit = net_benefit(y, risk, [0.2])
    assert benefit.model == pytest.approx([(1 - 2 / 4) / 5])
    assert benefit.treat_all == pytest.approx([(2 - 3 / 4) / 5])


def test_scores_are_not_taken_for_risks():
    with pytest.raises(ValueError, match="between 0 and 1"):
        brier_score([0, 1], [-2, 3])


def test_the_intercept_is_found_when_risks_are_certain_and_wrong():
    generator = np.random.default_rng(0)
    for flagged in range(1, 60):
        y = generator.permutation(60) < 7
        risk = 1.0 * (np.arange(60) < flagged)
        moved = expit(calibration_line(y, risk).intercept + logit(risk.clip(1e-6, 1 - 1e-6)))
        assert moved.sum() == pytest.approx(7, abs=1e-3)
