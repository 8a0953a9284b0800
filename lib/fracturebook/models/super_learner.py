"""The super learner: a weighted mean of candidate models, with weights learned out of fold."""

import warnings
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.optimize import nnls
from scipy.special import expit
from sklearn.base import BaseEstimator
from sklearn.exceptions import FitFailedWarning
from sklearn.utils import Bunch, _safe_indexing, check_random_state
from sklearn.utils.parallel import Parallel, delayed
from sklearn.utils.validation import check_is_fitted

from fracturebook.models.base import BinaryClassifier, checked_columns
from fracturebook.models.fitting import SigmoidCalibrated, fit_for_risk, labels_for, seeded
from fracturebook.models.grouping import WholeGroups
from fracturebook.models.weighting import check_takes_weights, take, weighted_rows
from fracturebook.numerics.folds import Split, group_codes
from fracturebook.numerics.likelihood import platt


def convex_weights(predictions: ArrayLike, y: ArrayLike, sample_weight: np.ndarray | None = None) -> np.ndarray:
    """Non-negative least squares, scaled to sum to 1, as R's SuperLearner does. All zero if nothing helps."""
    outcome = np.asarray(y, dtype=float)
    root = np.ones(len(outcome)) if sample_weight is None else np.sqrt(sample_weight)
    weights = nnls(np.asarray(predictions, dtype=float) * root[:, None], outcome * root)[0]
    return weights / weights.sum() if weights.any() else weights


class SuperLearner(BinaryClassifier):
    """Weigh scikit-learn classifiers by how well their out-of-fold risks predict the outcome.

    A candidate with no `predict_proba` gets a sigmoid. One that fails gets no weight, with a warning. If every weight
    is zero, the best single candidate takes it all, with a warning.

    Parameters
    ----------
    estimators : list of (name, estimator)
    cv : int, splitter or list of splits
        A number gives stratified folds that keep `groups` whole; a rare class lowers it. A splitter is given the
        groups, and refused if it divides one.
    n_jobs : int, optional
    random_state : int or None
        Draws the folds, and seeds each candidate that has no seed of its own.

    Attributes
    ----------
    weights_, cv_risk_ : each candidate's weight and out-of-fold Brier score, in the order of `estimators`
    cv_predictions_ : the out-of-fold risks, a column for each candidate and a row for each row that has any weight
    named_estimators_ : the candidates, refitted on all rows
    best_name_, best_estimator_ : the single candidate with the lowest `cv_risk_`

    References
    ----------
    van der Laan, Polley and Hubbard (2007). Super learner. *Statistical Applications in Genetics and Molecular Biology*
    6, article 25.

    Examples
    --------
    >>> from sklearn.dummy import DummyClassifier
    >>> from sklearn.naive_bayes import GaussianNB
    >>> from fracturebook.data.public import pima
    >>> SuperLearner([("nothing", DummyClassifier()), ("bayes", GaussianNB())]).fit(pima().X, pima().y).best_name_
    'bayes'
    """

    __metadata_request__fit: ClassVar = {"groups": True}

    def __init__(
        self,
        estimators: Sequence[tuple[str, BaseEstimator]],
        cv: Any = 10,
        n_jobs: int | None = None,
        random_state: Any = 0,
    ) -> None:
        self.estimators = estimators
        self.cv = cv
        self.n_jobs = n_jobs
        self.random_state = random_state

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """With `deep`, also each candidate by its name, and its settings as `name__setting`."""
        params = super().get_params(deep)
        candidates = self._candidates() if deep else {}
        nested = {
            f"{name}__{key}": value for name, model in candidates.items() for key, value in model.get_params().items()
        }
        return params | candidates | nested

    def set_params(self, **params: Any) -> Self:
        self.estimators = params.pop("estimators", self.estimators)
        if params.keys() & self._candidates():
            self.estimators = [(name, params.pop(name, model)) for name, model in self.estimators]
        return super().set_params(**params)

    def fit(
        self, X: Any, y: ArrayLike, groups: ArrayLike | None = None, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Fit each candidate in every fold and on all rows, then learn the weights.

        Parameters
        ----------
        X : DataFrame or array of shape (rows, columns)
            Whatever the inner estimators take.
        y : array of shape (rows,)
            The outcome, with two labels.
        groups : array of labels, optional
            Rows that share one stay together in every inner split.
        sample_weight : array of shape (rows,), optional
            For every candidate, the Brier scores and the least squares. A row of weight 0 is left out. A candidate
            that takes no `sample_weight` is refused.

        Returns
        -------
        self
        """
        if not (named := self._candidates()) or len(named) < len(self.estimators):
            raise ValueError("estimators must be a non-empty list of (name, estimator) pairs, each with its own name.")
        names = list(named)
        candidates = named.values()
        if clashes := [name for name in names if "__" in name or name in self.get_params(deep=False)]:
            raise ValueError(f"A candidate's name must not hold '__' or be that of a setting. Rename {clashes[0]!r}.")
        X = checked_columns(self, X, fitting=True)
        outcome = self._encode(y)
        kept, row_weights = weighted_rows(X, outcome, sample_weight)
        if row_weights is not None:
            for model in candidates:
                check_takes_weights(model)
        codes = group_codes(groups, len(outcome))[kept]
        X = take(X, kept)
        outcome = outcome[kept]
        seed = check_random_state(self.random_state).randint(2**31 - 1)
        folds = self._folds(X, outcome, codes, kept, seed)

        everyone = np.arange(len(outcome)), None
        tasks = [
            delayed(_attempt)(model, X, labels_for(model, self.classes_, outcome), codes, row_weights, *fold, seed)
            for model in candidates
            for fold in [*folds, everyone]
        ]
        results = iter(Parallel(self.n_jobs, batch_size=1)(tasks))  # else quick fits teach joblib to bundle slow ones
        tested = np.concatenate([test for _, test in folds])
        self.cv_predictions_ = np.full((len(outcome), len(names)), np.nan)
        self.named_estimators_ = Bunch()
        failures = {}
        for column, name in enumerate(names):
            *risks, refitted = attempts = [next(results) for _ in range(len(folds) + 1)]
            if failed := [attempt for attempt in attempts if isinstance(attempt, Exception)]:
                failures[name] = failed[0]
            else:
                found = np.concatenate(risks)
                if isinstance(refitted, SigmoidCalibrated) and not hasattr(refitted, "link_"):
                    refitted.classes_ = np.arange(2)
                    refitted.link_ = platt(found, outcome[tested], take(row_weights, tested))
                    found = expit(refitted.link_[0] + refitted.link_[1] * found)
                self.cv_predictions_[tested, column] = found
                self.named_estimators_[name] = refitted
        if not self.named_estimators_:
            raise failures[names[0]]
        for name, error in failures.items():
            warnings.warn(f"Candidate {name!r} failed and has no weight: {error}", FitFailedWarning, stacklevel=2)

        self.cv_risk_ = np.average((self.cv_predictions_ - outcome[:, None]) ** 2, axis=0, weights=row_weights)
        self.best_name_ = names[np.nanargmin(self.cv_risk_)]
        self.best_estimator_ = self.named_estimators_[self.best_name_]
        self.weights_ = convex_weights(np.nan_to_num(self.cv_predictions_), outcome, row_weights)
        if not self.weights_.any():
            warnings.warn(f"Every weight is zero, so {self.best_name_!r} is used alone.", stacklevel=2)
            self.weights_[names.index(self.best_name_)] = 1
        errors = np.nan_to_num(self.cv_predictions_) @ self.weights_ - outcome
        self._ensemble_risk = np.average(errors**2, weights=row_weights)
        return self

    def summary(self) -> pd.DataFrame:
        """Each candidate beside the ensemble, whose own line flatters: its weights were fitted to these risks."""
        check_is_fitted(self, "weights_")
        names = [name for name, _ in self.estimators]
        table = {"weight": [*self.weights_, 1], "cv_risk": [*self.cv_risk_, self._ensemble_risk]}
        return pd.DataFrame(table, index=[*names, "(ensemble)"]).assign(best=lambda t: t.index == self.best_name_)

    def _risk(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "weights_")
        X = checked_columns(self, X)
        pairs = zip(self.estimators, self.weights_, strict=True)
        parts = [weight * self.named_estimators_[name].predict_proba(X)[:, 1] for (name, _), weight in pairs if weight]
        return np.sum(parts, axis=0).clip(0, 1)

    def _candidates(self) -> dict[str, BaseEstimator]:
        """Empty if `estimators` is malformed, which is for `fit` to refuse."""
        try:
            return {name: model for name, model in self.estimators if hasattr(model, "get_params")}
        except (TypeError, ValueError):
            return {}

    def _folds(self, X: Any, outcome: np.ndarray, codes: np.ndarray, kept: np.ndarray, seed: int) -> list[Split]:
        cv = seeded(self.cv, seed)
        if isinstance(cv, Iterable) and not isinstance(cv, str):  # its positions count the rows of weight 0 too
            splits = [[np.flatnonzero(np.isin(kept, side)) for side in split] for split in cv]
            cv = [(train, test) for train, test in splits if len(test)]
        folds = list(WholeGroups(cv, seed).split(X, outcome, codes))
        if not np.array_equal(np.sort(np.concatenate([test for _, test in folds])), np.arange(len(outcome))):
            raise ValueError("cv must put each row in exactly one test fold. Give it a number of folds.")
        return folds


def _attempt(
    model: BaseEstimator,
    X: Any,
    y: np.ndarray,
    groups: np.ndarray,
    weights: np.ndarray | None,
    train: np.ndarray,
    test: Any,
    seed: int,
) -> Any:
    """The risks of the test rows, or the fitted model if there are none, or the exception.

    A candidate with no risks gives scores. Our own folds then serve its sigmoid, which saves three fits in four.
    """
    try:
        rows = _safe_indexing(X, train), y[train], groups[train]
        fitted = fit_for_risk(model, *rows, seed, calibrate=False, sample_weight=take(weights, train))
        has_risks = hasattr(fitted, "predict_proba")
        if not has_risks:
            fitted = SigmoidCalibrated(model, seed).adopt(fitted, X, train)
        if test is None:
            return fitted
        people = _safe_indexing(X, test)
        return np.asarray_chkfinite(fitted.predict_proba(people)[:, 1] if has_risks else fitted.scores(people))
    except Exception as error:  # a candidate may raise anything
        return error
