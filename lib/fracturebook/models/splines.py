"""The terms that a statistician would give a regression: restricted cubic splines, and indicators of missingness."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin

KNOTS = (0.05, 0.35, 0.65, 0.95)
LIMITS = (0.005, 0.995)  # else a few wild laboratory values would set the slope of a tail
FEWEST_VALUES = 10


class SplineTerms(TransformerMixin, BaseEstimator):
    """Each column with its gaps filled by the median, an indicator of those gaps, and its bends.

    A column with at least ten distinct values gets a restricted cubic spline with four knots at quantiles, and its
    most extreme 0.5% at each end are pulled in. Columns of 0 and 1 are not scaled.

    Parameters
    ----------
    bend_scale : float
        The spread of the non-linear terms, where a linear one has 1. Below 1, a ridge penalty favours straight lines.
    """

    def __init__(self, bend_scale: float = 1.0) -> None:
        self.bend_scale = bend_scale

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        values = np.asarray(X, dtype=float)
        gaps = np.isnan(values)
        self.with_gaps_ = np.flatnonzero(gaps.any(axis=0))
        pairs = zip(values.T, ~gaps.T, strict=True)
        self.medians_ = np.array([np.median(column[seen]) if seen.any() else 0.0 for column, seen in pairs])
        filled = self._filled(values)
        self.splines_ = {}
        for position, column in enumerate(values.T):
            seen = np.sort(column[~np.isnan(column)])
            if np.count_nonzero(np.diff(seen)) + 1 < FEWEST_VALUES:
                continue
            quantiles = np.interp(np.array([*KNOTS, *LIMITS]) * (len(seen) - 1), np.arange(len(seen)), seen)
            if len(knots := np.unique(quantiles[:-2])) > 2:
                spline = Spline(filled[:, position], knots, quantiles[-2:])
                filled[:, position] = filled[:, position].clip(*spline.limits)
                self.splines_[position] = spline
        scaled = ((filled != 0) & (filled != 1)).any(axis=0)
        self.means_ = filled.mean(axis=0) * scaled
        self.scales_ = np.ones(len(scaled))
        varied = scaled & (np.ptp(filled, axis=0) > 0)
        self.scales_[varied] = filled[:, varied].std(axis=0)
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        filled = self._filled(np.asarray(X, dtype=float))
        bends = []
        for position, spline in self.splines_.items():
            filled[:, position] = filled[:, position].clip(*spline.limits)
            bends.append(self.bend_scale * spline.bends(filled[:, position]))
        filled -= self.means_
        filled /= self.scales_
        return np.hstack([filled, *bends])

    def _filled(self, values: np.ndarray) -> np.ndarray:
        """One copy, with the indicators. scikit-learn's imputer and scaler would make six of a wide table."""
        filled = np.hstack([values, np.isnan(values[:, self.with_gaps_])])
        np.copyto(filled[:, : values.shape[1]], self.medians_, where=np.isnan(values))
        return filled


class Spline:
    """One column's non-linear terms, uncorrelated with its straight line and each other, so that a ridge is even."""

    def __init__(self, column: np.ndarray, knots: np.ndarray, limits: np.ndarray) -> None:
        self.knots = knots
        self.limits = limits
        triangle = np.linalg.qr(natural_basis(column.clip(*limits), knots), mode="r")
        self.rotation = np.linalg.pinv(triangle)[:, 2:] * np.sqrt(len(column))

    def bends(self, column: np.ndarray) -> np.ndarray:
        return natural_basis(column, self.knots) @ self.rotation


def natural_basis(column: np.ndarray, knots: np.ndarray) -> np.ndarray:
    """A constant, a line, and cubics that are straight beyond the outer knots, as `SplineTransformer`'s are not."""
    span = knots[-1] - knots[0]
    beyond = np.maximum(column - knots[:, None], 0) / span
    cubes = beyond * beyond * beyond
    slopes = (cubes[:-1] - cubes[-1]) * (span / (knots[-1] - knots[:-1]))[:, None]
    return np.vstack([np.ones(len(column)), (column - knots[0]) / span, slopes[:-1] - slopes[-1]]).T
