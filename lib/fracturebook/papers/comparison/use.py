"""The sections that reviewers ask for: calibration, a threshold, subgroups, and what the best model leans on."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import pandas as pd
from sklearn.base import BaseEstimator

from fracturebook.cohort.loading import UserCohort
from fracturebook.cohort.outcome import FEWEST_EVENTS
from fracturebook.cohort.subgroups import subgroups
from fracturebook.data.cohort import escape_markdown
from fracturebook.evaluation import BASE_RATE, OutOfFold
from fracturebook.evaluation.reliance import reliance
from fracturebook.evaluation.smoothing import calibration_curve
from fracturebook.evaluation.thresholds import IN_A_THOUSAND, OF_THE_MODEL, OF_THE_POPULATION, at_threshold
from fracturebook.report import Exhibit, Listing, Picture, Table, figures
from fracturebook.report.scales import POSITIVE, Scale

RATIO = "Observed over expected"
MOST_DRAWN = 15


def best_model(result: OutOfFold, models: Mapping[str, BaseEstimator]) -> str:
    """The one with the highest AUC, which may owe its lead to chance. Nothing, if all of them failed."""
    ran = [name for name in models if name in result.predictions]
    return max(ran, key=lambda name: result.by_fold(name, "AUC").mean(), default="")


def _marked(result: OutOfFold, cohort: UserCohort) -> OutOfFold:
    """A score's risks are those that we fitted to it. They must not pass for its own."""
    names = {name: f"{name}, recalibrated" for name in cohort.scores}
    return replace(result, predictions={names.get(name, name): risks for name, risks in result.predictions.items()})


def calibration(cohort: UserCohort, result: OutOfFold, shown: Sequence[str], where: str = "") -> Iterator[Exhibit]:
    """`shown` are the models to draw."""
    if cohort.sets is not None:  # risks within a set add up to its cases by construction
        return
    curves = {name: calibration_curve(result, name) for name in shown if name in result.predictions}
    if curves := {name: curve for name, curve in curves.items() if len(curve)}:
        panels = [figures.smooth_calibration(curve, name) for name, curve in curves.items()]
        caption = "A spline of the observed risk with its 95% band, over the middle 98% of predicted risks."
        yield Picture(f"Smooth calibration{where}", panels, caption)
    caption = "Above 1, the risks are too low on average. After cross-validation it is nearly always close to 1."
    ratios = _marked(result, cohort).summary([RATIO]).drop(BASE_RATE, errors="ignore")
    yield Table(f"{RATIO}{where}", ratios, caption, cohort, scales={RATIO: POSITIVE})


def acting(cohort: UserCohort, result: OutOfFold, threshold: float | None, where: str = "") -> Iterator[Exhibit]:
    """Every model's performance if people at or above the threshold are flagged."""
    if threshold is None:
        return
    result = replace(result, threshold=threshold).only([name for name in result.predictions if name != BASE_RATE])
    result = _marked(result, cohort)
    caption = f"Flagging people whose risk is {100 * threshold:g}% or more, with 95% intervals."
    if cohort.sampled_on_outcome:
        caption += " These people were sampled on their outcome, so that risk, like the rest, is no population's."
        yield Table(f"At the threshold{where}", at_threshold(result, OF_THE_MODEL), caption, cohort)
        return
    measures = at_threshold(result, OF_THE_MODEL + OF_THE_POPULATION)
    yield Table(f"At the threshold{where}", measures, caption, cohort)
    counts = (
        1000 * pd.concat([at_threshold(result, IN_A_THOUSAND), measures.query("measure == 'Net benefit'")])
    ).round()
    caption = "The same, as counts. Net benefit is the cases flagged, less the false alarms at the threshold's odds."
    whole = {measure: Scale(decimals=0) for measure in counts.index.unique("measure")}
    yield Table(f"In 1,000 people{where}", counts, caption, cohort, scales=whole)


def by_subgroup(
    cohort: UserCohort, result: OutOfFold, by: Sequence[str], shown: Sequence[str], where: str = ""
) -> Iterator[Exhibit]:
    measures = ["AUC"] if cohort.sets is not None else ["AUC", RATIO, "Calibration slope"]
    models = result.only([name for name in shown if name in result.predictions])
    tables = {}
    sizes = {}
    for name in by:
        groups, left_out = subgroups(cohort, name)
        for label, rows in groups.items():
            sizes[label] = [int(rows.sum()), int(cohort.y[rows].sum())]
            for model in models.predictions:
                tables[f"{label}, {model}"] = models.among(rows).summary(measures).loc[model]
        if left_out:
            yield (
                f"Some people are in no subgroup of {escape_markdown(name)}: their value is missing, or too rare to "
                f"judge. A subgroup needs {FEWEST_EVENTS} people with the outcome, and {FEWEST_EVENTS} without."
            )
    if tables:
        counts = pd.DataFrame.from_dict(sizes, orient="index", columns=["People", "With the outcome"])
        yield Listing(f"The subgroups{where}", counts.rename_axis("Subgroup"), "Numbers are cut into thirds.")
        caption = "The same models, judged within each subgroup, with 95% intervals. Expect some to differ by chance."
        table = pd.concat(tables, names=["row", "measure"])
        yield Table(f"Performance by subgroup{where}", table, caption, cohort, scales={RATIO: POSITIVE})


def leaning(
    cohort: UserCohort, result: OutOfFold, models: Mapping[str, BaseEstimator], best: str, seed: int
) -> Iterator[Exhibit]:
    if not best:
        return
    losses = reliance(models[best], cohort, result, seed)
    caption = (
        f"How far the AUC of {best}, the model with the highest, falls when a predictor is shuffled among held-out "
        "people, with 95% intervals. Predictors that say the same thing share the credit. It does not show a cause."
    )
    panel = figures.intervals(losses.head(MOST_DRAWN), f"What {best} leans on", "Loss of AUC when shuffled", 0)
    yield Picture("What the best model leans on", [panel], caption)
    yield Table("Loss of AUC for every predictor", losses, "The numbers behind the figure.", cohort, folded=True)
