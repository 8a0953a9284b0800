"""Our numbers in the one shape that tables take.

Each function returns a frame indexed by row and measure. `ours`, `low` and `high` are the estimate and its 95%
confidence interval. `run_low` and `run_high` are where 95% of single runs would land: the range that a published
number, itself a single run, is held against.
"""

from collections.abc import Callable, Mapping
from itertools import product

import numpy as np
import pandas as pd
from scipy import stats

from fracturebook.report.verdicts import last_digit

FEWEST_REPEATS = 5
Cells = Mapping[str, Mapping[str, float]]


def over_repeats(runs: pd.DataFrame) -> pd.DataFrame:
    """Summarise a frame indexed by repeat and row, with a column per measure."""
    values = runs.rename_axis(columns="measure").stack().dropna().groupby(["row", "measure"], sort=False)
    mean = values.mean()
    count = values.count()
    spread = stats.t.ppf(0.975, count - 1) * values.std()
    margin = spread / np.sqrt(count)
    run_margin = (spread * np.sqrt(1 + 1 / count)).where(count >= FEWEST_REPEATS)
    limits = {"low": mean - margin, "high": mean + margin, "run_low": mean - run_margin, "run_high": mean + run_margin}
    return pd.DataFrame({"ours": mean, **limits})


def shares(runs: pd.DataFrame) -> pd.DataFrame:
    """How often each yes/no measure held over the repeats, with the exact binomial interval."""
    values = runs.rename_axis(columns="measure").stack().dropna().astype(int).groupby(["row", "measure"], sort=False)
    lines = {key: (held.mean(), *stats.binomtest(held.sum(), len(held)).proportion_ci()) for key, held in values}
    return pd.DataFrame(lines, index=["ours", "low", "high"]).T.rename_axis(["row", "measure"])


def with_errors(cells: Mapping[str, Mapping[str, tuple[float, float]]]) -> pd.DataFrame:
    """One run's numbers, as {row: {measure: (estimate, standard error)}}. Two runs differ by sqrt(2) such errors."""
    lines = {(row, measure): pair for row, found in cells.items() for measure, pair in found.items()}
    ours, error = (pd.Series({key: pair[n] for key, pair in lines.items()}) for n in (0, 1))
    margin = 1.96 * error
    run_margin = 1.96 * np.sqrt(2) * error
    limits = {"low": ours - margin, "high": ours + margin, "run_low": ours - run_margin, "run_high": ours + run_margin}
    return pd.DataFrame({"ours": ours, **limits}).rename_axis(["row", "measure"])


def point_values(cells: Cells | pd.DataFrame) -> pd.DataFrame:
    """Numbers with no sampling error, as {row: {measure: value}} or a frame of rows by measures."""
    table = cells if isinstance(cells, pd.DataFrame) else pd.DataFrame.from_dict(dict(cells), orient="index")
    values = table.rename_axis(index="row", columns="measure").stack().dropna().astype(float)
    return pd.DataFrame({"ours": values, "low": np.nan, "high": np.nan, "run_low": values, "run_high": values})


def through_rounding(row: str, measure: str, formula: Callable[..., float], *inputs: str | float) -> pd.DataFrame:
    """Apply a formula to printed numbers. Text is taken as rounded to its last digit, and a number as exact."""
    halves = [last_digit(value) / 2 if isinstance(value, str) else 0 for value in inputs]
    centres = [float(value) for value in inputs]
    corners = product(*({centre - half, centre + half} for centre, half in zip(centres, halves, strict=True)))
    results = [formula(*corner) for corner in corners]
    return point_values({row: {measure: formula(*centres)}}).assign(run_low=min(results), run_high=max(results))
