"""A user's own file: its outcome, the role of each column, and the rows that must stay together."""

from fracturebook.cohort.loading import load_cohort

__all__ = ["load_cohort"]
