"""Repeat a protocol under independent seeds."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.parallel import Parallel, delayed


def repeat(protocol: Callable[..., Any], repeats: int, seed: int, n_jobs: int = -1, **settings: Any) -> pd.DataFrame:
    """Call `protocol(seed, **settings)` once a repeat, and stack the tables, each given as {row: {measure: value}}.

    Seeds are spawned from `seed`, so that neighbouring seeds share no repeat.

    Parameters
    ----------
    protocol : callable
        Takes a seed and the settings, and returns one table.
    repeats, seed : int
        How many calls, and what their seeds are spawned from.
    n_jobs : int
        As in joblib.
    **settings
        Passed to every call.

    Returns
    -------
    DataFrame
        Indexed by `repeat` and `row`, with a column for each measure.
    """
    seeds = np.random.SeedSequence(seed).generate_state(repeats) >> 1
    runs = Parallel(n_jobs)(delayed(protocol)(int(each), **settings) for each in seeds)
    tables = [pd.DataFrame.from_dict(run, orient="index") for run in runs]
    return pd.concat(tables, keys=range(repeats), names=["repeat", "row"])
