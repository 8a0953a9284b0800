"""Checks of the paper against itself. They need no data."""

from functools import partial
from math import ceil

import pandas as pd
from scipy.stats import chi2

from fracturebook.evaluation import BASE_RATE
from fracturebook.papers.claims_superlearner import calibration, paper
from fracturebook.papers.claims_superlearner.paper import FORWARD, SUPER_LEARNER
from fracturebook.report import ARITHMETIC, Table, point_values, scales, through_rounding

BRIER_GAINS = {
    "Super learner's gain on the forest, %": "Random forest",
    "Super learner's gain on RUSBoost, %": "RUSBoost",
}
THINNED_SHARE = 0.3  # with a fracture, in the paper's training set


def percentages() -> Table:
    counts = paper.table(1)["Number"]
    percent = (100 * counts / counts["People"]).drop("People").to_frame("Per cent")
    caption = "From its counts, follow-up included."
    return Table("Table 1's percentages", point_values(percent), caption, ARITHMETIC, "Table 1", folded=True)


def calibration_groups() -> Table:
    """The p-value that the printed Hosmer-Lemeshow statistic has in 10 groups, and in 20."""
    statistic = paper.printed("Text", FORWARD, calibration.STATISTIC)
    freedom = {f"{FORWARD}: {groups} groups": groups - 2 for groups in (10, 20)}
    lines = [
        through_rounding(row, calibration.P_VALUE, partial(chi2.sf, df=df), statistic) for row, df in freedom.items()
    ]
    return Table(
        "How many groups?",
        pd.concat(lines),
        "The paper's text does not say how many groups its test had, so we try two. The usual ten fit. The miss for "
        "20, as in Fig. 1, is no fault of the paper.",
        ARITHMETIC,
        published_as="Text",
        published_rows=dict.fromkeys(freedom, FORWARD),
        scales={calibration.P_VALUE: scales.P_VALUE},
    )


def brier_gains() -> pd.DataFrame:
    """By how many per cent Table 2 puts the super learner's Brier score below two others."""
    blend = paper.printed("Table 2", SUPER_LEARNER, "Brier score")
    lines = [
        through_rounding(row, "Value", _per_cent_lower, blend, paper.printed("Table 2", rival, "Brier score"))
        for row, rival in BRIER_GAINS.items()
    ]
    return pd.concat(lines)


def text_against_tables() -> Table:
    table_2 = paper.table(2)
    values = {"Super learner's training AUC": table_2.loc[SUPER_LEARNER, "Training AUC"]}
    for part, measure in {"training": "Training AUC", "validation": "Validation AUC"}.items():
        values[f"Lowest {part} AUC"] = table_2[measure].min()
        values[f"Highest {part} AUC"] = table_2[measure].max()
    values["Cases needed to oversample"] = round(paper.table(1).loc["No hip fracture", "Number"] * 3 / 7)
    estimates = pd.concat([brier_gains(), point_values(pd.Series(values).to_frame("Value"))])
    caption = (
        "What the text says, and what its tables give. Both Brier gains would hold if the super learner scored "
        f"{paper.printed('Table 2', 'SVM', 'Brier score')}, as printed two rows above it, so this looks like a slip. "
        "It is minor: none of the authors' conclusions rests on it."
    )
    return Table("The text against its tables", estimates, caption, ARITHMETIC, "Text")


def validation_set() -> Table:
    estimates = point_values({"Validation set": {"People": _validation_size()}})
    return Table("The validation set's size", estimates, "A fifth of everyone.", ARITHMETIC, "Text")


def base_rate() -> Table:
    line = {"Brier score": guessing_score(), "Published scores that are higher": worse_than_guessing()}
    caption = (
        "If its ratio was exactly 3:7, the training set's size tells how many fractures were left for validation, and "
        "so what guessing would score."
    )
    return Table("The paper's base rate", point_values({BASE_RATE: line}), caption, ARITHMETIC)


def guessing_score() -> float:
    """The Brier score, in the paper's validation set, of giving everyone the average risk."""
    in_training = THINNED_SHARE * float(paper.printed("Text", "Training set", "People"))
    rate = (paper.table(1).loc["Hip fracture", "Number"] - in_training) / _validation_size()
    return float(rate * (1 - rate))


def worse_than_guessing() -> int:
    """How many of Table 2's Brier scores are above `guessing_score`, at their four decimals."""
    return int((paper.table(2)["Brier score"] > round(guessing_score(), 4)).sum())


def _validation_size() -> int:
    return ceil(paper.table(1).loc["People", "Number"] * paper.VALIDATION_SHARE)


def _per_cent_lower(score: float, other: float) -> float:
    return 100 * (1 - score / other)
