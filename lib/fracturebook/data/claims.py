"""A cohort drawn from Engels et al. (2020): the shares in Table 1 and the coefficients in Table 3."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from fracturebook.data.assumptions import Assumption, settle
from fracturebook.data.cohort import Cohort
from fracturebook.data.published import published_table

YOUNGEST = 65
FRACTURES = ["Prior fracture", "Prior minor fracture", "Prior major fracture", "Prior hip fracture"]
ONE_SEX = {
    "Aromatase inhibitors": 1,
    "Raloxifene": 1,
    "Gestagens and oestrogens": 1,
    "GnRH analogues": 0,
    "Tamsulosin": 0,
}
ASSUMPTIONS = {
    "oldest_age": Assumption(100, 110, "age is a beta distribution from 65 to this, with Table 1's mean and SD"),
    "drug_correlation": Assumption(0.0, 0.2, "between the tendencies to take any two drugs"),
}


def simulate(
    seed: int, fixed: Mapping[str, float | None] | None = None, size: int = 0, nonlinear: float = 0.0
) -> Cohort:
    """Everyone, or `size` people. `nonlinear` is the log odds ratio of effects that no candidate regression has."""
    generator = np.random.default_rng(seed)
    assumed = settle(ASSUMPTIONS, fixed, generator)
    table = published_table("claims_superlearner", "Table 1")
    everyone = int(table.loc["People", "Number"])
    size = min(size or everyone, everyone)
    count = (table["Number"].dropna() * size / everyone).round().astype(int)

    def highest(tendency: np.ndarray, number: int) -> np.ndarray:
        chosen = np.zeros(size)
        chosen[np.argpartition(-tendency, number)[:number]] = 1
        return chosen

    span = assumed["oldest_age"] - YOUNGEST
    mean, variance = (table.loc["Age", "Mean"] - YOUNGEST) / span, (table.loc["Age", "SD"] / span) ** 2
    shape = np.array([mean, 1 - mean]) * (mean * (1 - mean) / variance - 1)
    people = {"Age": (YOUNGEST + span * generator.beta(shape[0], shape[1], size)).round()}
    people["Female"] = highest(generator.random(size), count["Female"])

    # Hip lies within major, and major and minor overlap just enough to add up to all.
    place, (fractured, minor, major, hip) = generator.permutation(size), count[FRACTURES]
    nested = [place < fractured, (place < fractured) & (place >= fractured - minor), place < major, place < hip]
    people |= dict(zip(FRACTURES, nested, strict=True))

    frailty = np.sqrt(assumed["drug_correlation"]) * generator.standard_normal(size)
    for drug in count["Antiparkinson agents":"Tamsulosin"].index:
        tendency = frailty + np.sqrt(1 - assumed["drug_correlation"]) * generator.standard_normal(size)
        excluded = people["Female"] != ONE_SEX[drug] if drug in ONE_SEX else False
        people[drug] = highest(np.where(excluded, -np.inf, tendency), count[drug])

    X = pd.DataFrame(people, dtype=float)
    coef = published_table("claims_superlearner", "Table 3")["Coefficient"].drop("Intercept")
    odd_one_out = (X["Proton pump inhibitors"] + X["Antidepressants"] + X["Antidiabetic agents"]) == 1
    log_odds = X[coef.index] @ coef + nonlinear * (odd_one_out.astype(float) + X["Age"].between(70, 74))
    # Taking the highest is the logistic model, with its intercept solved for exactly this many fractures.
    y = highest(log_odds.to_numpy() + generator.logistic(size=size), count["Hip fracture"]).astype(int)
    if nonlinear:
        return Cohort("The same, with non-linear effects", X, y, "assumed")
    return Cohort("Drawn from the paper's Tables 1 and 3", X, y, "simulated", whole=size == everyone)
