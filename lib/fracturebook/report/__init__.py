"""The verdict rule, tables and figures, and the record of a chapter's results."""

from fracturebook.report import figures
from fracturebook.report.chapter import Chapter
from fracturebook.report.estimates import exact, over_repeats, shares, through_rounding, with_errors
from fracturebook.report.html import illustrate, say
from fracturebook.report.verdicts import judge, verdict

__all__ = [
    "Chapter",
    "exact",
    "figures",
    "illustrate",
    "judge",
    "over_repeats",
    "say",
    "shares",
    "through_rounding",
    "verdict",
    "with_errors",
]
