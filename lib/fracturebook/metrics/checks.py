"""Input checks that every metric shares."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri


def events(y: ArrayLike) -> np.ndarray:
    """True where the outcome is the higher of its two values."""
    try:
        outcome = np.asarray(y, dtype=float)
    except (TypeError, ValueError):
        raise ValueError("The outcome must be numbers or booleans. Pass, for example, `y == 'yes'`.") from None
    if outcome.ndim != 1 or not outcome.size or np.isnan(outcome).any():
        raise ValueError("The outcome must be one non-empty column with no missing values. Drop those rows first.")
    event = outcome == outcome.max()
    other = outcome == outcome.min()
    if event.all():
        raise ValueError("The outcome has one class only. This measure needs people with and without the event.")
    if not (event | other).all():
        raise ValueError("The outcome has more than two values. Recode it as 0 and 1.")
    return event


def scores(score: ArrayLike, size: int) -> np.ndarray:
    values = np.asarray(score, dtype=float)
    if values.shape != (size,):
        raise ValueError(f"There are {size} outcomes but the scores have shape {values.shape}. Give one score each.")
    if np.isnan(values).any():
        raise ValueError("Some scores are missing. Drop those rows, or mend the model that gave them.")
    return values


def risks(risk: ArrayLike, size: int) -> np.ndarray:
    values = scores(risk, size)
    if values.min() < 0 or values.max() > 1:
        raise ValueError("Risks must lie between 0 and 1. Pass probabilities, not scores.")
    return values


def row_weights(weights: ArrayLike | None, event: np.ndarray) -> np.ndarray:
    if weights is None:
        return np.ones(len(event))
    values = np.asarray(weights, dtype=float)
    if values.shape != event.shape or not (np.isfinite(values) & (values >= 0)).all():
        raise ValueError(f"Give each of the {len(event)} rows one weight of 0 or more.")
    if not (values[event].any() and values[~event].any()):
        raise ValueError("One class has no weight. This measure needs people with and without the event.")
    return values


def normal_quantile(level: float) -> float:
    """How many standard errors either side make an interval of this level."""
    if not 0 < level < 1:
        raise ValueError("level must lie between 0 and 1, such as 0.95.")
    return float(ndtri(0.5 + level / 2))
