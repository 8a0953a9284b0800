"""A cohort drawn from Table 2 of Chu et al. (2023): medians and quartiles in three groups."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.special import ndtri

from fracturebook.data.assumptions import Assumption, settle
from fracturebook.data.cohort import Cohort
from fracturebook.data.published import published_table

GROUPS = {1: "Fracture", 2: "Osteoporosis", 3: "Neither"}  # the paper's labels
QUARTILES = {"Q1": 0.25, "median": 0.5, "Q3": 0.75}
BONE_DENSITIES = [f"BMD{site}" for site in range(1, 7)]
# Their upper quartile sits on or beside the median. Copying that would give each group a tell-tale value.
PILED_UP = ["FINS", "C-P", "PTH"]
ASSUMPTIONS = {
    "bmd_correlation": Assumption(0.4, 0.8, "between any two bone densities, within a group"),
    "build_correlation": Assumption(0.4, 0.7, "between height and weight, within a group"),
    "missing_share": Assumption(0.0, 0.1, "of measurements other than age and sex, missing at random"),
}


def simulate(seed: int, fixed: Mapping[str, float | None] | None = None) -> tuple[Cohort, np.ndarray]:
    """The 775 patients with fracture as the outcome, and the paper's three-class label for each."""
    generator = np.random.default_rng(seed)
    assumed = settle(ASSUMPTIONS, fixed, generator)
    table = published_table("diabetes_pcvm", "Table 2")
    parts = [_group(table, group, assumed, generator) for group in GROUPS.values()]
    order = generator.permutation(sum(map(len, parts)))
    X = pd.concat(parts).iloc[order].reset_index(drop=True)
    label = np.repeat(list(GROUPS), [len(part) for part in parts])[order]
    gaps = generator.random(X.shape) < assumed["missing_share"] * ~X.columns.isin(["Age", "Sex"])
    return Cohort("Drawn from the paper's Table 2", X.mask(gaps), (label == 1).astype(int), "simulated"), label


def describe(X: pd.DataFrame, label: np.ndarray) -> pd.DataFrame:
    """A simulated cohort in the shape of Table 2."""
    columns: dict[str, pd.Series] = {}
    for code, group in GROUPS.items():
        rows = X[label == code]
        columns |= {f"{group} {name}": rows.drop(columns="Sex").quantile(level) for name, level in QUARTILES.items()}
        columns[f"{group} n"] = pd.Series(
            {"Patients": len(rows), "Men": sum(1 - rows["Sex"]), "Women": sum(rows["Sex"])}
        )
    return pd.DataFrame(columns)


def _group(table: pd.DataFrame, group: str, assumed: Mapping[str, float], rng: np.random.Generator) -> pd.DataFrame:
    size, women = table.loc[["Patients", "Women"], f"{group} n"].astype(int)
    quartiles = np.log(table[[f"{group} {name}" for name in QUARTILES]].dropna().drop("BMI"))
    z = {name: rng.standard_normal(size) for name in quartiles.index}
    for names, key in ((BONE_DENSITIES, "bmd_correlation"), (["Height", "Weight"], "build_correlation")):
        shared = np.sqrt(assumed[key]) * rng.standard_normal(size)
        z |= {name: shared + np.sqrt(1 - assumed[key]) * z[name] for name in names}

    people = {}
    for name, low, median, high in quartiles.itertuples():
        high = 2 * median - low if name in PILED_UP else high
        # Straight lines through the three quartiles on a log scale keep each skew. The tails are not published, and
        # follow the gentler slope: the steeper one gives values that no patient has.
        quartile, tail = ndtri(0.75), 10 * min(median - low, high - median)
        knots = np.array([-11, -1, 0, 1, 11]) * quartile
        people[name] = np.exp(np.interp(z[name], knots, [low - tail, low, median, high, high + tail]))
    people["Duration"] = np.minimum(people["Duration"], people["Age"])
    people["BMI"] = people["Weight"] / (people["Height"] / 100) ** 2
    people["Sex"] = (np.arange(size) < women).astype(float)
    return pd.DataFrame(people)
