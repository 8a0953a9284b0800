"""How many people a prediction model needs, by the three criteria of Riley et al. (2020)."""

import math
from numbers import Real
from typing import NamedTuple

import numpy as np
from scipy.special import entr, log_expit, logit, ndtri, roots_hermitenorm

SHRINKAGE = 0.9
OPTIMISM = 0.05  # in Nagelkerke's R²
MARGIN = 0.05  # of the overall risk


class SampleSize(NamedTuple):
    """The least number of people, and what the criterion that decides it asks for."""

    people: int
    criterion: str


def required_sample_size(
    parameters: int, prevalence: float, r_squared: float | None = None, auc: float | None = None
) -> SampleSize:
    """The people needed to develop a logistic model, as R's `pmsampsize` gives with its defaults.

    Parameters
    ----------
    parameters : int
        The candidate coefficients, without the intercept. A category with k levels has k - 1.
    prevalence : float
        The share of people who have the event.
    r_squared, auc : float
        Give one: the Cox-Snell R² or the AUC that the model is expected to reach. An AUC is converted as in Riley et
        al. (2021): scores are normal, with equal variance, in people with and without the event.

    Returns
    -------
    SampleSize
        `people`, and the `criterion` that needs the most.

    References
    ----------
    Riley, Ensor, Snell et al. (2020). Calculating the sample size required for developing a clinical prediction model.
    *BMJ* 368, m441.

    Riley, Van Calster and Collins (2021). *Statistics in Medicine* 40, 859-864, for R-squared from the AUC.

    Examples
    --------
    >>> required_sample_size(12, 0.158, r_squared=0.0618)
    SampleSize(people=1687, criterion='little overfitting')
    """
    if not (isinstance(parameters, Real) and parameters >= 1 and float(parameters).is_integer()):
        raise ValueError(f"parameters must be a whole number of at least 1, not {parameters!r}.")
    _check_between("prevalence", prevalence, 0, 1)
    highest = -math.expm1(-2 * _entropy(prevalence))
    if auc is not None and r_squared is None:
        _check_between("auc", auc, 0.5, 1)
        r_squared = r_squared_from_auc(auc, prevalence)
    elif r_squared is not None and auc is None:
        _check_between("At this prevalence, the Cox-Snell r_squared", r_squared, 0, highest)
    else:
        raise ValueError("Give either r_squared or auc, to say how well the model is expected to predict.")
    needs = {
        "little overfitting": _people_for(SHRINKAGE, parameters, r_squared),
        "little optimism in R²": _people_for(r_squared / (r_squared + OPTIMISM * highest), parameters, r_squared),
        "a precise overall risk": (1.96 / MARGIN) ** 2 * prevalence * (1 - prevalence),
    }
    criterion = max(needs, key=needs.__getitem__)
    return SampleSize(math.ceil(needs[criterion]), criterion)


def r_squared_from_auc(auc: float, prevalence: float) -> float:
    """The Cox-Snell R² of the true model, when scores are normal with equal variance in both classes."""
    distance = math.sqrt(2) * ndtri(auc)
    nodes, weights = roots_hermitenorm(200)
    centre = logit(prevalence) + distance * nodes
    # The gain in log-likelihood over the model with no predictors, for a person of each class.
    with_event = log_expit(centre + distance**2 / 2) - math.log(prevalence)
    without = log_expit(distance**2 / 2 - centre) - math.log1p(-prevalence)
    gain = np.average(prevalence * with_event + (1 - prevalence) * without, weights=weights)
    return -math.expm1(-2 * gain)


def _entropy(prevalence: float) -> float:
    return float(entr(prevalence) + entr(1 - prevalence))


def _people_for(shrinkage: float, parameters: int, r_squared: float) -> float:
    return parameters / ((shrinkage - 1) * math.log1p(-r_squared / shrinkage))


def _check_between(name: str, value: object, low: float, high: float) -> None:
    if not (isinstance(value, Real) and low < float(value) < high):
        raise ValueError(f"{name} must be a number above {low} and below {high:.4g}, not {value!r}.")
