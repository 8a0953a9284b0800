"""A user's own file: its outcome, the role of each column, and the rows that must stay together."""

from fracturebook.cohort.choices import choose_models
from fracturebook.cohort.doubts import UnclearColumns
from fracturebook.cohort.equation import Equation
from fracturebook.cohort.loading import load_cohort, load_for_chapter
from fracturebook.cohort.scoring import predict
from fracturebook.cohort.second import load_second

__all__ = ["Equation", "UnclearColumns", "choose_models", "load_cohort", "load_for_chapter", "load_second", "predict"]
