"""How PCVM's training time grows with the number of patients (Section 2.4)."""

from time import perf_counter

import numpy as np
import pandas as pd
from scipy.stats import linregress
from sklearn.base import BaseEstimator, clone

from fracturebook.models import OriginalPCVMClassifier, PCVMClassifier
from fracturebook.report import Exhibit, Picture, Table, figures, point_values


def growth(largest: int, seed: int) -> list[Exhibit]:
    """Time PCVM on four sizes of cohort, each twice the last, up to `largest` rows."""
    models = {
        "The 2009 algorithm": OriginalPCVMClassifier(),
        "Our default": PCVMClassifier(),
        "Ours, 50 candidates": PCVMClassifier(n_candidates=50),
    }
    seconds = {}
    for size in (largest // 8, largest // 4, largest // 2, largest):
        seconds[size] = {name: _seconds_to_fit(model, size, seed) for name, model in models.items()}
    times = pd.DataFrame.from_dict(seconds, orient="index")
    panel = figures.lines(times, "Training time", "Patients", "Seconds", xscale="log", yscale="log")
    caption = "On 37 normal columns."
    slopes = {name: {"Slope, from seconds": log_slope(times[name].iloc[1:])} for name in times}
    implied = "Over the three largest sizes. The paper's formula implies 1."
    return [
        Picture("PCVM's time", [panel], caption, "assumed"),
        Table("Growth of time", point_values(slopes), implied, "assumed"),
    ]


def log_slope(seconds: pd.Series) -> float:
    """The power of the size, which is the index, with which the time grows."""
    return float(linregress(np.log(seconds.index), np.log(seconds)).slope)


def _seconds_to_fit(model: BaseEstimator, size: int, seed: int) -> float:
    y = np.arange(size) % 10 == 0
    X = np.random.default_rng(seed).normal(size=(size, 37))
    X[y] += 0.3
    start = perf_counter()
    clone(model).fit(X, y)
    return perf_counter() - start
