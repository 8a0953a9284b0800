"""Fit models on some rows and predict others, through joblib, so that the work can go to processes or to Dask."""

import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing
from sklearn.utils.parallel import Parallel, delayed

from fracturebook.metrics import within_set_probabilities
from fracturebook.metrics.calibration import log_odds
from fracturebook.metrics.checks import events
from fracturebook.models import CauseSpecificCox, ConditionalLogisticRegression
from fracturebook.models.base import one_blas_thread
from fracturebook.models.fitting import fit_for_risk
from fracturebook.models.grouping import splits_rows
from fracturebook.numerics.folds import Split, group_codes
from fracturebook.numerics.follow_up import FollowUp

BASE_RATE = "No predictors"


def within_sets(score: np.ndarray, y: np.ndarray, sets: np.ndarray) -> np.ndarray:
    """Log-odds as probabilities within each set, given only how many cases it has.

    Parameters
    ----------
    score, y, sets : for each row, the log-odds, the outcome (the higher value is a case) and the set's label

    Returns
    -------
    array
        Each row's chance of being a case.
    """
    event = events(y)
    codes = group_codes(sets, len(event))
    return within_set_probabilities(score, codes, np.bincount(codes, event)[codes])


@dataclass(frozen=True)
class Predictor:
    """Holds the data, so that a task carries it. Dask would store a large argument on one worker, and lose it there."""

    X: Any
    y: np.ndarray
    groups: np.ndarray
    sets: np.ndarray | None
    folds: Sequence[Split]
    seed: int
    follow_up: FollowUp | None = None

    def predict_all(
        self, models: Mapping[str, Any], n_jobs: int, keep_going: bool, progress: Callable[[str], Any] | None
    ) -> tuple[dict[str, list[np.ndarray]], dict[str, str]]:
        """Each model's risks in each fold, beside the base rate's; and, with `keep_going`, why any model failed."""
        everyone = {BASE_RATE: DummyClassifier(), **models}
        numbers = range(len(self.folds))
        tasks = (delayed(self._attempt)(model, number, keep_going) for model in everyone.values() for number in numbers)
        # Left to itself, joblib learns from the quick models to give all of a slow one's folds to one worker.
        results = Parallel(n_jobs, return_as="generator", batch_size=1)(tasks)
        predictions = {}
        failures = {}
        for name in everyone:
            parts = [next(results) for _ in numbers]
            if errors := [part for part in parts if isinstance(part, str)]:
                failures[name] = errors[0]
            else:
                predictions[name] = parts
            if progress:
                progress(f"{name}: {'failed' if errors else 'done'}")
        next(results, None)  # lets joblib close its workers' job
        return predictions, failures

    def _attempt(self, model: Any, number: int, keep_going: bool) -> Any:
        train, test = self.folds[number]
        try:
            return self.risks(self.fitted(model, train), _safe_indexing(self.X, test), test)
        except Exception as error:
            if not keep_going:
                raise
            return f"{type(error).__name__}: {str(error).strip().partition(chr(10))[0][:200]}"

    def fitted(self, model: Any, train: np.ndarray) -> Any:
        """A copy of the model, fitted on these rows."""
        # The outcome has been recoded, and risks are for its higher value, so the user's labels no longer apply.
        model = clone(model).set_params(**{name: None for name in model.get_params() if name.endswith("pos_label")})
        with _steadily():
            return self._fit(model, train)

    def risks(self, fitted: Any, people: Any, test: np.ndarray) -> np.ndarray:
        """`people` are the predictors of the rows `test`, or several versions of them, one under another."""
        conditional = _is_conditional(fitted)
        with _steadily():
            values = fitted.decision_function(people) if conditional else fitted.predict_proba(people)[:, 1]
        values = np.asarray_chkfinite(values, dtype=float)
        if self.sets is None:
            return values
        versions = (values if conditional else log_odds(values)).reshape(-1, len(test))
        return np.concatenate([within_sets(scores, self.y[test], self.sets[test]) for scores in versions])

    def _fit(self, model: Any, train: np.ndarray) -> Any:
        if isinstance(_deciding(model), CauseSpecificCox):
            return model.fit(_safe_indexing(self.X, train), self.follow_up.take(train) if self.follow_up else None)
        groups = self._sets_for(model, train) if _is_conditional(model) else self.groups
        weights = None
        if self.follow_up:
            weights = self.follow_up.take(train).weights  # from the training rows alone
            train = train[weights > 0]
            # A mean of 1, or a penalty would take the people who are left for more evidence than they are.
            weights = weights[weights > 0] / weights[weights > 0].mean()
        rows = _safe_indexing(self.X, train)
        return fit_for_risk(model, rows, self.y[train], groups[train], self.seed, sample_weight=weights)

    def _sets_for(self, model: Any, train: np.ndarray) -> np.ndarray:
        """A conditional model takes the matched sets as its groups, and so does any split around it."""
        if self.sets is None:
            raise ValueError("Conditional logistic regression needs the matched sets. Pass them as `sets`.")
        groups = self.groups[train]
        sets = self.sets[train]
        if splits_rows(model) and len(np.unique(groups)) < len(np.unique(sets)):
            raise ValueError(
                "A group spans several matched sets, and an inner split by set would leak. Use conditional logistic "
                "regression without a search or any other cv."
            )
        return self.sets


@contextmanager
def _steadily() -> Iterator[None]:
    """With one thread, sums run in one order, so any number of jobs gives the same digits."""
    with one_blas_thread(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"k=\d+ is greater than n_features")  # a selector then keeps them all
        yield


def _is_conditional(model: Any) -> bool:
    return isinstance(_deciding(model), ConditionalLogisticRegression)


def _deciding(model: Any) -> Any:
    """The estimator that gives the scores, through any pipelines and searches."""
    if isinstance(model, Pipeline):
        return _deciding(model[-1])
    return _deciding(getattr(model, "estimator", None)) if hasattr(model, "refit") else model
