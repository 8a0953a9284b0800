"""The rule that answers each claim, with its wording."""

from collections.abc import Sequence

import pandas as pd

from fracturebook.evaluation.answers import USEFUL_GAIN
from fracturebook.report import judge, verdict

NO_GAIN = (
    "This is built into our simulation, so we judge it on real people. It is supported if no cohort's interval for the "
    "gain in AUC reaches 0.02, and not supported if one cohort shows a gain (adjusted p under 0.05)."
)


def no_gain(gains: pd.DataFrame) -> str:
    """`gains` has a line for each cohort, with `ours`, `high` and `p_value`."""
    ruled_out = not gains.empty and (gains["high"] < USEFUL_GAIN).all()
    shown = ((gains["ours"] > 0) & (gains["p_value"] < 0.05)).any()
    return judge(bool(ruled_out), bool(shown))


AUC_FOLLOWS = (
    "Supported if our cross-validated AUC for logistic regression, on the simulated cohort, lies within the paper's "
    "interval, and not supported if the two intervals do not overlap."
)


def auc_follows(ours: float, low: float, high: float, their_low: float, their_high: float) -> str:
    return judge(their_low < ours < their_high, high < their_low or low > their_high)


TEXT_FOLLOWS = "Supported if both statements follow from Table 2, allowing for rounding, and not supported otherwise."


def text_follows(stated: Sequence[str], lows: Sequence[float], highs: Sequence[float]) -> str:
    """Each statement as printed, and the range that the table allows for it."""
    words = {verdict(*line, "arithmetic") for line in zip(stated, lows, highs, strict=True)}
    return judge(words == {"consistent"}, "inconsistent" in words)


ENSEMBLE_PAYS = "Supported if the interval for the gain in AUC lies above zero, and not supported if it lies below."


def ensemble_pays(low: float, high: float) -> str:
    return judge(low > 0, high < 0)
