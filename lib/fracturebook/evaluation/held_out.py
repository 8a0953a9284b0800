"""One held-out set, where DeLong's intervals are valid."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from fracturebook.data.cohort import Cohort
from fracturebook.evaluation.out_of_fold import OutOfFold
from fracturebook.evaluation.prediction import Predictor
from fracturebook.metrics import checks
from fracturebook.numerics.folds import group_codes
from fracturebook.numerics.follow_up import FollowUp


def refit(model: Any, cohort: Cohort, seed: int = 0) -> Any:
    """Fit a copy of a model on everyone, just as `cross_validate` fits it on a training fold.

    Parameters
    ----------
    model : a classifier or a pipeline
    cohort : Cohort
    seed : int

    Returns
    -------
    estimator
    """
    size = len(cohort.y)
    sets = None if cohort.sets is None else group_codes(cohort.sets, size)
    predictor = Predictor(cohort.X, cohort.y, group_codes(cohort.groups, size), sets, [], seed, cohort.follow_up)
    return predictor.fitted(model, np.arange(size))


def validate(
    models: Mapping[str, Any],
    first: Cohort,
    second: Cohort,
    seed: int = 0,
    progress: Callable[[str], Any] | None = None,
) -> tuple[pd.DataFrame, dict[str, str]]:
    """Fit on one cohort and predict another.

    Parameters
    ----------
    models, seed, progress
        As in `cross_validate`.
    first, second : Cohort
        With the same predictors.

    Returns
    -------
    risks : DataFrame
        The second cohort's risks, a column for each model.
    failures : dict
        Why any model failed.
    """
    size = len(first.y)
    X = pd.concat([first.X, second.X])
    y = np.concatenate([first.y, second.y])
    groups = np.concatenate([group_codes(first.groups, size), np.arange(size, len(y))])
    sets = None
    if first.sets is not None:
        sets = np.concatenate([group_codes(first.sets, size), size + group_codes(second.sets, len(second.y))])
    predictor = Predictor(X, y, groups, sets, [(np.arange(size), np.arange(size, len(y)))], seed, first.follow_up)
    predictions, failures = predictor.predict_all(models, -1, True, progress)
    return pd.DataFrame({name: parts[0] for name, parts in predictions.items()}), failures


def held_out(
    y: ArrayLike,
    risks: pd.DataFrame,
    threshold: float | None = None,
    sets: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    follow_up: FollowUp | None = None,
) -> OutOfFold:
    """Risks for people on whom no model was trained, ready for `summary` and `compare`.

    Parameters
    ----------
    y : array of two values
        The higher is the event.
    risks : DataFrame
        A column for each model.
    threshold : float, optional
        The risk at which net benefit is taken. With none, it is left out.
    sets, groups : array of labels, optional
        As in `cross_validate`.
    follow_up : FollowUp, optional
        For risks by a horizon. `y` is then its `y`.

    Returns
    -------
    OutOfFold
        With one fold.
    """
    outcome = checks.events(y).astype(int)
    if follow_up and not np.array_equal(outcome, follow_up.y):
        raise ValueError("With a follow-up, the outcome is the event by its horizon. Pass `follow_up.y` as y.")
    everyone = np.arange(len(outcome))
    predictions = {str(name): [checks.risks(risk, len(outcome))] for name, risk in risks.items()}
    matched = None if sets is None else group_codes(sets, len(outcome))
    units = group_codes(sets if groups is None else groups, len(outcome))
    return OutOfFold(outcome, [(everyone[:0], everyone)], predictions, threshold, matched, {}, units, follow_up)


def held_out_summary(
    y: ArrayLike,
    risks: pd.DataFrame,
    reference: str,
    threshold: float | None = None,
    sets: ArrayLike | None = None,
    groups: ArrayLike | None = None,
) -> pd.DataFrame:
    """Each model's measures on a held-out set, and its AUC less that of `reference`, in one table of numbers.

    Parameters
    ----------
    y, risks, threshold, sets, groups
        As in `held_out`.
    reference : str
        A column of `risks`.

    Returns
    -------
    DataFrame
        Indexed by model and measure: `ours`, `low`, `high` and, for a difference, Holm's `p_value`.
    """
    result = held_out(y, risks, threshold, sets, groups)
    tables = [result.summary(result.measures)]
    if reference in risks:
        tables.append(result.compare(reference))
    return pd.concat(tables).reindex(columns=["ours", "low", "high", "p_value"]).loc[list(result.predictions)]
