"""Who is in the cohort: the paper's Table 1, and what the simulator assumes."""

import pandas as pd

from fracturebook.data import Cohort, assumptions
from fracturebook.papers import appraisal
from fracturebook.papers.claims_superlearner import paper, simulator
from fracturebook.report import Exhibit, Listing, Table, point_values


def table_1(cohort: Cohort, fixed: simulator.Assumed) -> list[Exhibit]:
    """The simulator's assumptions and counts. A user's file has neither."""
    if not simulator.is_simulated(cohort):
        return []
    events = cohort.y.sum()
    outcomes = {"People": len(cohort.y), "Hip fracture": events, "No hip fracture": len(cohort.y) - events}
    counts = pd.Series(outcomes | cohort.X.drop(columns="Age").sum().to_dict())
    age = {"Age": {"Mean": cohort.X["Age"].mean(), "SD": cohort.X["Age"].std()}}
    estimates = pd.concat([point_values(counts.to_frame("Number")), point_values(age)])
    return [
        Listing("Assumptions", assumptions.listed(simulator.ASSUMPTIONS, fixed), "Each cohort draws its own."),
        Table("Table 1", estimates, "These fed the simulator.", cohort, folded=True),
    ]


def size_beside_need() -> Table:
    """The paper's cohort, and what a regression on its candidate predictors needs."""
    counts = paper.table(1)["Number"].dropna().astype(int)
    terms = 2 + len(counts["Prior fracture":"Tamsulosin"])  # with age and sex
    return appraisal.size_beside_need(int(counts["People"]), int(counts["Hip fracture"]), terms, (0.7,))
