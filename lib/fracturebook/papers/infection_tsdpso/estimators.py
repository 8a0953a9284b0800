"""Wrappers that let one model serve cohorts of any size and width."""

import warnings
from collections.abc import Mapping
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin, clone
from sklearn.decomposition import PCA
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import RandomizedSearchCV

from fracturebook.evaluation import fit_for_risk
from fracturebook.numerics.folds import group_codes, inner_folds, stratified_sample

INNER_FOLDS = 3


class Components(TransformerMixin, BaseEstimator):
    """The first `width` principal components, or all of them where there are fewer."""

    def __init__(self, width: int) -> None:
        self.width = width

    def fit(self, X: np.ndarray, y: Any = None) -> Self:
        self.pca_ = PCA(min(self.width, *X.shape), svd_solver="full").fit(X)
        return self

    def transform(self, X: np.ndarray) -> np.ndarray:
        return self.pca_.transform(X)


class RandomSearch(ClassifierMixin, BaseEstimator):
    """Tune as `TSDPSOSVC` does, by AUC on inner folds of a sample, but draw the settings at random.

    Parameters
    ----------
    estimator : classifier
        Refitted on all rows with the best setting.
    space : dict
        As in `RandomizedSearchCV`.
    budget : int
        How many settings to try.
    search_rows : int or None
        The size of the sample. None is all rows.
    draft : dict, optional
        Cheaper settings, such as fewer trees, for the search only.
    random_state : int
    """

    __metadata_request__fit: ClassVar = {"groups": True}

    def __init__(
        self,
        estimator: BaseEstimator,
        space: Mapping[str, Any],
        budget: int,
        search_rows: int | None,
        draft: Mapping[str, Any] | None = None,
        random_state: int = 0,
    ) -> None:
        self.estimator = estimator
        self.space = space
        self.budget = budget
        self.search_rows = search_rows
        self.draft = draft
        self.random_state = random_state

    def fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray | None = None) -> Self:
        seed = self.random_state
        rows = stratified_sample(y, self.search_rows or len(y), np.random.RandomState(seed))
        self.folds_ = inner_folds(y[rows], group_codes(groups, len(y))[rows], INNER_FOLDS, random_state=seed)
        draft = clone(self.estimator).set_params(**(self.draft or {}))
        search = RandomizedSearchCV(
            draft, self.space, n_iter=self.budget, scoring="roc_auc", cv=self.folds_, refit=False
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # a network's passes are capped
            self.best_params_ = fit_for_risk(search, X[rows], y[rows], None, seed, calibrate=False).best_params_
            winner = clone(self.estimator).set_params(**self.best_params_)
            self.best_estimator_ = fit_for_risk(winner, X, y, groups, seed)
        self.classes_ = self.best_estimator_.classes_
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return self.best_estimator_.predict_proba(X)

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.best_estimator_.predict(X)
