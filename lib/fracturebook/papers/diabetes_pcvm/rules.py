"""The rule for each claim, beside its wording. An interval is a line with `low` and `high`."""

import pandas as pd

from fracturebook.evaluation.answers import BETTER, NO_USEFUL_GAIN, WORSE
from fracturebook.report import judge

HIGH_AUC = 0.8
USEFUL_LEAD = 0.01  # in weighted F1, where a perfect model leads "no fracture" by only 0.07
USEFUL_ACCURACY = 0.01

PICKS_OUT = (
    f"We take high power as an AUC of {HIGH_AUC}. Supported if PCVM's interval is above that in both the fair test and "
    "NHANES; not supported if below in both. Neither holds the paper's patients, so neither decides alone."
)


def is_high(auc: pd.Series) -> bool:
    return bool(auc["low"] > HIGH_AUC)


def is_low(auc: pd.Series) -> bool:
    return bool(auc["high"] < HIGH_AUC)


def picks_out(fair_auc: pd.Series, real_auc: pd.Series | None) -> str:
    """`real_auc` is None without the survey."""
    if real_auc is None:
        return judge(supported=False, refuted=False)
    return judge(is_high(fair_auc) and is_high(real_auc), refuted=is_low(fair_auc) and is_low(real_auc))


F1_SHOWS_POWER = (
    "The bar is halfway from the F1 of always answering “no fracture” to a perfect 1. Supported if PCVM's interval is "
    f"above it; not supported if a lead of {USEFUL_LEAD} over that answer is ruled out."
)


def f1_shows_power(f1: pd.Series, f1_of_always_no: float) -> str:
    halfway = (f1_of_always_no + 1) / 2
    return judge(bool(f1["low"] > halfway), refuted=bool(f1["high"] < f1_of_always_no + USEFUL_LEAD))


PCVM_IS_BEST = (
    "Supported if, on the same question, PCVM's F1 is better than all six. Not supported if it is worse than a rival, "
    f"or is not better and a lead of {USEFUL_LEAD} is ruled out. LR cannot decide against it, as our simulator may "
    "favour LR."
)


def pcvm_is_best(answers: pd.Series) -> str:
    """The answers are about PCVM's lead, indexed by rival."""
    no_lead = answers.drop("LR").isin([WORSE, NO_USEFUL_GAIN])
    return judge(bool((answers == BETTER).all()), refuted=bool(no_lead.any()))


SEVENTEEN_SUFFICE = (
    f"Supported if the interval for the accuracy that the other 20 add to XGBoost is below {USEFUL_ACCURACY}; not "
    "supported if above."
)


def seventeen_suffice(gain: pd.Series) -> str:
    """The gain is the accuracy with all factors less that with the paper's 17."""
    return judge(bool(gain["high"] < USEFUL_ACCURACY), refuted=bool(gain["low"] > USEFUL_ACCURACY))
