"""The rules that answer the paper's claims, each with its wording. A stand-in (basis "assumed") decides nothing."""

import pandas as pd

from fracturebook.report import judge
from fracturebook.report.verdicts import CANNOT_TELL

RISE = (
    "Supported if the fuzzy forest has a higher AUC than the forest on the plain factors (adjusted p under 0.05). "
    "Otherwise not supported if no classifier's interval for the diagnosis reaches the published accuracy."
)


def rise(gains: pd.DataFrame, highest_limit: float, published: float, basis: str) -> str:
    """`gains` has `ours` and `p_value` for each fuzzy forest; `highest_limit` is the top of any accuracy's interval."""
    if basis == "assumed":
        return CANNOT_TELL
    better = bool(((gains["ours"] > 0) & (gains["p_value"] < 0.05)).any())
    return judge(better, highest_limit < published and not better)


MARGIN = 0.15
POOR_PREDICTION = (
    f"Supported if no classifier's interval for accuracy reaches {MARGIN} above always giving the commoner answer. "
    "Not supported if one lies wholly above that."
)


def poor_prediction(low: float, high: float, prevalence: float, basis: str) -> str:
    """`low` and `high` are the highest lower and upper limits among the classifiers' accuracies."""
    if basis == "assumed":
        return CANNOT_TELL
    bar = max(prevalence, 1 - prevalence) + MARGIN
    return judge(high < bar, low > bar)


LESS_TIME = (
    "Supported if the 95% interval of the time saved lies above zero, and not supported if it lies below. The time is "
    "that of the five classifiers together, when both runs predict the diagnosis."
)


def less_time(low: float, high: float, basis: str) -> str:
    """`low` and `high` bound the share of time saved."""
    if basis == "assumed":
        return CANNOT_TELL
    return judge(low > 0, high < 0)
