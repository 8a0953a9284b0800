"""The highest accuracy that any function of some factors can reach on a file."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fracturebook.data import Cohort
from fracturebook.report import Table, point_values

ANY_FUNCTION = "Any function of the factors"
SHUFFLES = 20


def ceiling(X: pd.DataFrame, y: np.ndarray) -> float:
    """The accuracy of giving each group of identical rows its commoner outcome. A gap counts as an answer."""
    counts = pd.crosstab(X.groupby(list(X), dropna=False).ngroup().to_numpy(), y)
    return float(counts.max(axis=1).sum() / len(y))


def beside_chance(cohort: Cohort, names: Sequence[str], seed: int) -> Table:
    factors = cohort.X[list(names)]
    generator = np.random.default_rng(seed)
    shuffled = [ceiling(factors, generator.permutation(cohort.y)) for _ in range(SHUFFLES)]
    cells = {
        ANY_FUNCTION: {"Accuracy": ceiling(factors, cohort.y)},
        "The same, diagnoses shuffled": {"Accuracy": float(np.mean(shuffled))},
    }
    caption = (
        "The highest accuracy possible on the whole file. Chance alone lifts it above a half, as the shuffle shows."
    )
    return Table("The ceiling", point_values(cells), caption, cohort)


def on_diabetes(symptoms: Cohort) -> Table:
    cells = {"Any function of the symptoms": {"Accuracy": ceiling(symptoms.X, symptoms.y)}}
    caption = (
        "The highest accuracy possible on the whole file with these six symptoms. One small test set can pass it by "
        "luck."
    )
    return Table("The ceiling on diabetes", point_values(cells), caption, symptoms)
