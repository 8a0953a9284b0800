"""Exhibits that every chapter shows in the same way."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from fracturebook.cohort import load_for_chapter, understanding
from fracturebook.cohort.loading import UserCohort
from fracturebook.data import Cohort
from fracturebook.report import Exhibit, Listing, Picture, figures


def own_cohort(data_file: str, outcome: str, positive: str, **options: Any) -> UserCohort | None:
    """The user's table, if they named one. The options are those of `load_cohort`."""
    return load_for_chapter(data_file, outcome, positive, **options) if data_file else None


def described(cohort: Cohort) -> list[Exhibit]:
    """A cohort's size and notes and, for a user's file, how it was read."""
    return [cohort.describe(), *(how_it_was_read(cohort) if isinstance(cohort, UserCohort) else [])]


def how_it_was_read(cohort: UserCohort) -> Sequence[Exhibit]:
    check_first = "Check this first. To change anything, edit `columns.csv` and give it back."
    too_strong = "One that stands far above the rest may have been recorded after the outcome."
    return [
        Listing("The columns", understanding.columns_shown(cohort), check_first),
        Listing("The strongest single predictors", understanding.strongest_predictors(cohort), too_strong),
    ]


def curves(name: str, cohort: Cohort, risks: pd.DataFrame, y: np.ndarray | None = None) -> Picture:
    """ROC and calibration curves, and the decision curve unless the cohort was sampled on its outcome.

    `y` is the outcome of the rows in `risks`, if they are only a part of the cohort.
    """
    y = cohort.y if y is None else y
    points = min(10, max(len(y) // 20, 2))
    panels = [figures.roc(y, risks), figures.calibration(y, risks, "Calibration", points)]
    caption = "A better model bows further to the top left in the ROC panel, and follows the calibration diagonal."
    if not cohort.sampled_on_outcome:
        panels.append(figures.decision_curve(y, risks))
        caption += " It is useful at the thresholds where its net benefit is above both grey lines."
    return Picture(name, panels, caption, cohort)
