"""The rule that answers each claim, with its wording."""

from collections.abc import Sequence

from fracturebook.evaluation.answers import USEFUL_GAIN
from fracturebook.report import judge

NO_BENEFIT = (
    f"Supported if its Table 2 rules out a gain of {USEFUL_GAIN} over its best regression for all five "
    "machine-learning models, provided that they err like it. Not supported if it shows any gain."
)


def no_benefit(lows: Sequence[float], highs: Sequence[float]) -> str:
    """The limits of each model's gain in AUC."""
    return judge(max(highs) < USEFUL_GAIN, max(lows) > 0)


AUC_FOLLOWS = (
    f"Supported if the interval for our mean AUC lies within {USEFUL_GAIN} of the paper's, and not supported if wholly "
    "beyond."
)


def auc_follows(low: float, high: float, published: float) -> str:
    least = published - USEFUL_GAIN
    most = published + USEFUL_GAIN
    return judge(least < low and high < most, high < least or low > most)
