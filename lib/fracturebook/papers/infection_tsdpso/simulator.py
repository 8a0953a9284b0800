"""A cohort like that of the fracture-related infection study. Only its size and its age groups are published."""

import numpy as np
import pandas as pd
from scipy.special import ndtri

from fracturebook.data.cohort import Cohort
from fracturebook.data.published import published_table

AGES = {"Children": (8, 17), "Young": (18, 34), "Middle-aged": (35, 65), "Elderly": (66, 95)}
# How many features each family has besides age, and whether they are measurements or yes/no findings. Assumed.
FAMILIES = {
    "Demographic": (4, False),
    "Clinical": (25, False),
    "Laboratory": (30, True),
    "Imaging": (20, False),
    "Microbiology": (17, False),
}


def simulate(seed: int, separation: float, traits: int = 10, spread: float = 1.3) -> Cohort:
    """9,522 patients whose 96 other features are noisy signs of a few hidden `traits`.

    Infection moves the traits by `separation` standard deviations, and widens them by `spread`, which bends the
    boundary so that a kernel has something to find.
    """
    generator, counts = np.random.default_rng(seed), published_table("infection_tsdpso", "Text")
    sizes = counts.loc[list(AGES), ["Controls", "Cases"]].astype(int).to_numpy()
    y = np.repeat(np.resize([0, 1], sizes.size), sizes.ravel())
    youngest, oldest = np.repeat(list(AGES.values()), sizes.sum(axis=1), axis=0).T
    people: dict[str, np.ndarray] = {"Age": np.asarray(generator.integers(youngest, oldest, endpoint=True))}

    hidden = generator.normal(separation / np.sqrt(traits) * (y - 0.5), np.where(y, spread, 1), (traits, len(y)))
    for family, (count, measured) in FAMILIES.items():
        for number in range(1, count + 1):
            loading = generator.uniform(0.5, 0.9)
            sign = loading * hidden[len(people) % traits] + np.sqrt(1 - loading**2) * generator.normal(size=len(y))
            found = sign > ndtri(generator.uniform(0.5, 0.9))
            people[f"{family} {number}"] = np.exp(sign / 4) if measured else found
    order = generator.permutation(len(y))
    X = pd.DataFrame(people, dtype=float).iloc[order].reset_index(drop=True)
    return Cohort("Simulated patients", X, y[order], "assumed", sampled_on_outcome=True)


def age_groups(age: pd.Series) -> pd.Series:
    """The paper's three groups. It joins its children to its young adults."""
    return pd.cut(
        age, [-np.inf, AGES["Young"][1], AGES["Middle-aged"][1], np.inf], labels=["Under 35", "35 to 65", "Over 65"]
    )
