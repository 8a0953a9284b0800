"""Fit any scikit-learn classifier so that it gives risks, and so that groups and weights reach inside it."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit
from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing

from fracturebook.models.base import BinaryClassifier
from fracturebook.models.grouping import fit_grouped, parts
from fracturebook.models.weighting import check_takes_weights, route_weights, take, weighted_rows
from fracturebook.numerics.folds import group_codes, inner_folds
from fracturebook.numerics.likelihood import platt


def fit_for_risk(
    estimator: BaseEstimator,
    X: Any,
    y: np.ndarray,
    groups: np.ndarray | None,
    seed: int,
    calibrate: bool = True,
    sample_weight: ArrayLike | None = None,
) -> Any:
    """Fit a copy of a classifier, keeping groups whole in every split inside it, or refuse if that cannot be done.

    Parameters
    ----------
    estimator : a classifier or a pipeline
        A `cv` that is a number becomes that many stratified folds of whole groups. A splitter is given the groups, and
        refused if it divides one.
    X, y : the training rows and their outcomes
    groups : array of labels, or None
        Rows that share one stay together.
    seed : int
        For each estimator and splitter that has no seed of its own.
    calibrate : bool
        Give an estimator that has no `predict_proba` a sigmoid, fitted to its out-of-fold scores.
    sample_weight : array of shape (rows,), optional
        For every classifier inside, the scores of a search, and the sigmoid. A classifier that takes none is refused.
        A row of weight 0 is left out; otherwise the earlier steps of a pipeline are fitted unweighted.

    Returns
    -------
    estimator
        The fitted copy.
    """
    codes = None if groups is None else group_codes(groups, len(y))
    weights = None
    if sample_weight is not None:
        check_takes_weights(estimator)
        kept, weights = weighted_rows(X, y, sample_weight)
        X = take(X, kept)
        y = take(y, kept)
        codes = take(codes, kept)
    return _fit(seeded(estimator, seed), X, y, codes, weights, seed, calibrate)


def seeded(original: Any, seed: int) -> Any:
    """A copy of an estimator or a splitter, in which everything that had no seed draws from `seed`."""
    copy = clone(original, safe=False)
    _seed(copy, seed)
    return copy


def _seed(target: Any, seed: int) -> None:
    if not hasattr(target, "get_params"):
        if getattr(target, "random_state", seed) is None:  # a splitter
            target.random_state = seed
        return
    settings = target.get_params(deep=False)
    if settings.get("random_state", seed) is None:
        target.set_params(random_state=seed)
    for part in [settings.get("cv"), *parts(settings)]:
        _seed(part, seed)


def labels_for(estimator: BaseEstimator, classes: np.ndarray, outcome: np.ndarray) -> np.ndarray:
    """The outcome for an inner model: 0 and 1, which XGBoost needs, unless it tells the event by its label."""
    reads_labels = any(name.endswith("pos_label") for name in estimator.get_params())
    return classes[outcome] if reads_labels else outcome


def _fit(
    model: Any, X: Any, y: np.ndarray, groups: np.ndarray | None, weights: np.ndarray | None, seed: int, calibrate: bool
) -> Any:
    if isinstance(model, Pipeline) and not any(hasattr(step, "fit_resample") for _, step in model.steps):
        for _, step in model.steps[:-1]:
            if step not in (None, "passthrough"):
                X = fit_grouped(step, "fit_transform", X, y, groups, seed)
        last = _fit(model[-1], X, y, groups, weights, seed, calibrate)
        return Pipeline([*model.steps[:-1], (model.steps[-1][0], last)])
    if calibrate and not hasattr(model, "predict_proba"):
        if "refit" in model.get_params():  # a search: calibrate its winner, not a new search for each inner fold
            search = _fit(model.set_params(refit=False), X, y, groups, weights, seed, calibrate=False)
            model = clone(search.estimator).set_params(**search.best_params_)
        model = SigmoidCalibrated(model, seed)
    if weights is None:
        return fit_grouped(model, "fit", X, y, groups, seed)
    return fit_grouped(model, "fit", X, y, groups, seed, routed=route_weights(model), sample_weight=weights)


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

    def fit(
        self, X: Any, y: np.ndarray, groups: np.ndarray | None = None, sample_weight: np.ndarray | None = None
    ) -> Self:
        outcome = self._encode(y)
        codes = group_codes(groups, len(y))
        scores = np.empty(len(outcome))
        self.folds_ = inner_folds(outcome, codes, 3, random_state=self.random_state)
        for train, test in [*self.folds_, (np.arange(len(outcome)), None)]:  # the last fit, on all rows, is kept
            rows = _safe_indexing(X, train), outcome[train], codes[train]
            fitted = fit_for_risk(
                self.estimator, *rows, self.random_state, calibrate=False, sample_weight=take(sample_weight, train)
            )
            self.adopt(fitted, X, train)
            if test is not None:
                scores[test] = self.scores(_safe_indexing(X, test))
        self.link_ = platt(scores, outcome, sample_weight)
        return self

    def adopt(self, fitted: Any, X: Any, train: np.ndarray) -> Self:
        """Take a classifier that was fitted on these rows. A caller with out-of-fold `scores` then sets `link_`."""
        self.estimator_ = fitted
        self.scale_ = score_scale(fitted.decision_function, X, train)
        return self

    def scores(self, X: Any) -> np.ndarray:
        return (self.estimator_.decision_function(X) - self.scale_[0]) / self.scale_[1]

    def _risk(self, X: Any) -> np.ndarray:
        return expit(self.link_[0] + self.link_[1] * self.scores(X))
