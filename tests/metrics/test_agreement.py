import numpy as np
import pytest

from fracturebook.metrics import hosmer_lemeshow, icc


def test_hosmer_lemeshow_matches_r(r_hosmer_lemeshow):
    table, expected = r_hosmer_lemeshow
    result = hosmer_lemeshow(table.y, table.p, groups=expected["groups"])
    assert result == pytest.approx([expected[key] for key in result._fields], abs=1e-6)


def test_icc_matches_r(r_icc):
    table, expected = r_icc
    assert icc(table) == pytest.approx((expected["absolute_agreement"], expected["consistency"]), abs=1e-6)


def test_certain_risks_give_a_number():
    risk = np.repeat([0, 0.2, 0.5, 1], 10)
    y = np.r_[np.zeros(10), np.arange(10) < 2, np.arange(10) < 5, np.ones(10)]
    assert hosmer_lemeshow(y, risk).statistic == pytest.approx(0)
    assert hosmer_lemeshow(1 - y, risk).p_value == 0


def test_what_is_undefined_is_an_error():
    with pytest.raises(ValueError, match="Constant"):
        hosmer_lemeshow([0, 1] * 10, [0.5] * 20)
    with pytest.raises(ValueError, match="one class"):
        hosmer_lemeshow([1] * 20, np.linspace(0, 1, 20))
    with pytest.raises(ValueError, match="not defined"):
        icc(np.ones((5, 2)))
