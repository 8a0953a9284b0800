"""Learners with no input checks, so that a simulation can fit them a hundred thousand times."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.tree import DecisionTreeRegressor


class Logistic(ClassifierMixin, BaseEstimator):
    """Logistic regression on some columns, with scikit-learn's penalty. `hidden` adds that many random neurons."""

    def __init__(self, columns: Sequence[int], hidden: int = 0) -> None:
        self.columns = columns
        self.hidden = hidden

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        self.classes_ = np.array([0, 1])
        self.neurons_ = np.random.default_rng(0).normal(size=(len(self.columns), self.hidden))
        design = self._design(X)
        penalty = np.diag(np.r_[0, np.ones(design.shape[1] - 1)])
        self.coef_ = np.zeros(design.shape[1])
        for _ in range(50):
            risk = expit(design @ self.coef_)
            curvature = (design.T * (risk * (1 - risk))) @ design + penalty
            step = np.linalg.solve(curvature, design.T @ (y - risk) - penalty @ self.coef_)
            self.coef_ += step
            if np.abs(step).max() < 1e-2:  # Newton's next step would be about the square of this
                break
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        risk = expit(self._design(X) @ self.coef_)
        return np.column_stack([1 - risk, risk])

    def _design(self, X: np.ndarray) -> np.ndarray:
        chosen = X[:, self.columns]
        return np.column_stack([np.ones(len(X)), chosen, np.tanh(chosen @ self.neurons_)])


class Tree(ClassifierMixin, BaseEstimator):
    """One unpruned tree on some columns. It is unstable: a few different people give a different tree."""

    def __init__(self, columns: Sequence[int]) -> None:
        self.columns = columns

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        self.classes_ = np.array([0, 1])
        self.tree_ = DecisionTreeRegressor(min_samples_leaf=15, random_state=0)
        self.tree_.fit(X[:, self.columns].astype(np.float32), y, check_input=False)
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        risk = self.tree_.predict(X[:, self.columns].astype(np.float32), check_input=False)
        return np.column_stack([1 - risk, risk])
