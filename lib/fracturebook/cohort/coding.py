"""Numbers that may not be measurements: codes for a missing value, and codes for categories."""

import re

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from fracturebook.cohort.contents import as_text, is_numeric
from fracturebook.metrics import auc

USUAL_CODE = re.compile(r"-?(9+[6-9]|9+\.9+|8{2,}|7{2,}|6{3,}|[7-9])|-[1-6]")
MOST_CODES = 4  # at each end of a column
MOST_CODED_LEVELS = 20


def suspected_codes(values: pd.Series) -> tuple[str, ...]:
    """The values that stand apart at either end of a column, as codes for "unknown" do."""
    if not is_numeric(values):
        return ()
    counts = values.value_counts().sort_index()
    # Try the most codes first: 888 stands apart from the real values only once 999 is set aside too.
    for found in range(min(2 * MOST_CODES, len(counts) - 2), 0, -1):
        for below in range(max(found - MOST_CODES, 0), min(found, MOST_CODES) + 1):
            top = len(counts) - (found - below)
            low = counts.iloc[:below]
            rest = counts.iloc[below:top]
            high = counts.iloc[top:]
            if _stands_apart(low, rest) and _stands_apart(high, rest):
                return tuple(as_text(code) for code in [*low.index, *high.index])
    return ()


def _stands_apart(end: pd.Series, rest: pd.Series) -> bool:
    """Both are counts of each value. The more a value looks like a code, the less far away it must be."""
    lowest = rest.index[0]
    highest = rest.index[-1]
    span = highest - lowest
    measured = len(rest) >= 15
    for value, count in end.items():
        gap = max(lowest - value, value - highest)
        if USUAL_CODE.fullmatch(as_text(value)) or (value == 0 and measured):
            wrong_sign = value < 0 <= lowest and (gap > 1 or len(rest) == 2)
            repeated_and_far = count >= 3 and gap > 1 and (gap > span / 2 or abs(value) >= 997)
            apart = wrong_sign or repeated_and_far or gap > 2 * span
        else:
            apart = measured and count >= 3 and gap > 2 * span
        if not apart:
            return False
    return True


def matters_as_category(values: pd.Series, y: np.ndarray) -> bool:
    """Whether a few whole numbers predict clearly better as categories than along a straight line."""
    known = values.notna().to_numpy()
    if not is_numeric(values) or not 3 <= values.nunique() <= MOST_CODED_LEVELS or (values[known] % 1).any():
        return False
    numbers, outcome = values.to_numpy(dtype=float)[known], y[known]
    if outcome.min() == outcome.max():
        return False
    rates = pd.Series(outcome).groupby(numbers).transform("mean").to_numpy()
    # Pearson's chi-square, less the part that Cochran and Armitage's test for trend explains.
    departure = len(outcome) * (rates.var() / outcome.var() - np.corrcoef(numbers, outcome)[0, 1] ** 2)
    gain = auc(outcome, rates) - (0.5 + abs(auc(outcome, numbers) - 0.5))
    return bool(chdtrc(values.nunique() - 2, departure) < 0.002 and gain >= 0.02)
