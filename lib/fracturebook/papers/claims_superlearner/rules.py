"""The rule that answers each claim, with its wording."""

from collections.abc import Sequence

from fracturebook.evaluation.answers import USEFUL_GAIN
from fracturebook.report import judge

NO_BENEFIT = (
    f"Supported if its Table 2 rules out a gain of {USEFUL_GAIN} for all five machine-learning models, provided that "
    "they err like the regression. Not supported if it shows any gain."
)


def no_benefit(lows: Sequence[float], highs: Sequence[float]) -> str:
    """The limits of each model's gain in AUC."""
    return judge(max(highs) < USEFUL_GAIN, max(lows) > 0)


ALL_SIMILAR = (
    f"Supported if its Table 2 rules out a loss of {USEFUL_GAIN} for every model. Not supported if one loses more, "
    "however the models err."
)


def all_similar(lows_if_alike: Sequence[float], highs_anyhow: Sequence[float]) -> str:
    """The limits of each model's AUC less the best one's."""
    return judge(min(lows_if_alike) > -USEFUL_GAIN, min(highs_anyhow) < -USEFUL_GAIN)


AUC_FOLLOWS = (
    f"Supported if the interval for our mean AUC lies within {USEFUL_GAIN} of the paper's, and not supported if wholly "
    "beyond."
)


def auc_follows(low: float, high: float, published: float) -> str:
    least = published - USEFUL_GAIN
    most = published + USEFUL_GAIN
    return judge(least < low and high < most, high < least or low > most)


NO_GAIN_ELSEWHERE = (
    f"Supported if the pooled interval rules out a gain of {USEFUL_GAIN}, and not supported if it shows a gain. "
    "Both, or neither, is “cannot tell”."
)


def no_gain_elsewhere(low: float, high: float) -> str:
    return judge(high < USEFUL_GAIN, low > 0)
