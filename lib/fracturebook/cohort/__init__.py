"""A user's own file: its outcome, the role of each column, and the rows that must stay together."""

from fracturebook.cohort.choices import choose_models
from fracturebook.cohort.loading import load_cohort
from fracturebook.cohort.second import load_second

__all__ = ["choose_models", "load_cohort", "load_second"]
