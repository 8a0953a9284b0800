"""The subgroups of `--by`."""

from itertools import pairwise

import numpy as np
import pandas as pd

from fracturebook.cohort import contents
from fracturebook.cohort.columns import find_column
from fracturebook.cohort.loading import UserCohort
from fracturebook.cohort.outcome import FEWEST_EVENTS
from fracturebook.errors import InputError

MOST_LEVELS = 10  # of a number; one with more is cut into thirds


def subgroups(cohort: UserCohort, name: str) -> tuple[dict[str, np.ndarray], bool]:
    """The rows of each subgroup that is large enough to judge, and whether that leaves anyone out."""
    name = find_column(cohort.table, name)
    line = next((line for line in cohort.columns if line.name == name), None)
    if line and line.role in ("outcome", "time", "competing"):
        raise InputError(
            f"{name!r} is not known at the start, so it cannot define subgroups. Give --by another column."
        )
    values = contents.without_codes(cohort.table.loc[cohort.X.index, name], line.missing_codes if line else ())
    values = cohort.X.get(name, values)
    if contents.is_numeric(values) and values.nunique() > MOST_LEVELS:
        values = _thirds(values)
    groups = {}
    for level, positions in values.groupby(values).indices.items():
        rows = np.isin(np.arange(len(values)), positions)
        if cohort.sets is not None:  # only a set with a case and a control in the subgroup can be judged
            rows &= pd.Series(cohort.y).where(rows).groupby(cohort.sets).transform("nunique").to_numpy() == 2
        if np.bincount(cohort.y[rows & (cohort.weights > 0)], minlength=2).min() >= FEWEST_EVENTS:
            groups[f"{name}: {contents.as_text(level)}"] = rows
    return groups, sum(map(np.count_nonzero, groups.values())) < len(values)


def _thirds(values: pd.Series) -> pd.Series:
    cuts = np.unique([float(f"{cut:.3g}") for cut in values.quantile([1 / 3, 2 / 3])])
    between = [f"over {low:g}, up to {high:g}" for low, high in pairwise(cuts)]
    return pd.cut(values, [-np.inf, *cuts, np.inf], labels=[f"up to {cuts[0]:g}", *between, f"over {cuts[-1]:g}"])
