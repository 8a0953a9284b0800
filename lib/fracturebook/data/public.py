"""Public cohorts that come as one file."""

import pandas as pd

from fracturebook.data.cohort import Cohort
from fracturebook.paths import HOME


def bundled(name: str) -> pd.DataFrame:
    """A small data set that ships with the book."""
    return pd.read_csv(HOME / "data/public" / f"{name}.csv")


def pima() -> Cohort:
    table = bundled("pima").drop(columns="split")
    y = (table.pop("type") == "Yes").to_numpy(dtype=int)
    return Cohort("Pima women, diabetes", table, y)
