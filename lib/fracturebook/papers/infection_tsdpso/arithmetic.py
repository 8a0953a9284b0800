"""Checks of the paper's numbers against one another."""

import numpy as np
import pandas as pd
from scipy.stats import norm

from fracturebook.data import Cohort, printed, published_table
from fracturebook.papers import appraisal
from fracturebook.papers.infection_tsdpso.protocol import beyond
from fracturebook.papers.infection_tsdpso.simulator import AGES
from fracturebook.report import ARITHMETIC, Table, point_values, through_rounding

CHAPTER = "infection_tsdpso"
COUNTS = "The counts"
WITHIN_ONE_SD = norm.cdf(1) - norm.cdf(-1)


def counts() -> Table:
    """The totals that follow from the age groups."""
    groups = _age_groups()
    everyone = groups.sum(axis=None)
    sizes = {
        "Children and young": groups[:2].sum().to_dict(),
        "All ages": groups.sum().to_dict(),
        "Training set": {"Patients": round(0.8 * everyone), "In each class": round(0.4 * everyone)},
        "Test set": {"Patients": round(0.2 * everyone), "In each class": round(0.1 * everyone)},
    }
    enrolled = _unjudged(point_values({"Enrolled": {"Patients": everyone}}))  # the controls may be extra
    caption = (
        "From the age groups. The test set is 1,904 in total in one place and per class in another. The 7,124 enrolled "
        "are an infection registry; the paper does not make clear whether the controls were among them."
    )
    return Table(COUNTS, pd.concat([point_values(sizes), enrolled]), caption, ARITHMETIC, published_as="Text")


def settings() -> Table:
    """The settings that follow from others, or from the paper's formulas."""
    given = published_table(CHAPTER, "Text").loc[["Features", "Components"], ["Value"]]
    implied = {
        "Components as a share of features": {"Value": given["Value"]["Components"] / given["Value"]["Features"]},
        "Lower end of the scale": {"Value": 0},  # Eq. 16 subtracts the minimum
        "Within one SD, %": {"Value": 100 * WITHIN_ONE_SD},
    }
    estimates = pd.concat([_unjudged(point_values(given)), point_values(implied)])
    caption = "Its Eq. 16 scales from 0, and its text also from −1."
    return Table("The settings", estimates, caption, ARITHMETIC, published_as="Text")


def gain() -> Table:
    """Whether both ends of the claimed gain over earlier tests imply one accuracy."""
    earlier = published_table(CHAPTER, "Text").loc[["Best earlier test", "Worst earlier test"], ["Accuracy, %"]]
    best, worst = earlier["Accuracy, %"]
    least = printed(CHAPTER, "Text", "Best earlier test", "Gain, points")
    given = pd.concat([point_values(earlier), point_values({"Best earlier test": {"Gain, points": float(least)}})])
    implied = through_rounding("Worst earlier test", "Gain, points", lambda points: best + points - worst, least)
    caption = (
        f"Both ends of the claimed gain over earlier tests imply an accuracy of {best + float(least):.2f}%. Those "
        "tests were run on other patients."
    )
    return Table("The gain", pd.concat([_unjudged(given), implied]), caption, ARITHMETIC, published_as="Text")


def cleaning(cohort: Cohort) -> Table:
    """How many patients the paper's rule for outliers would leave."""
    features = published_table(CHAPTER, "Text")["Value"]["Features"]
    survivors = {
        f"{features:.0f} independent normal columns": _age_groups().sum(axis=None) * WITHIN_ONE_SD**features,
        "Our cohort": np.sum(~beyond(cohort.X.select_dtypes("number"), 1)),
    }
    estimates = point_values({row: {"Patients left": left} for row, left in survivors.items()})
    caption = (
        "The paper drops rows with outliers, and the only range that it prints is one standard deviation. Its real "
        "limit was probably wider."
    )
    return Table("Cleaning at one SD", estimates, caption, cohort)


def size() -> Table:
    """The training set beside what a regression on all the features would need."""
    given = published_table(CHAPTER, "Text")
    training = given.loc["Training set"]
    note = "The counts are the training set's, where half were infected by design."
    features = int(given["Value"]["Features"])
    return appraisal.size_beside_need(
        int(training["Patients"]), int(training["In each class"]), features, (0.75, 0.9), note
    )


def _age_groups() -> pd.DataFrame:
    return published_table(CHAPTER, "Text").loc[list(AGES), ["Cases", "Controls"]]


def _unjudged(estimates: pd.DataFrame) -> pd.DataFrame:
    """Without a range, a number is shown beside the paper's but gets no verdict."""
    return estimates.assign(run_low=np.nan, run_high=np.nan)
