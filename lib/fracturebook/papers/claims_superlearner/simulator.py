"""A cohort drawn from Engels et al. (2020): the shares in Table 1 and the coefficients in Table 3."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from fracturebook.data.assumptions import Assumption, settle
from fracturebook.data.cohort import Cohort
from fracturebook.errors import InputError
from fracturebook.papers.claims_superlearner import paper

YOUNGEST = 65
FEWEST_PEOPLE = 500  # about 13 fractures, which just fill a validation set and ten folds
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
Assumed = Mapping[str, float | None]


def simulate(seed: int, fixed: Assumed | None = None, size: int = 0, nonlinear: float = 0.0) -> Cohort:
    """Draw a cohort like the paper's.

    Parameters
    ----------
    seed : int
    fixed : dict, optional
        Values for any of `ASSUMPTIONS`. The others are drawn.
    size : int
        The most people to draw. With 0, as many as the paper had.
    nonlinear : float
        The log odds ratio of each of two effects that no candidate regression can express.

    Returns
    -------
    Cohort
    """
    if 0 < size < FEWEST_PEOPLE:
        raise InputError(f"{size} people have too few hip fractures to split. Set people to {FEWEST_PEOPLE} or more.")
    generator = np.random.default_rng(seed)
    assumed = settle(ASSUMPTIONS, fixed, generator)
    table = paper.table(1)
    everyone = int(table.loc["People", "Number"])
    size = min(size or everyone, everyone)
    count = (table["Number"].dropna() * size / everyone).round().astype(int)

    people = {"Age": _ages(table.loc["Age", "Mean"], table.loc["Age", "SD"], assumed["oldest_age"], size, generator)}
    people["Female"] = _highest(generator.random(size), count["Female"])
    people |= _prior_fractures(count, generator.permutation(size))
    frailty = np.sqrt(assumed["drug_correlation"]) * generator.standard_normal(size)
    for drug in count["Antiparkinson agents":"Tamsulosin"].index:
        tendency = frailty + np.sqrt(1 - assumed["drug_correlation"]) * generator.standard_normal(size)
        excluded = people["Female"] != ONE_SEX[drug] if drug in ONE_SEX else False
        people[drug] = _highest(np.where(excluded, -np.inf, tendency), count[drug])

    X = pd.DataFrame(people, dtype=float)
    coef = paper.table(3)["Coefficient"].drop("Intercept")
    odd_one_out = (X["Proton pump inhibitors"] + X["Antidepressants"] + X["Antidiabetic agents"]) == 1
    log_odds = X[coef.index] @ coef + nonlinear * (odd_one_out.astype(float) + X["Age"].between(70, 74))
    # Taking the highest is the logistic model, with its intercept solved for exactly this many fractures.
    y = _highest(log_odds.to_numpy() + generator.logistic(size=size), count["Hip fracture"]).astype(int)
    if nonlinear:
        return Cohort("The same, with non-linear effects", X, y, "assumed")
    return Cohort("Drawn from the paper's Tables 1 and 3", X, y, "simulated", whole=size == everyone)


def is_simulated(cohort: Cohort) -> bool:
    """Whether the cohort follows the paper's tables, so that more like it can be drawn."""
    return cohort.basis == "simulated"


def _highest(tendency: np.ndarray, number: int) -> np.ndarray:
    """1 for the `number` people with the highest tendency, and 0 for the rest."""
    chosen = np.zeros(len(tendency))
    chosen[np.argpartition(-tendency, number)[:number]] = 1
    return chosen


def _ages(mean: float, deviation: float, oldest: float, size: int, generator: np.random.Generator) -> np.ndarray:
    span = oldest - YOUNGEST
    centre = (mean - YOUNGEST) / span
    concentration = centre * (1 - centre) / (deviation / span) ** 2 - 1
    return (YOUNGEST + span * generator.beta(centre * concentration, (1 - centre) * concentration, size)).round()


def _prior_fractures(count: pd.Series, place: np.ndarray) -> dict[str, np.ndarray]:
    """Hip lies within major, and major and minor overlap just enough to add up to all."""
    fractured, minor, major, hip = count[FRACTURES]
    nested = [place < fractured, (place < fractured) & (place >= fractured - minor), place < major, place < hip]
    return dict(zip(FRACTURES, nested, strict=True))
