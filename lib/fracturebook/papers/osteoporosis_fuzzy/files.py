"""Describe the two files: their size, their factors, and the choice of symptoms."""

import numpy as np
import pandas as pd

from fracturebook.data import Cohort, fuzzy
from fracturebook.report import Exhibit, Picture, Table, figures, point_values, scales

MOST_BARS = 20


def has_age(cohort: Cohort) -> bool:
    return "Age" in cohort.X.select_dtypes("number")


def size(cohort: Cohort) -> Table:
    counts = {"Patients": len(cohort.y), "Input features": cohort.X.shape[1], "Share with the outcome": cohort.y.mean()}
    return Table(
        "The file",
        point_values({"Osteoporosis data": counts}),
        "The paper calls its data imbalanced; a share of 0.5 is perfect balance.",
        cohort,
        published_as="Text",
        scales={"Share with the outcome": scales.SHARE},
    )


def at_a_glance(cohort: Cohort) -> Picture:
    two_valued = cohort.X.loc[:, cohort.X.nunique() == 2].iloc[:, :MOST_BARS]
    last_value = two_valued.apply(lambda column: column.dropna().max())
    shares = two_valued.eq(last_value).groupby(np.where(cohort.y, "With the outcome", "Without")).mean().T
    panels = [figures.bars(shares.rename(lambda name: f"{name}: {last_value[name]}"), "Factors", "Share of people")]
    if has_age(cohort):
        by_age = pd.Series(cohort.y).groupby((cohort.X["Age"] // 5 * 5).to_numpy()).mean()
        panels.append(figures.lines({"Five-year bands": by_age}, "Age", "Age in years", "Share with the outcome"))
    caption = "The data at a glance. Alone, a factor can predict the outcome only as far as its two bars differ."
    return Picture("Fig. 1", panels, caption, cohort)


def oddities(cohort: Cohort) -> list[Exhibit]:
    """Why we doubt that the paper's own file holds real people. Nothing for any other file."""
    if cohort.basis != "own-data":
        return []
    men = cohort.X[cohort.X["Gender"] == "Male"]
    postmenopausal = (men["Hormonal Changes"] == "Postmenopausal").mean()
    ill_over_40 = cohort.y[cohort.X["Age"] > 40].mean()
    return [
        f"The file looks generated, not observed: {postmenopausal:.0%} of its men are recorded as postmenopausal, and "
        f"{ill_over_40:.0%} of its people over 40 have osteoporosis. It is no evidence about real bones."
    ]


def sampled(sample: Cohort, rows: int) -> str:
    """How many rows the models get, and why that is more than was asked for, if it is."""
    text = f"The models below use {len(sample.y):,} rows."
    if rows and len(sample.y) > rows + 1:  # rounding can add one
        text += f" `rows` asks for {rows:,}, but a sample keeps enough of each outcome to test, and whole matched sets."
    return text


def copies(cohort: Cohort) -> str:
    return f"{cohort.X.duplicated().sum()} of the {len(cohort.y)} rows repeat an earlier row."


def choice_of_symptoms(diabetes: Cohort) -> list[Exhibit]:
    """Whether a correlation matrix gives the paper's six symptoms."""
    numeric = fuzzy.encode_factors(diabetes.X, list(diabetes.X.columns.drop("Age")))
    matrix = numeric.assign(Age=diabetes.X["Age"], Diabetes=diabetes.y).corr()
    strength = matrix["Diabetes"].drop("Diabetes").abs().sort_values(ascending=False)
    order = ["Diabetes", *strength.index]
    ranks = pd.DataFrame({"Correlation": matrix["Diabetes"], "Rank": strength.rank(ascending=False)})
    chosen = ranks.loc[fuzzy.SYMPTOMS]
    weakest = chosen["Rank"].idxmax()
    lowest = chosen["Rank"].max()
    are = "are" if lowest == len(chosen) else "are not simply"
    caption = "Correlations in hundredths, ordered by their strength with diabetes (first row)."
    return [
        Picture("Correlation matrix", [figures.correlations(matrix.loc[order, order], "Diabetes")], caption, diabetes),
        Table("The paper's six symptoms", point_values(chosen), "Their rank among all the predictors.", diabetes),
        f"{weakest} ranks {lowest:.0f} of {len(strength)}, so the paper's six {are} the strongest six. It does not "
        "say how it read the matrix.",
    ]
