"""The sections of `compare`'s report."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from sklearn.base import BaseEstimator

from fracturebook import evaluation
from fracturebook.cohort import conclusions, description, odds
from fracturebook.data.cohort import Cohort, escape_markdown
from fracturebook.evaluation import BASE_RATE, OutOfFold
from fracturebook.papers.shared import curves, over_time
from fracturebook.report import Exhibit, Listing, Picture, Table, figures

TABLE_ONE = (
    "Median [quartiles], or count (%), and missingness. Rare values are pooled or withheld, and a few gaps are counted "
    "with the commonest value, so that no count is under five."
)
GAINS = (
    "The gain in AUC. The p-values, and so *better* and *worse*, allow for the number of models; the intervals do not. "
    "*No useful gain* rules out a gain of 0.02."
)


def validated(
    models: Mapping[str, BaseEstimator], first: Cohort, second: Cohort, threshold: float | None, seed: int
) -> OutOfFold:
    """The second cohort, scored by models that were fitted on all of the first."""
    risks, failures = evaluation.validate(models, first, second, seed, progress=print)
    result = evaluation.held_out(second.y, risks, threshold, second.sets, second.groups, second.follow_up)
    return replace(result, failures=failures)


def people(cohort: Cohort, result: OutOfFold, reference: str) -> Iterator[Exhibit]:
    if cohort.follow_up:
        yield from over_time(cohort)
    else:
        yield (
            "Everyone counts as having been watched for the same time. If some were lost, or died first, use `--time`, "
            "`--horizon` and `--competing`."
        )
    if reference in result.predictions:
        yield conclusions.size_needed(cohort, float(result.by_fold(reference, "AUC").mean()))
    yield Listing("Table 1", description.table_one(cohort), TABLE_ONE)


def performance(cohort: Cohort, result: OutOfFold, reference: str) -> Iterator[Exhibit]:
    if cohort.sets is not None:
        yield "With matched sets, AUC is the concordance within sets, and a risk is that of being a case in one's set."
    if result.threshold is None:
        yield "These people were sampled on their outcome, so their risks are no population's, and have no net benefit."
    else:
        yield (
            f"*Net benefit* weighs true against false alarms when acting at a risk of {result.threshold:.1%}, the "
            "share with the outcome. It takes that for the population's share; if cases were over-sampled, use "
            "`--case-control`."
        )
    known = cohort.weights > 0
    panels = [
        figures.intervals(result.summary(["AUC"]), "Discrimination", "AUC, with its 95% interval", 0.5),
        figures.spreads(cohort.y[known], result.risks[known]),
    ]
    yield Picture("At a glance", panels, "Every risk comes from a model that was not trained on that person.")
    yield Table("Performance", result.summary(result.measures), "Means over the folds, with 95% intervals.", cohort)
    yield from _against_reference(f"Against {reference}", "The reference and the best three", cohort, result, reference)


def second_cohort(second: Cohort, result: OutOfFold, reference: str) -> Iterator[Exhibit]:
    yield second.describe()
    yield from over_time(second, " in the second cohort")
    yield Listing("Table 1 of the second cohort", description.table_one(second), TABLE_ONE)
    caption = "Scored by models fitted on all of the first."
    yield Table("The second cohort", result.summary(result.measures), caption, second)
    yield from _against_reference(
        "Gains in the second cohort", "Curves in the second cohort", second, result, reference
    )


def _against_reference(
    table: str, picture: str, cohort: Cohort, result: OutOfFold, reference: str
) -> Iterator[Exhibit]:
    if reference not in result.predictions:
        return
    gains = result.compare(reference)
    if len(gains):
        yield Table(table, gains, GAINS, cohort)
    best = gains["ours"].nlargest(3).index.get_level_values("row")
    yield curves(picture, cohort, result.risks.drop(columns=BASE_RATE)[[reference, *best]])


def odds_ratios(cohort: Cohort) -> Iterator[Exhibit]:
    ratios, notes = odds.odds_ratios(cohort)
    if len(ratios):
        shown = ratios[["odds_ratio", "low", "high"]].map("{:.3g}".format)
        shown = shown.set_axis(["Odds ratio", "From", "To"], axis=1)
        shown.insert(0, "For a rise of", ratios["step"].map("{:,g}".format))
        shown["p"] = ratios["p_value"].map(lambda p: "<0.001" if p < 0.001 else f"{p:.3f}")
        model = "logistic regression" if cohort.sets is None else "conditional logistic regression"
        if cohort.follow_up:
            model += " of the outcome by the horizon, weighted for censoring,"
        caption = (
            f"From one unpenalised {model} on everyone, with 95% intervals: for a rise in a number, or against the "
            "level not shown. Gaps hold the median or the commonest level."
        )
        yield Listing("Adjusted odds ratios", shown, caption)
    notes.append("An odds ratio here is an association, not a cause.")
    yield "\n".join(f"- {escape_markdown(note)}" for note in notes)
