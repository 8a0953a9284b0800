"""How PCVM's training time grows with the number of patients (Section 2.4)."""

from time import perf_counter

import numpy as np
import pandas as pd
from scipy.stats import linregress

from fracturebook.models import PCVMClassifier
from fracturebook.report import Exhibit, Picture, Table, figures, point_values


def growth(largest: int, seed: int) -> list[Exhibit]:
    """Time PCVM on four sizes of cohort, each twice the last, up to `largest` rows."""
    seconds = {}
    for size in (largest // 8, largest // 4, largest // 2, largest):
        candidates = {"Every row a candidate": size, "Our default": None, "50 candidates": 50}
        seconds[size] = {name: _seconds_to_fit(size, count, seed) for name, count in candidates.items()}
    times = pd.DataFrame.from_dict(seconds, orient="index")
    panel = figures.lines(times, "Training time", "Patients", "Seconds", xscale="log", yscale="log")
    caption = "On 37 normal columns. Our default lets candidates grow with the root of the rows, up to 1,000."
    slopes = {name: {"Slope, from seconds": log_slope(times[name].iloc[1:])} for name in times}
    implied = "Over the three largest sizes. The paper's formula implies 1."
    return [
        Picture("PCVM's time", [panel], caption, "assumed"),
        Table("Growth of time", point_values(slopes), implied, "assumed"),
    ]


def log_slope(seconds: pd.Series) -> float:
    """The power of the size, which is the index, with which the time grows."""
    return float(linregress(np.log(seconds.index), np.log(seconds)).slope)


def _seconds_to_fit(size: int, candidates: int | None, seed: int) -> float:
    y = np.arange(size) % 10 == 0
    X = np.random.default_rng(seed).normal(size=(size, 37))
    X[y] += 0.3
    start = perf_counter()
    PCVMClassifier(n_candidates=candidates).fit(X, y)
    return perf_counter() - start
