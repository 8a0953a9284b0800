"""What running a paper again cannot see: its design, and whether it had enough people."""

import pandas as pd

from fracturebook.metrics import required_sample_size
from fracturebook.paths import HOME
from fracturebook.report import ARITHMETIC, Listing, Table, point_values

DOMAINS = ["Participants", "Predictors", "Outcome", "Analysis"]
RISKS = ["low", "high", "unclear"]


def read_appraisal(chapter: str) -> pd.DataFrame:
    """A line for each of PROBAST's domains: its `risk` of bias, the `reason`, its `place` in the paper, and by whom."""
    return pd.read_csv(HOME / "data/appraisals" / f"{chapter}.csv", index_col="domain", na_filter=False)


def appraisal(chapter: str) -> Listing:
    table = read_appraisal(chapter)[["risk", "reason", "place"]]
    caption = (
        "By the four domains of PROBAST. These judgements are **model-labelled**: a language model made them from the "
        "paper's text, and no clinician has checked them."
    )
    return Listing("Risk of bias", table.set_axis(["Risk", "Why", "Where"], axis=1).rename_axis(""), caption)


def size_beside_need(people: int, events: int, parameters: int, aucs: tuple[float, ...], note: str = "") -> Table:
    """Riley's minimum for a regression with so many `parameters`, at each AUC that one might expect."""
    lines = {"The paper had": {"People": people, "Events": events}}
    for auc in aucs:
        needed = required_sample_size(parameters, events / people, auc=auc).people
        lines[f"Needed at an AUC of {auc:.2f}"] = {"People": needed, "Events": round(needed * events / people)}
    caption = (
        f"The least that Riley's criteria ask for a regression with {parameters} terms. A more flexible model needs "
        f"more. {note}"
    )
    return Table("Was it big enough?", point_values(lines), caption.strip(), ARITHMETIC)
