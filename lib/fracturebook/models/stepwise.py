"""Logistic regression with stepwise selection by AIC."""

import warnings
from collections.abc import Sequence
from itertools import product
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from fracturebook.models.base import (
    EventClassifier,
    checked_weights,
    column_position,
    distinct_rows,
    one_blas_thread,
    weighted_only,
)
from fracturebook.models.stepwise_search import Search, Term
from fracturebook.models.terms import encoded, wald_table


class StepwiseLogisticRegression(EventClassifier):
    """Add or drop one term at a time while AIC falls, as R's `step` does.

    The levels of a text or categorical column move together, and a column that repeats others is left out. The
    intervals and p-values of `summary` take no account of the selection, so they flatter.

    Parameters
    ----------
    direction : "forward", "backward" or "none"
        Start from the intercept and add, start from everything and drop, or fit everything.
    interact_with : list of column names or positions
        Offer each of these columns' products with every other. A product needs both of its main effects.
    pos_label : a value of the outcome, optional
        The event, for `summary`. Needed unless the labels are plain, as 0/1, yes/no and case/control are.

    Attributes
    ----------
    terms_ : the chosen terms, with products as "a:b"
    coef_, standard_errors_ : one for each of `terms_`, for the event
    event_ : the event's label. If that is in doubt it is None, and `coef_` is for `classes_[1]`.
    intercept_, aic_ : float

    References
    ----------
    Akaike (1974). A new look at the statistical model identification. *IEEE Transactions on Automatic Control* 19,
    716-723.

    Examples
    --------
    >>> from fracturebook.data.public import pima
    >>> StepwiseLogisticRegression().fit(pima().X, pima().y).terms_
    ['glu', 'npreg', 'bmi', 'ped', 'age']
    """

    def __init__(
        self, direction: str = "forward", interact_with: Sequence[str | int] | None = None, pos_label: Any = None
    ) -> None:
        self.direction = direction
        self.interact_with = interact_with
        self.pos_label = pos_label

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Choose the terms and estimate their coefficients.

        Parameters
        ----------
        X : DataFrame or array of shape (rows, columns)
            Numbers or categories, with no missing values.
        y : array of shape (rows,)
            The outcome, with two labels.
        sample_weight : array of shape (rows,), optional
            How many people each row stands for. A row of weight 0 is left out.
            AIC and the standard errors take the weights as counts. With sampling or censoring weights, the
            intervals and p-values of `summary` are not valid.

        Returns
        -------
        self
        """
        if self.direction not in ("forward", "backward", "none"):
            raise ValueError(f"direction must be 'forward', 'backward' or 'none', not {self.direction!r}.")
        values = encoded(self, X, fitting=True)
        people = checked_weights(sample_weight, len(values))
        if not people.all():  # start again, so that a level which only those rows have makes no term
            return self.fit(*weighted_only(people, X, y, people))
        outcome = self._encode(y)
        check_consistent_length(values, outcome)
        first, code = distinct_rows(values)
        factors, columns = self._candidates()
        design = _products(values[first], factors)
        centre = design.mean(axis=0)
        spread = np.ptp(design, axis=0)
        centre[0] = 0
        spread[0] = 1
        design = (design - centre) / np.where(spread > 0, spread, np.inf)

        search = Search(design, np.bincount(code, people * outcome), np.bincount(code, people), columns)
        with one_blas_thread():
            _, used, best = search.run(self.direction)
        unscale = np.diag(1 / spread[used])
        unscale[0] -= centre[used] / spread[used]
        coef = unscale @ best.coef
        errors = np.sqrt(
            np.diag(unscale @ np.linalg.pinv(best.information, rcond=0, hermitian=True) @ unscale.T).clip(0)
        )
        self._factors = [factors[column] for column in used]
        names = self.encoding_.names
        self.terms_ = [":".join(names[n] for n in factor) for factor in self._factors[1:]]
        self.intercept_ = float(coef[0])
        self.coef_ = coef[1:]
        self._intercept_error = errors[0]
        self.standard_errors_ = errors[1:]
        self.aic_ = 2 * (len(used) - best.log_likelihood)
        self.separated_ = [term for term, runaway in zip(self.terms_, best.runaway[1:], strict=True) if runaway]
        if self.separated_:
            message = f"Separation by {self.separated_}: the odds ratio is infinite or zero. Drop it or merge levels."
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return self

    def summary(self, level: float = 0.95) -> pd.DataFrame:
        """The intercept and each term, with the event's odds ratios, Wald intervals and p-values. NaN is separation.

        Parameters
        ----------
        level : float
            The confidence level.

        Returns
        -------
        DataFrame
            A row for the intercept, then one for each term.
        """
        check_is_fitted(self)
        self._require_event()
        coef = np.r_[self.intercept_, self.coef_]
        errors = np.r_[self._intercept_error, self.standard_errors_]
        names = ["Intercept", *self.terms_]
        coef, errors = np.where(np.isin(names, self.separated_), np.nan, [coef, errors])
        return wald_table(names, coef, errors, level, self.event_)

    def decision_function(self, X: Any) -> np.ndarray:
        """The log-odds of `classes_[1]`."""
        check_is_fitted(self)
        log_odds = _products(encoded(self, X), self._factors) @ np.r_[self.intercept_, self.coef_]
        return self._sign() * log_odds

    def _candidates(self) -> tuple[list[tuple[int, ...]], dict[Term, list[int]]]:
        """The encoded columns that multiply to each design column, and the design columns of each term."""
        named = [self.interact_with] if isinstance(self.interact_with, str) else self.interact_with or ()
        everyone = range(self.n_features_in_)
        owners = self.encoding_.owners
        pairs = product((column_position(self, name) for name in named), everyone)
        terms = [(n,) for n in everyone] + sorted({(min(a, b), max(a, b)) for a, b in pairs if a != b})
        factors: list[tuple[int, ...]] = [()]
        columns: dict[Term, list[int]] = {}
        for term in terms:
            own = list(product(*(np.flatnonzero(owners == n).tolist() for n in term)))
            columns[term] = list(range(len(factors), len(factors) + len(own)))
            factors += own
        return factors, columns


def _products(values: np.ndarray, factors: Sequence[tuple[int, ...]]) -> np.ndarray:
    by_column = np.ascontiguousarray(values.T)
    return np.array([by_column[list(factor)].prod(axis=0) for factor in factors]).T
