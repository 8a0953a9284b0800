"""The sections of `compare`'s report."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace

from sklearn.base import BaseEstimator

from fracturebook import evaluation
from fracturebook.cohort import conclusions, description
from fracturebook.cohort.loading import UserCohort
from fracturebook.data.cohort import Cohort
from fracturebook.evaluation import OutOfFold
from fracturebook.papers.shared import curves, over_time
from fracturebook.report import Exhibit, Listing, Picture, Table, figures

TABLE_ONE = (
    "Median [quartiles], or count (% of those with a value). SMD is the standardised difference between the two groups."
)
HIDDEN = (
    " Rare values are pooled or withheld, and a few gaps are counted with the commonest value, so that no count is "
    "under five. `--show-small-counts` shows them."
)
GAINS = (
    "The gain in AUC. The p-values, and so *better* and *worse*, allow for the number of models; the intervals do not. "
    "*No useful gain* rules out a gain of 0.02."
)
QUICK_MODELS = {"logistic", "conditional"}
MOST_QUICK_CELLS = 1_000_000


def needs_workers(names: Iterable[str], cohort: Cohort) -> bool:
    """A worker takes seconds to start, which is longer than all the fits of a plain regression on a small file."""
    return not set(names) <= QUICK_MODELS or len(cohort.y) * description.count_terms(cohort) > MOST_QUICK_CELLS


def validated(
    models: Mapping[str, BaseEstimator],
    first: Cohort,
    second: Cohort,
    threshold: float | None,
    seed: int,
    progress: Callable[[str], None] | None = None,
) -> OutOfFold:
    """The second cohort, scored by models that were fitted on all of the first."""
    risks, failures = evaluation.validate(models, first, second, seed, progress)
    result = evaluation.held_out(second.y, risks, threshold, second.sets, second.groups, second.follow_up)
    return replace(result, failures=failures)


def people(cohort: UserCohort, result: OutOfFold, reference: str, smallest: int) -> Iterator[Exhibit]:
    if cohort.follow_up:
        yield from over_time(cohort)
    else:
        yield (
            "Everyone counts as having been watched for the same time. If some were lost, or died first, use `--time`, "
            "`--horizon` and `--competing`."
        )
    if reference in result.predictions:
        yield conclusions.size_needed(cohort, float(result.by_fold(reference, "AUC").mean()))
    yield _table_one("Table 1", cohort, smallest)


def _table_one(name: str, cohort: UserCohort, smallest: int) -> Listing:
    return Listing(
        name, description.table_one(cohort, cohort.labels, smallest), TABLE_ONE + (HIDDEN if smallest else "")
    )


def performance(cohort: UserCohort, result: OutOfFold, reference: str) -> Iterator[Exhibit]:
    if cohort.sets is not None:
        yield "With matched sets, AUC is the concordance within sets, and a risk is that of being a case in one's set."
    if result.threshold is None:
        yield "These people were sampled on their outcome, so their risks are no population's, and have no net benefit."
    else:
        yield (
            f"*Net benefit* weighs true against false alarms when acting at a risk of {result.threshold:.1%}"
            f"{', the share with the outcome' if result.threshold == result.prevalence else ''}. It takes these people "
            "for the population; if cases were over-sampled, use `--case-control`."
        )
    if len(cohort.scores.columns):
        yield (
            "An existing score is judged only on the people who have it. It is recalibrated inside the folds, so "
            "its AUC is its own, but its other measures are not those of the score as a clinic would read it."
        )
    known = cohort.weights > 0
    panels = [
        figures.intervals(result.summary(["AUC"]), "Discrimination", "AUC, with its 95% interval", 0.5),
        figures.spreads(cohort.y[known], result.risks[known]),
    ]
    yield Picture("At a glance", panels, "Every risk comes from a model that was not trained on that person.")
    yield Table("Performance", result.summary(result.measures), "Cross-validated, with 95% intervals.", cohort)
    yield from _against_reference(f"Against {reference}", "Curves", cohort, result, reference)


def second_cohort(second: UserCohort, result: OutOfFold, reference: str, smallest: int) -> Iterator[Exhibit]:
    yield second.describe()
    yield from over_time(second, " in the second cohort")
    yield _table_one("Table 1 of the second cohort", second, smallest)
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
    risks = result.risks.dropna(axis=1)  # a score with gaps has no curve for everyone
    best = [name for name, _ in gains.sort_values("ours", ascending=False).index if name in risks][:3]
    yield curves(picture, cohort, risks[[reference, *best]])
