"""The report that `compare` writes on a user's cohort, and the files beside it."""

from fracturebook.papers.comparison.files import write_columns, write_results
from fracturebook.papers.comparison.sections import odds_ratios, people, performance, second_cohort, validated

__all__ = ["odds_ratios", "people", "performance", "second_cohort", "validated", "write_columns", "write_results"]
