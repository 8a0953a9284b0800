"""The highest accuracy that any function of some factors can reach on a file."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.stats import hypergeom

from fracturebook.data import Cohort
from fracturebook.papers.osteoporosis_fuzzy.paper import TEST_SHARE
from fracturebook.report import Table, point_values

ANY_FUNCTION = "Any function of the factors"
SHUFFLES = 20


def ceiling(X: pd.DataFrame, y: np.ndarray) -> float:
    """The accuracy of giving each group of identical rows its commoner outcome. A gap counts as an answer."""
    counts = pd.crosstab(X.groupby(list(X), dropna=False).ngroup().to_numpy(), y)
    return float(counts.max(axis=1).sum() / len(y))


def with_luck(X: pd.DataFrame, y: np.ndarray) -> dict[str, float]:
    """The ceiling, and the range of what the same answers score on 95% of random test sets of the paper's share."""
    accuracy = ceiling(X, y)
    tested = round(TEST_SHARE * len(y))
    low, high = hypergeom.interval(0.95, len(y), round(accuracy * len(y)), tested)
    return {"ours": accuracy, "low": low / tested, "high": high / tested}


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
