"""The rules that decide the chapter's claims, each beside its wording."""

from collections.abc import Sequence

from fracturebook.evaluation.answers import BETTER, NO_USEFUL_GAIN, WORSE
from fracturebook.report import judge
from fracturebook.report.verdicts import CANNOT_TELL

DISCRIMINATION = (
    "Supported if the ANN's AUC within sets is better than CLR's in every real cohort (p under 0.05). Not supported "
    "if in every one it is worse, or a gain of 0.02 is ruled out."
)
RISKS = (
    "Supported if the ANN's Brier score is better than CLR's in every real cohort (p under 0.05). Not supported if in "
    "every one it is worse, or a useful gain (0.005, for pairs) is ruled out."
)


def ann_is_better(answers: Sequence[str]) -> str:
    """From each cohort's answer to the ANN against CLR."""
    supported = all(answer == BETTER for answer in answers)
    refuted = all(answer in (WORSE, NO_USEFUL_GAIN) for answer in answers)
    return judge(supported, refuted)


DENSITY = "The paper's two accounts of its T-scores contradict each other, so a simulation from either cannot decide."
DENSITY_ANSWER = CANNOT_TELL
