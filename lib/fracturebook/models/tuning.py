"""A small search among a few classifiers, on inner folds that keep groups whole."""

from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit
from sklearn.base import BaseEstimator
from sklearn.utils import _safe_indexing
from sklearn.utils.validation import check_is_fitted

from fracturebook.models.base import BinaryClassifier, checked_columns
from fracturebook.models.fitting import fit_for_risk
from fracturebook.models.weighting import take, weighted_rows
from fracturebook.numerics.folds import balanced_sample, group_codes, inner_folds
from fracturebook.numerics.likelihood import platt

INNER_FOLDS = 3


class TunedClassifier(BinaryClassifier):
    """Fit the candidate that has the lowest Brier score on three inner folds.

    A `sample_weight` given to `fit` weighs every fit and the Brier score. A row of weight 0 is left out.

    Parameters
    ----------
    candidates : list of classifiers
        A winner with no `predict_proba` gets a sigmoid, with no second search.
    drafts : list of classifiers, optional
        A cheaper stand-in for each candidate, such as one with fewer trees, for the search only.
    search_rows : int
        The search sees at most so many rows, of which the rarer class has up to half. The winner sees all.
    random_state : int

    Attributes
    ----------
    cv_risk_ : each candidate's Brier score in the search
    best_index_, best_estimator_ : the winner's position, and the winner fitted on all rows
    """

    __metadata_request__fit: ClassVar = {"groups": True}

    def __init__(
        self,
        candidates: Sequence[BaseEstimator],
        drafts: Sequence[BaseEstimator] | None = None,
        search_rows: int = 2_500,
        random_state: int = 0,
    ) -> None:
        self.candidates = candidates
        self.drafts = drafts
        self.search_rows = search_rows
        self.random_state = random_state

    def fit(
        self, X: Any, y: ArrayLike, groups: ArrayLike | None = None, sample_weight: ArrayLike | None = None
    ) -> Self:
        X = checked_columns(self, X, fitting=True)
        outcome = self._encode(y)
        kept, weights = weighted_rows(X, outcome, sample_weight)
        codes = group_codes(groups, len(outcome))[kept]
        X = take(X, kept)
        outcome = outcome[kept]
        rows = np.sort(balanced_sample(outcome, self.search_rows, np.random.RandomState(self.random_state)))
        folds = inner_folds(outcome[rows], codes[rows], INNER_FOLDS, random_state=self.random_state)
        losses = [
            [self._loss(draft, X, outcome, codes, weights, rows[train], rows[test]) for train, test in folds]
            for draft in self.drafts or self.candidates
        ]
        self.cv_risk_ = np.mean(losses, axis=1)
        self.best_index_ = int(np.argmin(self.cv_risk_))
        winner = self.candidates[self.best_index_]
        self.best_estimator_ = fit_for_risk(winner, X, outcome, codes, self.random_state, sample_weight=weights)
        return self

    def _loss(
        self,
        model: BaseEstimator,
        X: Any,
        y: np.ndarray,
        groups: np.ndarray,
        weights: np.ndarray | None,
        train: np.ndarray,
        test: np.ndarray,
    ) -> float:
        rows = _safe_indexing(X, train)
        fitted = fit_for_risk(
            model, rows, y[train], groups[train], self.random_state, calibrate=False, sample_weight=take(weights, train)
        )
        people = _safe_indexing(X, test)
        if hasattr(fitted, "predict_proba"):
            risk = fitted.predict_proba(people)[:, 1]
        else:  # a sigmoid fitted to the inner test rows flatters each candidate alike, and costs no more fits
            scores = fitted.decision_function(people)
            intercept, slope = platt(scores, y[test], take(weights, test))
            risk = expit(intercept + slope * scores)
        return float(np.average((risk - y[test]) ** 2, weights=take(weights, test)))

    def _risk(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "best_estimator_")
        return self.best_estimator_.predict_proba(checked_columns(self, X))[:, 1]
