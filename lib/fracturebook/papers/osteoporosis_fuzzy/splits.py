"""The paper's Tables 5 and 6: its one random split, repeated."""

from collections.abc import Mapping
from time import perf_counter

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.model_selection import GroupShuffleSplit

from fracturebook.data import Cohort
from fracturebook.evaluation import repeat
from fracturebook.papers.osteoporosis_fuzzy.paper import TEST_SHARE
from fracturebook.report import Table, over_repeats, scales

SCALES: dict[str | tuple[str, str], scales.Scale] = {
    "Normal accuracy": scales.SHARE,
    "Normal seconds": scales.POSITIVE,
    "Fuzzy accuracy": scales.SHARE,
    "Fuzzy seconds": scales.POSITIVE,
}


def one_split(
    seed: int, models: Mapping[str, BaseEstimator], normal: Cohort, fuzzy: Cohort, groups: np.ndarray | None
) -> dict[str, dict[str, float]]:
    """Each model's accuracy and time on both forms of the same rows. `groups` stay on one side of the split."""
    units = np.arange(len(normal.y)) if groups is None else groups
    train, test = next(GroupShuffleSplit(test_size=TEST_SHARE, random_state=seed).split(units, groups=units))
    table: dict[str, dict[str, float]] = {name: {} for name in models}
    for form, cohort in {"Normal": normal, "Fuzzy": fuzzy}.items():
        X = np.asarray(cohort.X)  # so that the time is the model's, and not that of pandas
        for name, model in models.items():
            fresh = _seeded(model, seed)
            start = perf_counter()
            fresh.fit(X[train], cohort.y[train])
            table[name][f"{form} accuracy"] = fresh.score(X[test], cohort.y[test])
            table[name][f"{form} seconds"] = perf_counter() - start
    return table


def _seeded(model: BaseEstimator, seed: int) -> BaseEstimator:
    seeds = {name: seed for name in model.get_params() if name.endswith("random_state")}
    return clone(model).set_params(**seeds)


def repeated(
    name: str,
    models: Mapping[str, BaseEstimator],
    normal: Cohort,
    fuzzy: Cohort,
    repeats: int,
    seed: int,
    groups: np.ndarray | None = None,
) -> Table:
    """The paper's table `name`, over many splits. Each split seeds the models anew."""
    runs = repeat(one_split, repeats, seed, models=models, normal=normal, fuzzy=fuzzy, groups=groups)
    caption = f"The mean of {repeats} random splits, with the range in which 95% of single splits would land."
    return Table(name, over_repeats(runs), caption, normal, scales=SCALES)


def time_saved(
    models: Mapping[str, BaseEstimator], normal: Cohort, fuzzy: Cohort, repeats: int, seed: int
) -> pd.Series:
    """The share of all the models' time that the fuzzy form saves: `ours`, from `low` to `high`."""
    runs = repeat(one_split, repeats, seed, models=models, normal=normal, fuzzy=fuzzy, groups=normal.groups)
    totals = runs.groupby("repeat").sum()
    saved = pd.DataFrame({"row": "All", "Saved": 1 - totals["Fuzzy seconds"] / totals["Normal seconds"]})
    return over_repeats(saved.set_index("row", append=True)).iloc[0]
