"""The paper's protocol within each of its three age groups."""

from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.utils.parallel import Parallel, delayed

from fracturebook.data import Cohort
from fracturebook.papers.infection_tsdpso.protocol import TSDPSO_SVM, Protocol
from fracturebook.papers.infection_tsdpso.scores import SHARES, each_model
from fracturebook.papers.infection_tsdpso.simulator import age_groups
from fracturebook.report import Exhibit, Picture, Table, figures, point_values

FEWEST_IN_A_CLASS = 15
NO_AGE = "No numeric column is named Age, so the age groups are not run."
NO_GROUPS = f"The age groups are not run. They need a numeric Age, and {FEWEST_IN_A_CLASS} people with each outcome."


def age_column(cohort: Cohort) -> str | None:
    """The numeric column that is named Age, in any case."""
    return next((name for name in cohort.X.select_dtypes("number") if name.lower() == "age"), None)


def distribution(cohort: Cohort) -> Exhibit:
    """The paper's Fig. 5A."""
    age = age_column(cohort)
    if age is None:
        return NO_AGE
    sizes = pd.crosstab(age_groups(cohort.X[age]), np.where(cohort.y, "Infected", "Not infected"))
    return Picture("Fig. 5A", [figures.bars(sizes, "Age groups", "Patients")], "The paper's three age groups.", cohort)


def by_group(protocol: Protocol, cohort: Cohort) -> pd.DataFrame:
    """The measures of each (age group, model), on the ranked features without age. Empty if no group is big enough."""
    age = age_column(cohort)
    if age is None:
        return pd.DataFrame()
    labels = age_groups(cohort.X[age])
    parts = {name: cohort.take(np.flatnonzero(labels == name)) for name in labels.cat.categories}
    parts = {name: part for name, part in parts.items() if np.bincount(part.y, minlength=2).min() >= FEWEST_IN_A_CLASS}
    ageless = replace(protocol, reading="features", without=[age])
    runs = Parallel(-1)(delayed(ageless.run)(part, protocol.seed) for part in parts.values())
    tables = {}
    for name, run in zip(parts, runs, strict=True):
        tables[name] = each_model(run.y_test, run.test_risks)
        tables[name]["Training accuracy"] = each_model(run.y_train, run.train_risks)["Accuracy"]
    return pd.concat(tables, names=["group", "model"]) if tables else pd.DataFrame()


def as_published(results: pd.DataFrame, cohort: Cohort) -> list[Exhibit]:
    """Fig. 5, and the worst group beside the bounds in the paper's text."""
    if results.empty:
        return [NO_GROUPS]
    lowest = results.xs(TSDPSO_SVM, level="model")[["Accuracy", "Precision"]].min()
    bounds = Table(
        "Age groups",
        point_values({f"{TSDPSO_SVM}, lowest of the age groups": lowest.to_dict()}),
        "Our copy lacks Table 3. The text gives accuracy twice, above 95% and above 93%; we read the second as "
        "precision.",
        cohort,
        published_as="Text",
        scales=SHARES,
    )
    return [*_shown("Fig. 5", results, ["AUC", "Recall", "Specificity", "FPR", "Precision", "F1"], cohort), bounds]


def on_real_people(results: pd.DataFrame, cohort: Cohort) -> list[Exhibit]:
    """The same analysis of another cohort, with only the AUC drawn."""
    if results.empty:
        return [NO_GROUPS]
    return _shown("Real age groups, at the paper's settings", results, ["AUC"], cohort)


def _shown(name: str, results: pd.DataFrame, drawn: list[str], cohort: Cohort) -> list[Exhibit]:
    dots = results.rename_axis(["measure", "row"])  # so that each group gets a marker, and each model a line
    panels = [
        figures.intervals(dots[measure].to_frame("ours").assign(low=np.nan, high=np.nan), measure, measure)
        for measure in drawn
    ]
    numbers = point_values(results.set_axis(results.index.map(", ".join)))
    caption = "A risk above 50% counts as positive, so with a rare outcome recall can be zero."
    return [
        Picture(name, panels, "The test set of each age group.", cohort),
        Table(f"{name}, in numbers", numbers, caption, cohort, scales=SHARES, folded=True),
    ]
