"""The verdict rule, tables and figures, and the record of a chapter's results."""

from fracturebook.report import figures, scales
from fracturebook.report.chapter import Chapter
from fracturebook.report.estimates import over_repeats, point_values, shares, through_rounding, with_errors
from fracturebook.report.exercises import Answer, check
from fracturebook.report.exhibits import Claim, Exhibit, Flow, Listing, Picture, Summary, Table
from fracturebook.report.html import illustrate, say
from fracturebook.report.sources import ARITHMETIC, Source
from fracturebook.report.verdicts import judge, verdict

__all__ = [
    "ARITHMETIC",
    "Answer",
    "Chapter",
    "Claim",
    "Exhibit",
    "Flow",
    "Listing",
    "Picture",
    "Source",
    "Summary",
    "Table",
    "check",
    "figures",
    "illustrate",
    "judge",
    "over_repeats",
    "point_values",
    "say",
    "scales",
    "shares",
    "through_rounding",
    "verdict",
    "with_errors",
]
