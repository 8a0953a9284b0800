"""The measures for one held-out set, where DeLong's intervals are valid."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr

from fracturebook import metrics
from fracturebook.evaluation.out_of_fold import comparisons_table
from fracturebook.evaluation.prediction import BASE_RATE, Predictor
from fracturebook.metrics.checks import group_codes
from fracturebook.metrics.matched import concordant_pairs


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
    y: np.ndarray, risks: pd.DataFrame, reference: str, threshold: float | None = None, sets: np.ndarray | None = None
) -> pd.DataFrame:
    """Each column's measures, and its AUC less that of `reference` with a Holm-adjusted p-value.

    Net benefit is given if there is a `threshold`. With matched `sets`, AUC is concordance within sets, and the sets
    are the units of every interval.
    """
    units = group_codes(sets, len(y))
    lines: dict[tuple[str, str], tuple[float, ...]] = {}
    unknown = np.nan, np.nan, np.nan
    for name, risk in risks.items():
        squares, line = (np.asarray(risk) - y) ** 2, metrics.calibration_line(y, risk)
        area = metrics.auc_interval(y, risk) if sets is None else _interval(*_ratio(*concordant_pairs(y, risk, sets)))
        lines[name, "AUC"] = *np.clip(area, 0, 1), np.nan
        lines[name, "Brier score"] = *_interval(*_ratio(np.bincount(units, squares), np.bincount(units))), np.nan
        lines[name, "Calibration slope"] = line.slope, *unknown
        lines[name, "Calibration intercept"] = line.intercept, *unknown
        if threshold is not None:
            lines[name, "Net benefit"] = metrics.net_benefit(y, risk, threshold).model[0], *unknown
        if name not in (reference, BASE_RATE) and reference in risks:
            gap, error = _difference(y, risk, risks[reference], sets)
            lines[name, "AUC difference"] = *_interval(gap, error), 2 * ndtr(-abs(gap) / error) if error else gap == 0
    return comparisons_table(lines)


def _difference(y: np.ndarray, a: pd.Series, b: pd.Series, sets: np.ndarray | None) -> tuple[float, float]:
    if sets is not None:
        (of_a, pairs), (of_b, _) = concordant_pairs(y, a, sets), concordant_pairs(y, b, sets)
        return _ratio(of_a - of_b, pairs)
    gap, z = metrics.auc(y, a) - metrics.auc(y, b), metrics.compare_auc(y, a, b).z
    return gap, gap / z if z else 0.0


def _ratio(parts: np.ndarray, wholes: np.ndarray) -> tuple[float, float]:
    """A ratio of sums over independent units, and its standard error."""
    ratio = parts.sum() / wholes.sum()
    return ratio, np.std(parts - ratio * wholes, ddof=1) * np.sqrt(len(parts)) / wholes.sum()


def _interval(value: float, error: float) -> tuple[float, float, float]:
    return value, value - 1.96 * error, value + 1.96 * error
