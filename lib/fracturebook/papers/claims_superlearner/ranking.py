"""The paper's order of models, and the gaps between them, in our own runs."""

from collections.abc import Sequence

import pandas as pd

from fracturebook.data import Cohort
from fracturebook.evaluation import held_out
from fracturebook.papers.claims_superlearner import bounds, paper, real_people, simulator
from fracturebook.papers.claims_superlearner.paper import FORWARD
from fracturebook.papers.claims_superlearner.real_people import Contest
from fracturebook.report import Exhibit, Picture, Table, figures


def tables(validation: Cohort, risks: pd.DataFrame, contests: Sequence[Contest]) -> dict[str, Table]:
    """The paper's models less forward selection, in the validation set and in the pooled public cohorts."""
    rivals = [name for name in paper.table(2).index if name != FORWARD and name in risks]
    gaps = held_out(validation.y, risks, groups=validation.groups).compare(FORWARD, rivals=rivals)
    place = "Our simulation" if simulator.is_simulated(validation) else "Your file"
    caption = "Each AUC less Forward's."
    found = {place: Table(f"{place}: gaps", gaps, caption, validation)}
    if contests:
        on = real_people.source(contests)
        found[on.name] = Table(f"{on.name}: gaps", real_people.pooled(contests, rivals), caption, on)
    return found


def agreement(published: pd.Series, ours: pd.Series) -> str:
    """How our order compares with the paper's. Both are gaps from forward selection, which they leave out."""
    both = pd.DataFrame({"published": published, "ours": ours}).dropna()
    both.loc[FORWARD] = 0.0
    correlation = both.corr("spearman").loc["published", "ours"]
    last, next_to_last = both["ours"].nsmallest(2).index
    return f"“{last}” is last, behind “{next_to_last}”. Rank correlation with the paper: {correlation:.2f}."


def exhibits(ours: dict[str, Table]) -> list[Exhibit]:
    published = bounds.gaps().xs(bounds.ALIKE, level="measure", drop_level=False)
    order = list(published["ours"].sort_values(ascending=False, kind="stable").index.unique("row"))
    gaps = {"The paper": published} | {place: table.estimates for place, table in ours.items()}
    together = pd.concat(gaps)
    limits = (together["low"].min() - 0.005, together["high"].max() + 0.005)
    panels = [
        figures.intervals(gap.reindex(order, level="row"), place, "AUC less Forward's", 0, xlim=limits)
        for place, gap in gaps.items()
    ]
    theirs = published["ours"].droplevel("measure")
    lines = [
        f"- **{place}**: {agreement(theirs, table.estimates['ours'].droplevel('measure'))}"
        for place, table in ours.items()
    ]
    return [Picture("The ranking", panels, "In the paper's order, with 95% intervals."), "\n".join(lines)]
