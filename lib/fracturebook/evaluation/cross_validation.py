"""The fair protocol: every model on the same repeated folds, with everything that is learned inside them."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator

from fracturebook.data.cohort import Cohort
from fracturebook.evaluation.out_of_fold import OutOfFold
from fracturebook.evaluation.prediction import Predictor
from fracturebook.metrics.checks import events
from fracturebook.numerics.folds import group_codes, make_folds


def cross_validate(
    models: Mapping[str, BaseEstimator],
    X: Any,
    y: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    *,
    sets: ArrayLike | None = None,
    n_splits: int = 5,
    n_repeats: int = 2,
    seed: int = 0,
    threshold: float | None = None,
    n_jobs: int = -1,
    keep_going: bool = False,
    progress: Callable[[str], Any] | None = None,
) -> OutOfFold:
    """Fit every model, and one with no predictors, on the same stratified folds.

    Parameters
    ----------
    models : dict of name to classifier or pipeline
        One with no `predict_proba` gets a sigmoid fitted inside the fold.
    X : Cohort, DataFrame or array
        A cohort brings its own outcome, groups and sets. One that was sampled on its outcome gets no net benefit. With
        a `follow_up`, models are trained and judged for its horizon, and each must take `sample_weight`.
    y : array of two values
        The higher is the event.
    groups : array of labels, optional
        Rows that share one stay together, in inner splits too, and count as one unit in every interval.
    sets : array of labels, optional
        Matched sets, each within one group. AUC is then concordance within sets, and risks are probabilities within
        a set.
    n_splits, n_repeats : int
        The intervals were checked with the defaults. One repeat halves the time, and covers a little less often.
    seed : int
        Draws the folds, and seeds each model that has no seed.
    threshold : float, optional
        The risk at which net benefit is taken. By default, the prevalence.
    n_jobs : int
        As in joblib. It does not change the result.
    keep_going : bool
        List a model that fails in `failures`, and go on with the others.
    progress : callable, optional
        Is given a line of text as each model ends.

    Returns
    -------
    OutOfFold
    """
    cohort = X if isinstance(X, Cohort) else None
    if cohort:
        if not (y is None and groups is None and sets is None):
            raise ValueError("A cohort brings its own y, groups and sets. Give the cohort alone, or its X and y.")
        X = cohort.X
        y = cohort.y
        groups = cohort.groups
        sets = cohort.sets
    if y is None:
        raise ValueError("Give the outcome y, or a Cohort in place of X.")
    outcome = events(y).astype(int)
    if len(X) != len(outcome):
        raise ValueError(f"X has {len(X)} rows and y has {len(outcome)}. Give one outcome a row.")
    codes = group_codes(sets if groups is None else groups, len(outcome))
    matched = None if sets is None else _checked_sets(group_codes(sets, len(outcome)), codes, outcome)
    folds = make_folds(outcome, codes, n_splits, n_repeats, seed)
    follow_up = cohort.follow_up if cohort else None
    predictor = Predictor(X, outcome, codes, matched, folds, seed, follow_up)
    predictions, failures = predictor.predict_all(models, n_jobs, keep_going, progress)
    result = OutOfFold(outcome, folds, predictions, None, matched, failures, codes, follow_up)
    if cohort and cohort.sampled_on_outcome:
        return result
    return replace(result, threshold=result.prevalence if threshold is None else threshold)


def _checked_sets(sets: np.ndarray, groups: np.ndarray, y: np.ndarray) -> np.ndarray:
    if len(np.unique(sets * (groups.max() + 1) + groups)) > sets.max() + 1:
        raise ValueError("A matched set spans two groups and could be divided. Join those groups.")
    share = np.bincount(sets, y) / np.bincount(sets)
    if ((share == 0) | (share == 1)).any():
        raise ValueError("Some sets have no case or no control, so they carry no information. Leave them out.")
    return sets
