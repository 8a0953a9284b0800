"""The gains over logistic regression: in each cohort, and pooled."""

from collections.abc import Iterator, Mapping, Sequence

import pandas as pd

from fracturebook.evaluation import BASE_RATE, OutOfFold, pool
from fracturebook.evaluation.answers import BETTER, CANNOT_TELL, NO_USEFUL_GAIN, USEFUL_GAIN, WORSE
from fracturebook.papers.synthesis.cohorts import Entry, Kind
from fracturebook.papers.synthesis.contest import CLINICIANS, COX
from fracturebook.report import Picture, Source, Table, figures, scales

ALL = "All real cohorts"
CEILING = 1 - USEFUL_GAIN
REAL_PEOPLE = Source("other-cohort")
BASELINES = (BASE_RATE, "logistic", "conditional", COX, CLINICIANS)
MEANINGS = {
    BETTER: "Better",
    NO_USEFUL_GAIN: f"No useful gain, with {USEFUL_GAIN} in AUC ruled out",
    WORSE: "Worse",
    CANNOT_TELL: "Cannot tell",
}


def gains_in(entry: Entry, result: OutOfFold) -> pd.DataFrame:
    return result.compare(entry.reference, rivals=[name for name in result.predictions if name not in BASELINES])


def pooled_gains(entries: Sequence[Entry], results: Mapping[str, OutOfFold]) -> dict[str, pd.DataFrame]:
    """Each method's gain over all real cohorts, and over each kind of them. A generated file is in no pool.

    Nor is a cohort in which the regression leaves no room for a useful gain. Its tiny errors would get most of the
    weight, and "no useful gain" would follow from the ceiling of the AUC, not from the methods.
    """
    entries = [entry for entry in entries if results[entry.name].by_fold(entry.reference, "AUC").mean() < CEILING]
    gains = {entry.name: gains_in(entry, results[entry.name]) for entry in entries}
    studies = {entry.name: entry.study for entry in entries}
    kinds = {ALL: {Kind.FRACTURE, Kind.OTHER}, Kind.FRACTURE.value: {Kind.FRACTURE}, Kind.OTHER.value: {Kind.OTHER}}
    pools = {}
    for name, wanted in kinds.items():
        if members := {entry.name: gains[entry.name] for entry in entries if entry.kind in wanted}:
            pools[name] = pool(members, studies)
    return pools


def forest_plot(pools: Mapping[str, pd.DataFrame]) -> Picture:
    order = pools[ALL]["ours"].sort_values(ascending=False).index.get_level_values("row")
    table = side_by_side(pools).loc[order]
    answers = pools[ALL]["answer"].droplevel("measure")
    labelled = table.rename({method: f"{method}: {answer}" for method, answer in answers.items()}, level="row")
    caption = (
        "Each method's gain in AUC, with its 95% interval. Right of the line is better. The answer beside each name is "
        "for all real cohorts."
    )
    panel = figures.intervals(labelled, "", "AUC less that of the regression", 0)
    return Picture("Gains over logistic regression", [panel], caption, REAL_PEOPLE)


def pooled_tables(pools: Mapping[str, pd.DataFrame]) -> Iterator[Table]:
    for name, gains in pools.items():
        caption = f"From {_studies(gains)}. The p-values allow for the number of methods."
        yield Table(f"Pooled gains, {name.lower()}", gains, caption, REAL_PEOPLE, folded=name != ALL)


def by_cohort(entries: Sequence[Entry], results: Mapping[str, OutOfFold]) -> Iterator[Table]:
    """Every AUC, and every gain. The generated file has tables of its own, so that it never passes for real people."""
    real = [entry for entry in entries if entry.kind is not Kind.GENERATED]
    sections = [("every cohort", real, REAL_PEOPLE)]
    if generated := [entry for entry in entries if entry.kind is Kind.GENERATED]:
        sections.append(("the generated file", generated, Source("own-data", "the fuzzy paper's, which is generated")))
    for title, members, source in sections:
        areas = side_by_side({entry.name: results[entry.name].summary(["AUC"]) for entry in members})
        areas = (
            areas.drop([BASE_RATE, COX, CLINICIANS], level="row", errors="ignore")
            .swaplevel()
            .rename_axis(["row", "measure"])
        )
        shares = dict.fromkeys(areas.index.unique("measure"), scales.SHARE)
        caption = (
            "AUC with its 95% interval; for matched sets, concordance within sets; with follow-up, at the horizon."
        )
        yield Table(f"Every method on {title}", areas, caption, source, scales=shares, folded=True)
        gains = side_by_side({entry.name: gains_in(entry, results[entry.name]) for entry in members})
        caption = "AUC less that of logistic regression or, for matched sets, of conditional logistic regression."
        yield Table(f"Gains on {title}", gains.drop(columns="p_value"), caption, source, folded=True)


def conclusion(pools: Mapping[str, pd.DataFrame]) -> str:
    """Each method's pooled answer, in words."""
    lines = []
    for name in (name for name in (ALL, Kind.FRACTURE.value) if name in pools):
        lines += ["", f"**{name}** ({_studies(pools[name])}), against logistic regression:", ""]
        lines += answers_in_words(pools[name])
    return "\n".join(lines)


def answers_in_words(comparison: pd.DataFrame) -> list[str]:
    """The items of a list: each answer, with the methods that got it and their gains."""
    gains = comparison.droplevel("measure").sort_values("ours", ascending=False)
    lines = []
    for answer, meaning in MEANINGS.items():
        methods = [f"`{method}` ({gain:+z.3f})" for method, gain in gains["ours"][gains["answer"] == answer].items()]
        if methods:
            lines.append(f"- {meaning}: {', '.join(methods)}.")
    return lines


def side_by_side(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Tables of one measure as one table, in which each is a column."""
    joined = pd.concat({name: table.droplevel("measure") for name, table in tables.items()}, names=["measure"])
    return joined.swaplevel()


def _studies(gains: pd.DataFrame) -> str:
    count = int(gains["studies"].max())
    return "1 study" if count == 1 else f"{count} studies"
