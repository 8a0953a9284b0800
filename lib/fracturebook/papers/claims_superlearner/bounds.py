"""What the paper's own AUCs and intervals rule out.

An interval for the gap between two AUCs needs their correlation, which the paper does not print. The interval widens as
the correlation falls, so the one at zero holds for any two models that err alike, and the one at -1 for any at all.
"""

from math import sqrt

import pandas as pd

from fracturebook.data import Cohort
from fracturebook.evaluation.measures import Scorer
from fracturebook.papers.claims_superlearner import paper
from fracturebook.papers.claims_superlearner.paper import FORWARD, MACHINE_LEARNING, SUPER_LEARNER, XGBOOST
from fracturebook.report import ARITHMETIC, Table, point_values
from fracturebook.report.scales import Scale

NAME = "What its own numbers rule out"
ALIKE = "If the models err alike"
ANYHOW = "However they err"
LOWEST_CORRELATION = {ALIKE: 0.0, ANYHOW: -1.0}
ROUNDING = 0.0005  # Table 2 has three decimals


def margin(first: float, second: float, correlation: float) -> float:
    """Half the interval for a difference, from half the interval of each estimate."""
    return sqrt(first**2 + second**2 - 2 * correlation * first * second)


def gaps(reference: str = FORWARD) -> pd.DataFrame:
    """Each published validation AUC less that of `reference`, with the widest limits that rounding allows."""
    table = paper.table(2)
    halves = (table["Validation AUC, upper limit"] - table["Validation AUC, lower limit"]) / 2 + ROUNDING
    differences = table["Validation AUC"].drop(reference) - table["Validation AUC"][reference]
    lines = {}
    for name, gap in differences.items():
        for measure, correlation in LOWEST_CORRELATION.items():
            reach = margin(halves[str(name)], halves[reference], correlation) + 2 * ROUNDING
            lines[name, measure] = {"ours": gap, "low": gap - reach, "high": gap + reach}
    return pd.DataFrame.from_dict(lines, orient="index").rename_axis(["row", "measure"])


def table() -> Table:
    weakest = str(paper.table(2)["Validation AUC"].drop(MACHINE_LEARNING).idxmin())
    limits = gaps(weakest).xs(ALIKE, level="measure")["high"]
    caption = (
        "Each published AUC less Forward's, with its widest 95% interval. No regression did better than Forward; over "
        f"the weakest, the super learner could gain {limits[SUPER_LEARNER]:.3f} and XGBoost {limits[XGBOOST]:.3f}."
    )
    return Table(NAME, gaps(), caption, ARITHMETIC, scales=dict.fromkeys(LOWEST_CORRELATION, Scale(-1, 1, decimals=4)))


def correlations(cohort: Cohort, risks: pd.DataFrame) -> pd.Series:
    """DeLong's correlation between each machine-learning model's AUC and that of forward selection."""
    scorer = Scorer(cohort.y)
    influences = {name: scorer.estimate("AUC", risk.to_numpy()).influence for name, risk in risks.items()}
    return pd.DataFrame(influences).corr()[FORWARD].filter(MACHINE_LEARNING)


def correlation_table(cohort: Cohort, risks: pd.DataFrame) -> Table:
    estimates = point_values(correlations(cohort, risks).to_frame("Correlation"))
    caption = "The correlation of each AUC with Forward's. The main claim needs only that it is not negative."
    return Table(f"Do the models err alike? {cohort.name}", estimates, caption, cohort)
