"""A smooth calibration curve."""

import numpy as np
import pandas as pd
from scipy.special import expit, ndtri

from fracturebook.evaluation.out_of_fold import OutOfFold
from fracturebook.metrics.calibration import log_odds
from fracturebook.models.splines import KNOTS, natural_basis
from fracturebook.numerics.folds import group_codes
from fracturebook.numerics.likelihood import logistic_with_errors

DRAWN = (0.01, 0.99)  # beyond these quantiles of risk there is too little to go on


def calibration_curve(result: OutOfFold, name: str) -> pd.DataFrame:
    """The observed risk `ours`, with its pointwise 95% band `low` to `high`, indexed by the predicted risk.

    It is a logistic regression on a restricted cubic spline of the log-odds, with four knots. It is empty if the risks
    take too few values for one.
    """
    odds = log_odds(result.risks[name].to_numpy())
    knots = np.unique(np.quantile(odds, KNOTS))
    if len(knots) < 2:
        return pd.DataFrame(columns=["ours", "low", "high"])
    weights = result.follow_up.weights if result.follow_up else np.ones(len(odds))
    fit = logistic_with_errors(natural_basis(odds, knots), result.y, weights, group_codes(result.groups, len(odds)))
    lowest, highest = expit(np.quantile(odds, DRAWN))
    predicted = np.linspace(lowest, highest, 60)
    basis = natural_basis(log_odds(predicted), knots)
    middle = basis @ fit.coef
    margin = ndtri(0.975) * np.sqrt(np.sum(basis @ fit.robust * basis, axis=1).clip(0))
    return pd.DataFrame({"ours": middle, "low": middle - margin, "high": middle + margin}, predicted).apply(expit)
