"""What a simulator has to assume. Each assumption has a stated range, and every cohort draws its own value."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd


class Assumption(NamedTuple):
    low: float
    high: float
    meaning: str


def settle(
    assumptions: Mapping[str, Assumption], fixed: Mapping[str, float | None] | None, generator: np.random.Generator
) -> dict[str, float]:
    """Draw every value, so that fixing one leaves the rest of the cohort as it was."""
    drawn = {name: generator.uniform(each.low, each.high) for name, each in assumptions.items()}
    return drawn | {name: value for name, value in (fixed or {}).items() if value is not None}


def listed(assumptions: Mapping[str, Assumption], fixed: Mapping[str, float | None]) -> pd.DataFrame:
    """The assumptions in force, for the page."""
    lines = {
        name: {
            "Value": f"{each.low:g} to {each.high:g}" if fixed.get(name) is None else f"{fixed[name]:g}",
            "Meaning": each.meaning,
        }
        for name, each in assumptions.items()
    }
    return pd.DataFrame.from_dict(lines, orient="index").rename_axis("Parameter")
