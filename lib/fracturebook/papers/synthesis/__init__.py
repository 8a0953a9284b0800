"""Every method on every public cohort, and what that adds up to."""

from fracturebook.papers.synthesis import exercises
from fracturebook.papers.synthesis.cohorts import listed, public_cohorts
from fracturebook.papers.synthesis.contest import head_to_head
from fracturebook.papers.synthesis.findings import by_cohort, conclusion, forest_plot, pooled_gains, pooled_tables
from fracturebook.papers.synthesis.forecast import forecasts

__all__ = [
    "by_cohort",
    "conclusion",
    "exercises",
    "forecasts",
    "forest_plot",
    "head_to_head",
    "listed",
    "pooled_gains",
    "pooled_tables",
    "public_cohorts",
]
