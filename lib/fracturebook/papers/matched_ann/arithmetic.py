"""Checks of the paper's printed numbers against one another. They need no data."""

from itertools import product

import numpy as np
import pandas as pd
from scipy.stats import wilcoxon

from fracturebook.data import printed, published_table
from fracturebook.papers import appraisal
from fracturebook.papers.matched_ann.simulator import VARIABLES
from fracturebook.report import ARITHMETIC, Table, point_values, scales, through_rounding


def t_scores() -> Table:
    """The overall mean T-scores that follow from those by sex."""
    women, men = published_table("matched_ann", "Text").loc[["Women", "Men"], "Pairs"]

    def overall(of_women: float, of_men: float) -> float:
        return (women * of_women + men * of_men) / (women + men)

    lines = []
    for role in ("cases", "controls"):
        by_sex = [printed("matched_ann", "Text", f"{sex}, {role}", "T-score") for sex in ("Women", "Men")]
        lines.append(through_rounding(f"All, {role}", "T-score", overall, *by_sex))
    caption = (
        "The overall means that follow from those by sex. Missing scans could change the mix of sexes, which may "
        "explain the cases. But the controls' mean is below that of either sex, and no mix gives that."
    )
    return Table("The T-scores", pd.concat(lines), caption, ARITHMETIC, published_as="Text")


def counts() -> Table:
    """The paper's totals, each from its parts."""
    text = published_table("matched_ann", "Text")
    excluded = text.loc["Earlier hip fracture or surgery":"No surgery", "Count"].sum()  # type: ignore[misc]
    totals = {
        "Excluded": excluded,
        "Eligible": text.loc["Admitted", "Count"] - excluded,
        "Enrolled": text.loc[["Women", "Men"], "Pairs"].sum(),
        "Questionnaire variables": len(VARIABLES),
    }
    estimates = point_values({row: {"Count": total} for row, total in totals.items()})
    return Table("The counts", estimates, "Each from its parts.", ARITHMETIC, published_as="Text")


def size_beside_need() -> Table:
    """Riley's minimum for all the variables that the paper screened."""
    counts = published_table("matched_ann", "Text")["Count"]
    pairs = int(counts["Enrolled"])
    note = "They ignore matching, so this is rough."
    return appraisal.size_beside_need(2 * pairs, pairs, int(counts["Questionnaire variables"]), (0.8, 0.9), note)


def wilcoxon_p_values(folds: int) -> np.ndarray:
    """Every p-value that the normal approximation can give for so many untied differences, smallest first."""
    signs = np.array(list(product([1, -1], repeat=folds)))
    return np.unique(wilcoxon(signs * np.arange(1, folds + 1), method="approx", axis=1).pvalue)


def possible_p_values() -> Table:
    """The nearest that ten folds can come to the paper's two exact p-values."""
    possible = wilcoxon_p_values(10)
    quoted = published_table("matched_ann", "Text").loc[["Screened, modelling", "Screened, testing"], ["HL p"]]
    caption = (
        "Without ties, ten folds allow only certain p-values under Wilcoxon's normal approximation. The smallest, "
        f"{possible[0]:.5f}, arises whenever one model wins every fold, by however little. Rounding, tied differences "
        "or the exact test would each explain the paper's p < 0.005."
    )
    return _nearest("Possible p-values", quoted, possible, caption, scales.P_VALUE)


def possible_accuracies() -> Table:
    """The nearest that a fold of whole pairs can come to the accuracies that the paper quotes."""
    text = published_table("matched_ann", "Text")
    fewest, most = text.loc[["Fewest", "Most"], "Pairs in a test fold"].astype(int)
    possible = np.concatenate([np.arange(people + 1) / people for people in range(2 * fewest, 2 * most + 1, 2)])
    caption = (
        f"Accuracies that a fold of {fewest} to {most} whole pairs can give. A fold of 43 people gives {30 / 43:.3f} "
        f"and {28 / 43:.3f}; one person left out of such a fold, or a divided pair, would explain it."
    )
    quoted = text[["ANN accuracy", "CLR accuracy"]].dropna()
    return _nearest("Possible accuracies", quoted, possible, caption, scales.SHARE)


def _nearest(name: str, quoted: pd.DataFrame, possible: np.ndarray, caption: str, scale: scales.Scale) -> Table:
    labels = {row: f"{row}: nearest possible" for row in quoted.index}
    nearest = quoted.map(lambda value: possible[abs(possible - value).argmin()]).rename(labels)
    return Table(
        name,
        point_values(nearest),
        caption,
        ARITHMETIC,
        published_as="Text",
        published_rows={ours: theirs for theirs, ours in labels.items()},
        scales=dict.fromkeys(quoted.columns, scale),
    )
