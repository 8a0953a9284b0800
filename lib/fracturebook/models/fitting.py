"""Fit any scikit-learn classifier so that it gives risks, and so that groups reach its inner splits."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from scipy.special import expit
from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing
from sklearn.utils.validation import has_fit_parameter

from fracturebook.metrics.checks import group_codes
from fracturebook.metrics.likelihood import platt
from fracturebook.models.base import BinaryClassifier
from fracturebook.models.folds import inner_folds


def fit_for_risk(
    estimator: BaseEstimator, X: Any, y: np.ndarray, groups: np.ndarray | None, seed: int, calibrate: bool = True
) -> Any:
    """Fit a copy that draws from `seed` unless it has its own, and keeps groups whole in its inner splits.

    With `calibrate`, an estimator that has no `predict_proba` gets a sigmoid fitted to its out-of-fold scores.
    """
    model = clone(estimator)
    settings = model.get_params()
    model.set_params(**{name: seed for name in settings if name.endswith("random_state") and settings[name] is None})
    return _fit(model, X, y, groups, seed, calibrate)


def _fit(model: Any, X: Any, y: np.ndarray, groups: np.ndarray | None, seed: int, calibrate: bool) -> Any:
    if isinstance(model, Pipeline) and not any(hasattr(step, "fit_resample") for _, step in model.steps):
        head = model[:-1]
        last = _fit(model[-1], head.fit_transform(X, y) if len(head) else X, y, groups, seed, calibrate)
        return Pipeline([*head.steps, (model.steps[-1][0], last)])
    if calibrate and not hasattr(model, "predict_proba"):
        if "refit" in model.get_params():  # a search: calibrate its winner, not a new search for each inner fold
            search = _fit(model.set_params(refit=False), X, y, groups, seed, calibrate=False)
            model = clone(search.estimator).set_params(**search.best_params_)
        model = SigmoidCalibrated(model, seed)
    if has_fit_parameter(model, "groups"):
        return model.fit(X, y, groups=groups)
    settings = model.get_params()
    if groups is not None and len(np.unique(groups)) < len(groups):
        if buried := [name for name in settings if name.endswith("__cv") and settings[name] != "prefit"]:
            raise ValueError(
                f"Groups cannot reach the inner split {buried[0]!r}, which would leak. Make the estimator that splits "
                "the last step of a plain Pipeline, with no other split inside it."
            )
        if "cv" in settings:
            count = settings["cv"] if isinstance(settings["cv"], int) else getattr(settings["cv"], "n_splits", 5)
            model.set_params(cv=inner_folds(y, groups, count, random_state=seed))
    return model.fit(X, y)


def score_scale(score: Callable[[Any], np.ndarray], X: Any, train: np.ndarray) -> tuple[float, float]:
    """The mean and spread of a model's scores on (some of) its training rows.

    A heavily penalised SVM ranks well with scores whose level and spread are arbitrary. Scores from different fits can
    be pooled for calibration only once each is put on its own scale.
    """
    values = score(_safe_indexing(X, train[:: max(len(train) // 500, 1)]))
    return values.mean(), values.std() or 1.0


class SigmoidCalibrated(BinaryClassifier):
    """Risks for a classifier that gives only scores, from a sigmoid fitted to its out-of-fold scores."""

    def __init__(self, estimator: BaseEstimator, random_state: int = 0) -> None:
        self.estimator = estimator
        self.random_state = random_state

    def fit(self, X: Any, y: np.ndarray, groups: np.ndarray | None = None) -> Self:
        outcome, codes = self._encode(y), group_codes(groups, len(y))
        scores = np.empty(len(outcome))
        self.folds_ = inner_folds(outcome, codes, 3, random_state=self.random_state)
        for train, test in [*self.folds_, (np.arange(len(outcome)), None)]:  # the last fit, on all rows, is kept
            rows = _safe_indexing(X, train), outcome[train], codes[train]
            self.estimator_ = fit_for_risk(self.estimator, *rows, self.random_state, calibrate=False)
            self.scale_ = score_scale(self.estimator_.decision_function, X, train)
            if test is not None:
                scores[test] = self._score(_safe_indexing(X, test))
        self.link_ = platt(scores, outcome)
        return self

    def _score(self, X: Any) -> np.ndarray:
        return (self.estimator_.decision_function(X) - self.scale_[0]) / self.scale_[1]

    def _risk(self, X: Any) -> np.ndarray:
        return expit(self.link_[0] + self.link_[1] * self._score(X))
