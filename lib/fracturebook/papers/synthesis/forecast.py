"""The cohorts with follow-up, in which every method forecasts a risk at a horizon."""

from collections.abc import Iterator, Mapping, Sequence

from fracturebook.data.cohort import escape_markdown
from fracturebook.evaluation import BASE_RATE, OutOfFold
from fracturebook.papers.synthesis.cohorts import Entry
from fracturebook.papers.synthesis.contest import CLINICIANS, COX
from fracturebook.papers.synthesis.findings import answers_in_words, side_by_side
from fracturebook.report import Exhibit, Picture, Table, figures

REFERENCES = {"logistic": "Logistic regression", COX: "Cox regression", CLINICIANS: CLINICIANS}


def forecasts(entries: Sequence[Entry], results: Mapping[str, OutOfFold]) -> Iterator[Exhibit]:
    """For each cohort with follow-up, every method against logistic and Cox regression and the clinician's baseline."""
    followed = [entry for entry in entries if entry.cohort.follow_up]
    if not followed:
        yield "This run leaves Dubbo out. It needs the download, and a `cohort_limit` of 0 or at least 3."
    for entry in followed:
        yield from _forecast(entry, results[entry.name])


def _forecast(entry: Entry, result: OutOfFold) -> Iterator[Exhibit]:
    cohort = entry.cohort
    gains = {title: result.compare(name) for name, title in REFERENCES.items()}
    yield cohort.describe()
    for name, cause in result.failures.items():
        yield escape_markdown(f"{name} is left out here. {cause}")

    areas = result.summary(["AUC"]).drop(BASE_RATE, level="row").sort_values("ours", ascending=False)
    panel = figures.intervals(areas, "", "AUC at the horizon", areas["ours"].loc[CLINICIANS].item())
    caption = "AUC with its 95% interval. The line marks age, sex and bone density alone."
    yield Picture(f"Forecasts in {entry.name}", [panel], caption, cohort)
    for title, table in gains.items():
        yield "\n".join([f"**{title}** as the model to beat:", "", *answers_in_words(table)])

    caption = "AUC less that of each column's model. “Better” and “worse” allow for the number of methods."
    yield Table(f"Gains in {entry.name}", side_by_side(gains).drop(columns="p_value"), caption, cohort, folded=True)
    caption = "Every measure is weighted for censoring."
    yield Table(f"Every measure in {entry.name}", result.summary(result.measures), caption, cohort, folded=True)
