"""How well the signs that confirm an infection would score on their own. Every frequency here is our assumption."""

from itertools import product

import numpy as np
import pandas as pd
from scipy.special import ndtri

from fracturebook.metrics import auc
from fracturebook.report import Source, Table

SIGNS = 3  # pus, a sinus, a positive culture
IN_EACH_CLASS = 4761
AMONG_INFECTED = (0.3, 0.5, 0.7, 0.9)
AMONG_OTHERS = (0.0, 0.01, 0.05)
CORRELATIONS = (0.0, 0.3, 0.6)


def signs_shown(frequency: float, correlation: float, generator: np.random.Generator) -> np.ndarray:
    """How many signs each patient of one class shows. A hidden severity makes the signs go together."""
    severity = generator.normal(size=(IN_EACH_CLASS, 1))
    chance = generator.normal(size=(IN_EACH_CLASS, SIGNS))
    hidden = np.sqrt(correlation) * severity + np.sqrt(1 - correlation) * chance
    return (hidden < ndtri(frequency)).sum(axis=1)


def scores(among_infected: float, among_others: float, correlation: float, seed: int) -> dict[str, float]:
    """The accuracy of calling anyone with a sign infected, and the AUC of the number of signs."""
    generator = np.random.default_rng(seed)
    counts = np.concatenate([signs_shown(share, correlation, generator) for share in (among_others, among_infected)])
    y = np.repeat([0, 1], IN_EACH_CLASS)
    return {"Accuracy": float(np.mean((counts > 0) == y)), "AUC": auc(y, counts)}


def alone(seed: int) -> Table:
    """Those scores over the whole range of assumptions."""
    lines = {}
    for share in AMONG_INFECTED:
        worlds = pd.DataFrame(scores(share, *others, seed) for others in product(AMONG_OTHERS, CORRELATIONS))
        for measure, values in worlds.items():
            lines[f"Each sign in {share:.0%} of infections", measure] = (values.median(), values.min(), values.max())
    estimates = pd.DataFrame(lines, index=["ours", "low", "high"]).T.rename_axis(["row", "measure"])
    caption = (
        f"The median, lowest and highest of {len(worlds)} simulated cohorts a row. Each sign appears in "
        f"{min(AMONG_OTHERS):.0%} to {max(AMONG_OTHERS):.0%} of the uninfected, and their hidden causes correlate by "
        f"{min(CORRELATIONS):g} to {max(CORRELATIONS):g}. The paper gives no such frequencies."
    )
    return Table("Three signs and no model", estimates, caption, Source("assumed", "three simulated signs"))
