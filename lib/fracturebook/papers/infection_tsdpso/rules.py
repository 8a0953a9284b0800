"""The rules for the claim and for our questions, with their wording. A lead is TSDPSO-SVM's value less a rival's."""

import pandas as pd

from fracturebook.evaluation.answers import USEFUL_GAIN
from fracturebook.report import judge

CLAIMED_LEAD = 0.05  # of the rival's AUC
SHORTFALLS_THAT_REFUTE = 2  # the paper twice speaks of three of its four rivals, so one shortfall is allowed

LEADS_IN_AUC = (
    "We take 5% of the rival's AUC, which asks less than 0.05. Supported if it leads all four by that much, with "
    "intervals above zero. Not supported if two or more intervals stop short of it: the paper says “the other three”, "
    "so we allow one. A shortfall counts only if some model shows that these predictors allow such an AUC."
)


def leads_in_auc(leads: pd.DataFrame, rivals_auc: pd.Series, best_auc: float) -> str:
    """`leads` has `ours`, `low` and `high` for each rival. `best_auc` is the highest that any model reached."""
    claimed = CLAIMED_LEAD * rivals_auc
    has_room = rivals_auc + claimed <= best_auc  # a lead that no model can reach is no evidence against this one
    reached = (leads["ours"] >= claimed) & (leads["low"] > 0)
    short = (leads["high"] < claimed) & has_room
    return judge(bool(reached.all()), bool(short.sum() >= SHORTFALLS_THAT_REFUTE))


MORE_ACCURATE = (
    "We say yes if all four intervals for its lead lie above zero, and no if two or more show no lead and rule out "
    f"one of {USEFUL_GAIN}. That margin is ours."
)


def more_accurate(leads: pd.DataFrame) -> str:
    """`leads` has `low` and `high` for each rival."""
    ahead = leads["low"] > 0
    short = ~ahead & (leads["high"] < USEFUL_GAIN)
    return judge(bool(ahead.all()), bool(short.sum() >= SHORTFALLS_THAT_REFUTE))


TUNING_HELPS = (
    "We say yes if the interval for its lead over the plain SVM lies above zero. Otherwise we say no if it rules out "
    f"{USEFUL_GAIN}, a margin of ours."
)


def tuning_helps(low: float, high: float) -> str:
    """From the interval for the lead over the plain SVM."""
    return judge(low > 0, low <= 0 and high < USEFUL_GAIN)
