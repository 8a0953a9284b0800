"""The coding, the transform and the rules: checks of their settings, and the paper's Tables 1 to 4."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline

from fracturebook.cohort.loading import UserCohort
from fracturebook.data import Cohort, fuzzy
from fracturebook.errors import InputError, unknown_name
from fracturebook.models import FuzzyRuleClassifier, FuzzyTransformer
from fracturebook.models.fuzzy import PAPER_RULES
from fracturebook.papers.osteoporosis_fuzzy.paper import HARMFUL
from fracturebook.report import Exhibit, Listing, Table, point_values, scales

FEWEST_OF_AN_OUTPUT = 10
FIRST_ROWS = {
    "Table 1": (["x1", "x2", "x3", "y1"], "Body weight, calcium and vitamin D give the first score."),
    "Table 2": (["x4", "not x5", "not x6", "y2"], "Activity, not smoking and not drinking give the second."),
    "Table 3": (["y1", "y2", "Fuzzy output", "Crisp output"], "The rules turn the two scores into a risk."),
}


def filled(*steps: BaseEstimator) -> Pipeline:
    """These steps, after each gap has taken the commoner answer of the training rows."""
    fill = SimpleImputer(strategy="most_frequent", keep_empty_features=True).set_output(transform="pandas")
    return make_pipeline(fill, *map(clone, steps))


def harmful_factors(names: Sequence[str], harmful: str) -> list[str]:
    """The factors in the comma-separated `harmful`. Only the paper's own list may name some that are not in use."""
    listed = [name.strip() for name in harmful.split(",") if name.strip()]
    unknown = [name for name in listed if name not in names]
    if unknown and listed != HARMFUL:
        raise unknown_name("factor in `harmful`", unknown[0], names)
    return [name for name in names if name in listed]


def check_outputs(crisp: np.ndarray) -> None:
    """Refuse an output of the rules that is too rare to split."""
    if np.bincount(crisp, minlength=2).min() < FEWEST_OF_AN_OUTPUT:
        raise InputError(
            "The rules give almost everyone the same output, because they take 1 as healthy. List the columns where 1 "
            "is unhealthy in the parameter `harmful`, or choose other `factors`, with few gaps."
        )


def codebook(cohort: Cohort, coded: pd.DataFrame) -> Listing:
    meanings = {name: cohort.X[name].groupby(coded[name]).first() for name in coded}
    table = pd.DataFrame(meanings).T.rename(columns="Coded {:g}".format).astype(str)
    return Listing("The coding", table.rename_axis("Factor"), "The answer that each code stands for.", cohort)


def first_rows(
    cohort: Cohort, names: Sequence[str], coding: str, transform: FuzzyTransformer, rules: FuzzyRuleClassifier
) -> list[Exhibit]:
    """Tables 1 to 3. They print single rows, which a user's file must not give away."""
    if isinstance(cohort, UserCohort) or list(names) != list(fuzzy.FACTORS):
        return ["Tables 1 to 3 show single rows of the paper's file and factors, so they are left out of this run."]
    coded = fuzzy.encode_factors(cohort.X, names, coding).head()
    scores = clone(transform).fit_transform(coded)
    rows = coded.set_axis(["x1", "x2", "x3", "x4", "x5", "x6"], axis=1)
    rows["not x5"] = 1 - rows["x5"]
    rows["not x6"] = 1 - rows["x6"]
    rows[["y1", "y2"]] = np.asarray(scores)
    fitted = clone(rules).fit(scores)
    rows["Fuzzy output"] = fitted.fuzzy_output(scores)
    rows["Crisp output"] = fitted.predict(scores)
    rows.index = pd.Index([f"Row {number + 1}" for number in range(len(rows))])
    tables = [
        Table(name, point_values(rows[columns]), f"The file's first five rows. {caption}", cohort)
        for name, (columns, caption) in FIRST_ROWS.items()
    ]
    return [*tables, _against_the_text(cohort, names, coding)]


def _against_the_text(cohort: Cohort, names: Sequence[str], coding: str) -> str:
    alphabetical = fuzzy.encode_factors(cohort.X, names, "alphabetical")
    described = fuzzy.encode_factors(cohort.X, names, "described")
    turned = [name for name in names if not alphabetical[name].equals(described[name])]
    return (
        f"These rows use the **{coding}** coding. Numbering each factor's values in alphabetical order, as a standard "
        f"label encoder does, turns {len(turned)} of the {len(names)} factors against the sense of the paper's text: "
        f"{', '.join(turned)}. Being underweight or sedentary then counts as protection. We test both codings below."
    )


def rule_table(
    cohort: Cohort, names: Sequence[str], coding: str, transform: FuzzyTransformer, rules: FuzzyRuleClassifier
) -> tuple[Listing, Table]:
    """Table 4, with the number of rows in each cell, and how many fall where the paper has no rule."""
    scores = np.asarray(filled(transform).fit_transform(fuzzy.encode_factors(cohort.X, names, coding)))
    risks = dict(sorted(clone(rules).fit(scores).rules_.items()))
    counts = {cell: int((scores == cell).all(axis=1).sum()) for cell in risks}
    cells = pd.DataFrame(
        {
            "Risk": [f"{risk:g}" for risk in risks.values()],
            "Source": ["the paper" if cell in PAPER_RULES else "undefined: we mirror the table" for cell in risks],
            "Rows": list(counts.values()),
        },
        index=pd.Index([f"{first:g}, {second:g}" for first, second in risks], name="Scores y1, y2"),
    )
    undefined = sum(count for cell, count in counts.items() if cell not in PAPER_RULES)
    gaps = point_values({"In undefined cells": {"Rows": undefined, "Share": undefined / len(scores)}})
    caption = "Rows for which the paper gives no rule."
    return (
        Listing("Table 4", cells, "The paper's five rules, a sixth cell from its Table 3, and the rest.", cohort),
        Table("Undefined rule cells", gaps, caption, cohort, scales={"Share": scales.SHARE}),
    )
