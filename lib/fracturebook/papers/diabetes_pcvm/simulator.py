"""A cohort drawn from Table 2 of Chu et al. (2023): medians and quartiles in three groups."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from scipy.special import ndtri

from fracturebook.data import Cohort, published_table
from fracturebook.data.assumptions import Assumption, settle

# A diagnosis is a position in this list. The paper counts from 1, but XGBoost needs classes that count from 0.
GROUPS = ["Fracture", "Osteoporosis", "Neither"]
QUARTILES = {"Q1": 0.25, "median": 0.5, "Q3": 0.75}
BONE_DENSITIES = [f"BMD{site}" for site in range(1, 7)]
# Their upper quartile sits on or beside the median. Copying that would give each group a tell-tale value.
PILED_UP = ["FINS", "C-P", "PTH"]
ASSUMPTIONS = {
    "bmd_correlation": Assumption(0.4, 0.8, "between any two bone densities, within a group"),
    "build_correlation": Assumption(0.4, 0.7, "between height and weight, within a group"),
    "missing_share": Assumption(0.0, 0.1, "of measurements other than age and sex, missing at random"),
}


@dataclass(frozen=True)
class SimulatedCohort(Cohort):
    """A cohort whose outcome is fracture, with each patient's `diagnosis` among the paper's three groups."""

    diagnosis: np.ndarray = field(kw_only=True)

    def take(self, rows: np.ndarray) -> Cohort:
        return replace(self, X=self.X.iloc[rows], y=self.y[rows], diagnosis=self.diagnosis[rows])


def diagnoses(cohort: Cohort) -> np.ndarray:
    """0 for fracture, 1 for osteoporosis and 2 for neither. Any other cohort has 0 for its event and 1 for the rest."""
    return cohort.diagnosis if isinstance(cohort, SimulatedCohort) else 1 - cohort.y


def simulate(seed: int, fixed: Mapping[str, float | None] | None = None) -> SimulatedCohort:
    """The 775 patients. Any of the `ASSUMPTIONS` that is not `fixed` is drawn from its range."""
    generator = np.random.default_rng(seed)
    assumed = settle(ASSUMPTIONS, fixed, generator)
    table = published_table("diabetes_pcvm", "Table 2")
    parts = [_group(table, group, assumed, generator) for group in GROUPS]
    order = generator.permutation(sum(map(len, parts)))
    X = pd.concat(parts).iloc[order].reset_index(drop=True)
    diagnosis = np.repeat(range(len(GROUPS)), [len(part) for part in parts])[order]
    gaps = (generator.random(X.shape) < assumed["missing_share"]) & ~X.columns.isin(["Age", "Sex"])
    fractured = (diagnosis == 0).astype(int)
    return SimulatedCohort("Drawn from the paper's Table 2", X.mask(gaps), fractured, "simulated", diagnosis=diagnosis)


def twin(seed: int, fixed: Mapping[str, float | None] | None = None) -> SimulatedCohort:
    """Another 775 patients, under the assumptions that `simulate` draws from the same seed."""
    return simulate(seed + 1, settle(ASSUMPTIONS, fixed, np.random.default_rng(seed)))


def describe(X: pd.DataFrame, diagnosis: np.ndarray) -> pd.DataFrame:
    """A simulated cohort in the shape of Table 2."""
    columns: dict[str, pd.Series] = {}
    for code, group in enumerate(GROUPS):
        rows = X[diagnosis == code]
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

    knots = np.array([-11, -1, 0, 1, 11]) * ndtri(0.75)
    people = {}
    for name, low, median, high in quartiles.itertuples():
        high = 2 * median - low if name in PILED_UP else high
        # Straight lines through the three quartiles on a log scale keep each skew. The tails are not published, and
        # follow the gentler slope: the steeper one gives values that no patient has.
        tail = 10 * min(median - low, high - median)
        people[name] = np.exp(np.interp(z[name], knots, [low - tail, low, median, high, high + tail]))
    people["Duration"] = np.minimum(people["Duration"], people["Age"])
    people["BMI"] = people["Weight"] / (people["Height"] / 100) ** 2
    people["Sex"] = (np.arange(size) < women).astype(float)
    return pd.DataFrame(people)
