"""The solutions to the synthesis's exercises."""

from collections.abc import Mapping

import pandas as pd
from sklearn.base import BaseEstimator

from fracturebook.data import Cohort
from fracturebook.evaluation import cross_validate
from fracturebook.evaluation.answers import people_needed
from fracturebook.report import Answer


def best_in_hindsight(gains: pd.DataFrame) -> Answer:
    best = gains["ours"].max()
    explanation = (
        f"The best gain is {best:+z.3f}, and the average {gains['ours'].mean():+z.3f}. The best of many noisy "
        "estimates is too high on average, even if no method is truly better. That is why the p-values are adjusted."
    )
    return Answer(best, explanation, tolerance=0.0005)


def people_for_a_small_gain(gains: pd.DataFrame, women: Cohort) -> Answer:
    detectable = gains["detectable"].median()
    needed = people_needed(len(women.y), detectable, 0.01)
    explanation = (
        f"About {needed:,}. These {len(women.y):,} women can show a gain of {detectable:.3f}, and to halve that takes "
        "four times as many."
    )
    return Answer(needed, explanation, tolerance=0.1 * needed)


def width_after_ten_repeats(models: Mapping[str, BaseEstimator], women: Cohort, seed: int) -> Answer:
    widths = {}
    for repeats in (1, 10):
        result = cross_validate({"logistic": models["logistic"]}, women, n_repeats=repeats, seed=seed)
        area = result.summary(["AUC"]).loc["logistic", "AUC"]
        widths[repeats] = area["high"] - area["low"]
    explanation = (
        f"It is {widths[10]:.3f} wide, against {widths[1]:.3f} with one repeat. Repeats remove the luck of the split, "
        "but they are still the same women. Only more people narrow the interval."
    )
    return Answer(widths[10], explanation)
