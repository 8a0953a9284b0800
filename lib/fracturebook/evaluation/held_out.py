"""The measures for one held-out set, where DeLong's intervals are valid."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtr

from fracturebook.evaluation.measures import Scorer
from fracturebook.evaluation.out_of_fold import UNBOUNDED, USUAL, comparisons_table
from fracturebook.evaluation.prediction import BASE_RATE, Predictor
from fracturebook.metrics.checks import events, group_codes
from fracturebook.metrics.checks import risks as checked_risks


def validate(
    models: Mapping[str, Any], first: Any, second: Any, seed: int = 0, progress: Callable[[str], Any] | None = None
) -> tuple[pd.DataFrame, dict[str, str]]:
    """Fit on one cohort and predict another: the second's risks, and why any model failed."""
    size, X, y = len(first.y), pd.concat([first.X, second.X]), np.concatenate([first.y, second.y])
    groups = np.concatenate([group_codes(first.groups, size), np.arange(size, len(y))])
    sets = None
    if first.sets is not None:
        sets = np.concatenate([group_codes(first.sets, size), size + group_codes(second.sets, len(second.y))])
    predictor = Predictor(X, y, groups, sets, [(np.arange(size), np.arange(size, len(y)))], seed)
    predictions, failures = predictor.predict_all(models, -1, True, progress)
    return pd.DataFrame({name: parts[0] for name, parts in predictions.items()}), failures


def held_out_summary(
    y: ArrayLike,
    risks: pd.DataFrame,
    reference: str,
    threshold: float | None = None,
    sets: ArrayLike | None = None,
    groups: ArrayLike | None = None,
) -> pd.DataFrame:
    """Each column's measures, and its AUC less that of `reference` with a Holm-adjusted p-value.

    Net benefit is given if there is a `threshold`. With matched `sets`, AUC is concordance within sets. Rows that share
    a set, or a label in `groups`, count as one unit in every interval.
    """
    outcome = events(y).astype(int)
    units = group_codes(sets if groups is None else groups, len(outcome))
    scorer = Scorer(outcome, None if sets is None else group_codes(sets, len(outcome)), threshold)
    measures = USUAL if threshold is None or sets is not None else (*USUAL, "Net benefit")
    lines = {}
    for name, risk in risks.items():
        for measure in measures:
            found = scorer.estimate(measure, checked_risks(risk, len(outcome)))
            interval = _interval(found.value, np.sqrt(found.variance(units)))
            lines[name, measure] = *(interval if measure in UNBOUNDED else np.clip(interval, 0, 1)), np.nan
        if name not in (reference, BASE_RATE) and reference in risks:
            gap = scorer.estimate("AUC", risk).less(scorer.estimate("AUC", risks[reference]))
            error = np.sqrt(gap.variance(units))
            p_value = 2 * ndtr(-abs(gap.value) / error) if error else gap.value == 0
            lines[name, "AUC difference"] = *_interval(gap.value, error), p_value
    return comparisons_table(lines)


def _interval(value: float, error: float) -> tuple[float, float, float]:
    return value, value - 1.96 * error, value + 1.96 * error
