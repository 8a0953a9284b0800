"""Exhibits that every chapter shows in the same way."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from fracturebook.cohort import load_for_chapter, understanding
from fracturebook.cohort.loading import SMALLEST_COUNT, UserCohort, counted
from fracturebook.data import Cohort
from fracturebook.numerics.follow_up import COMPETING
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


def over_time(cohort: Cohort, where: str = "") -> list[Exhibit]:
    """The observed risk up to the horizon, who was still followed, and what is assumed of those who were not."""
    follow_up = cohort.follow_up
    if not follow_up:
        return []
    competed = int(np.sum((follow_up.status == COMPETING) & (follow_up.time <= follow_up.horizon)))
    censored = int(follow_up.censored.sum())
    times = np.linspace(0, follow_up.horizon, 41)
    incidence = pd.DataFrame({"The outcome": follow_up.incidence(times)}, index=times)
    counts = f"{cohort.y.sum():,} people had the outcome"
    if competed:
        counts += f", and {counted(competed)} had the competing event first and count as never having it"
        deaths = "Censoring is taken"
    else:
        deaths = "No competing event is recorded by then. If deaths were taken as censoring, the risks are too high. "
        deaths += "Censoring is taken"
    if competed >= SMALLEST_COUNT:
        incidence["The competing event"] = follow_up.incidence(times, COMPETING)
    text = (
        f"**The observed risk by time {follow_up.horizon:g} is {follow_up.risk:.1%}.** By then {counts}. "
        f"Censored before then: {counted(censored) if censored else 'no one'}. {deaths} to be unrelated to the "
        "predictors and to the outcome: those who stayed stand in for those who left. If frail people were lost "
        "sooner, the observed risk is too low, and the models' risks may be off either way."
    )
    table = incidence.iloc[::8].map("{:.1%}".format)
    table.insert(0, "At risk", [counted(count) for count in follow_up.at_risk(table.index).tolist()])
    panel = figures.lines(incidence, "Cumulative incidence", "Time", "Share of people", ylim=(0, None))
    return [
        text,
        Picture(f"Risk over time{where}", [panel], "Aalen and Johansen's estimate, up to the horizon.", cohort),
        Listing(
            f"Numbers at risk{where}",
            table.rename(index="{:g}".format).rename_axis("Time"),
            "People still followed with no earlier event, and the cumulative incidence.",
            cohort,
        ),
    ]


def curves(name: str, cohort: Cohort, risks: pd.DataFrame, y: np.ndarray | None = None) -> Picture:
    """ROC and calibration curves, and the decision curve unless the cohort was sampled on its outcome.

    `y` is the outcome of the rows in `risks`, if they are only a part of a cohort that has no follow-up.
    """
    weights = cohort.weights if y is None else None
    y = cohort.y if y is None else y
    points = min(10, max(len(y) // 20, 2))
    panels = [figures.roc(y, risks, weights=weights), figures.calibration(y, risks, "Calibration", points, weights)]
    caption = "A better model bows further to the top left in the ROC panel, and follows the calibration diagonal."
    if not cohort.sampled_on_outcome:
        panels.append(figures.decision_curve(y, risks, weights=weights))
        caption += " It is useful at the thresholds where its net benefit is above both grey lines."
    return Picture(name, panels, caption, cohort)
