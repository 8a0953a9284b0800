"""The rules that decide the chapter's claims, each beside its wording."""

from collections.abc import Sequence

from fracturebook.evaluation.answers import BETTER, NO_USEFUL_GAIN, USEFUL_GAIN, WORSE
from fracturebook.report import judge
from fracturebook.report.verdicts import CANNOT_TELL

USEFUL_SLOPE = 0.05
CHANCE = 0.5

DISCRIMINATION = (
    f"Supported if the pooled AUC is better. Not supported if it is worse, or a gain of {USEFUL_GAIN} is ruled out. "
    "Hiding gaps, at the first seed, must not change that."
)
FACTORS = (
    "Supported if, cut as in the paper, the factors give a better AUC. Not supported if it is worse, or a gain "
    f"of {USEFUL_GAIN} is ruled out."
)


def is_better(answers: Sequence[str]) -> str:
    """From the answers of comparisons that must all agree."""
    supported = all(answer == BETTER for answer in answers)
    refuted = all(answer in (WORSE, NO_USEFUL_GAIN) for answer in answers)
    return judge(supported, refuted)


CALIBRATION = (
    "Supported if the ANN's pooled slope is surely nearer 1, and its HL lower in most cohorts. Not supported if being "
    f"{USEFUL_SLOPE} nearer is ruled out, and its HL is not lower in most. Gaps are checked likewise."
)


def is_better_calibrated(low: float, high: float, hl_differences: Sequence[float]) -> str:
    """From the interval of how much nearer 1 the ANN's slope is, and each cohort's HL for the ANN less CLR's."""
    mostly_lower = sum(difference < 0 for difference in hl_differences) > len(hl_differences) / 2
    return judge(low > 0 and mostly_lower, high < USEFUL_SLOPE and not mostly_lower)


def agreed(answers: Sequence[str]) -> str:
    """The one answer that they all give."""
    return answers[0] if len(set(answers)) == 1 else CANNOT_TELL


DENSITY = (
    "Supported if the AUC beats chance and is at most one of the paper's SDs under its AUROC. Not supported if the "
    "whole interval is further under."
)


def density_discriminates(area: float, low: float, high: float, published: float, published_sd: float) -> str:
    """From the AUC of bone density alone on real people, with its interval."""
    floor = published - published_sd
    return judge(low > CHANCE and area >= floor, high < floor)
