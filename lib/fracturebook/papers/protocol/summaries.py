"""The simulation's trials as tables of estimates, each with the simulation's own 95% interval."""

import numpy as np
import pandas as pd

from fracturebook.papers.protocol.methods import CORRECTED, GAIN
from fracturebook.report import shares


def coverage(trials: pd.DataFrame, quantity: str = GAIN) -> pd.DataFrame:
    """How often each method's interval held the truth."""
    return shares(_by_method(trials, quantity, "covered"))


def false_wins(trials: pd.DataFrame) -> pd.DataFrame:
    """How often each method called the rival better, in the worlds where it is not."""
    return shares(_by_method(trials[trials["truth"] <= 0], GAIN, "win"))


def power(trials: pd.DataFrame) -> pd.DataFrame:
    """How often each method called the rival better, in the worlds where it is."""
    return shares(_by_method(trials[trials["truth"] > 0], GAIN, "win"))


def widths(trials: pd.DataFrame, quantity: str = GAIN) -> pd.DataFrame:
    """Each method's mean width over Nadeau-Bengio's, with the delta method's interval for a ratio."""
    lines = {}
    for world, table in _by_method(trials, quantity, "width").groupby("row", sort=False):
        for method, width in table.drop(columns=CORRECTED).dropna(axis=1, how="all").items():
            ratio = width.mean() / table[CORRECTED].mean()
            margin = 1.96 * np.std(width - ratio * table[CORRECTED], ddof=1) / np.sqrt(width.count())
            margin /= table[CORRECTED].mean()
            lines[world, method] = [ratio, ratio - margin, ratio + margin]
    return pd.DataFrame(lines, index=["ours", "low", "high"]).T.rename_axis(["row", "measure"])


def of_method(estimates: pd.DataFrame, method: str) -> pd.Series:
    """One method's estimate in each world."""
    return estimates["ours"].xs(method, level="measure")


def _by_method(trials: pd.DataFrame, quantity: str, column: str) -> pd.DataFrame:
    chosen = trials[trials["quantity"] == quantity].rename(columns={"world": "row"})
    values = chosen.set_index(["row", "cohort"])
    return pd.DataFrame(
        {method: part[column].astype(float) for method, part in values.groupby("method", sort=False)}
    ).loc[values.index.unique()]
