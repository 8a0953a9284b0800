"""The rules that answer the paper's claims, each with its wording.

A claim about one of the paper's files is decided only on that file. Made-up data decides nothing.
"""

import pandas as pd

from fracturebook.evaluation import answers
from fracturebook.report import judge
from fracturebook.report.verdicts import CANNOT_TELL

ROUNDING = 0.01  # one unit of the last digit that the paper prints
RISE = (
    "For the diagnosis, on the paper's file: supported if any classifier gains from the transform and its interval "
    f"comes within {ROUNDING} of the published accuracy. Not supported if the scores' ceiling falls short of that, "
    "even with a lucky test set. That rules out the published accuracy, not a small gain."
)


def rise(classifiers: pd.DataFrame, lucky_ceiling: float, published: float, basis: str) -> str:
    """`classifiers` has, for each, the `answer` on its gain and the `high` limit of its accuracy with the transform."""
    if basis != "own-data":
        return CANNOT_TELL
    bar = published - ROUNDING
    rose = (classifiers["answer"] == answers.BETTER) & (classifiers["high"] >= bar)
    return judge(bool(rose.any()), lucky_ceiling < bar)


MARGIN = 0.15
POOR_PREDICTION = (
    f"On the paper's file: supported if no classifier's interval reaches {MARGIN} above always giving the commoner "
    "answer. Not supported if one lies wholly above that."
)


def poor_prediction(low: float, high: float, prevalence: float, basis: str) -> str:
    """`low` and `high` are the highest lower and upper limits among the classifiers' accuracies."""
    if basis != "own-data":
        return CANNOT_TELL
    bar = max(prevalence, 1 - prevalence) + MARGIN
    return judge(high < bar, low > bar)


REAL_GAIN = (
    "Supported if the forest's AUC is higher with the transform. Not supported if it is lower, or a gain of "
    f"{answers.USEFUL_GAIN} is ruled out."
)


def real_gain(comparison: str) -> str:
    """`comparison` is one of the four answers of `OutOfFold.compare`."""
    return judge(comparison == answers.BETTER, comparison in (answers.WORSE, answers.NO_USEFUL_GAIN))
