import numpy as np
import pytest
from scipy.interpolate import CubicSpline

from fracturebook.models.splines import SplineTerms, natural_basis


def test_the_basis_spans_scipys_natural_spline_and_has_straight_tails():
    knots = np.array([1.0, 2, 5, 9])
    heights = [3, -1, 4, 0]
    curve = CubicSpline(knots, heights, bc_type="natural")
    coef = np.linalg.solve(natural_basis(knots, knots), heights)
    inside = np.linspace(1, 9, 30)
    assert natural_basis(inside, knots) @ coef == pytest.approx(curve(inside))
    tails = [curve(1) - 5 * curve(1, 1), curve(9) + 11 * curve(9, 1)]
    assert natural_basis(np.array([-4.0, 20]), knots) @ coef == pytest.approx(tails)


def test_a_skewed_column_gives_uncorrelated_terms_that_a_wild_value_cannot_stretch():
    column = np.random.default_rng(0).lognormal(0, 2, (500, 1))
    terms = SplineTerms(0.5).fit(column)
    assert np.cov(terms.transform(column).T, ddof=0) == pytest.approx(np.diag([1, 0.25, 0.25]), abs=1e-8)
    assert terms.transform([[1e12]]) == pytest.approx(terms.transform([[column.max()]]))


def test_a_column_with_few_values_stays_straight():
    assert SplineTerms().fit_transform(np.arange(90)[:, None] % 9).shape == (90, 1)
