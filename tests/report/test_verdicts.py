import numpy as np
import pandas as pd
import pytest

from fracturebook.report import over_repeats, through_rounding, verdict, with_errors
from fracturebook.report.verdicts import numbers_match


@pytest.mark.parametrize(
    ("printed", "low", "high", "basis", "expected"),
    [
        ("0.88", 0.89, 0.95, "own-data", "reproduced"),
        ("0.88", 0.891, 0.95, "own-data", "not reproduced"),
        ("0.880", 0.89, 0.95, "simulated", "inconsistent"),
        ("-1.85", -1.84, -1.2, "arithmetic", "consistent"),
        ("<0.001", 0.0005, 0.2, "simulated", "consistent"),
        ("<0.001", 0.0015, 0.2, "simulated", "inconsistent"),
        (">0.91", 0.95, 0.99, "simulated", "consistent"),
        ("0.88", 0.8, 0.9, "assumed", "not testable"),
        ("0.88", 0.8, 0.9, "other-cohort", "not testable"),
        ("0.88", np.nan, np.nan, "simulated", "not testable"),
        ("", 0.8, 0.9, "own-data", ""),
    ],
)
def test_verdict(printed, low, high, basis, expected):
    assert verdict(printed, low, high, basis) == expected


def test_a_code_is_not_widened():
    assert verdict("1", 0, 0, "own-data", rounded=False) == "not reproduced"


def test_numbers_match():
    words = [["consistent"], ["consistent", "inconsistent"], ["not reproduced", "not testable"], ["", "not testable"]]
    assert [numbers_match(each) for each in words] == ["yes", "partly", "no", "not testable"]


def runs(values):
    return pd.DataFrame({"m": values}, pd.MultiIndex.from_product([range(len(values)), ["r"]], names=["repeat", "row"]))


def test_ranges_by_hand():
    # Mean 3, sd sqrt(2.5), t(4) = 2.776445.
    line = over_repeats(runs([1, 2, 3, 4, 5])).iloc[0]
    assert line["high"] == pytest.approx(3 + 2.776445 * np.sqrt(2.5 / 5))
    assert line["run_high"] == pytest.approx(3 + 2.776445 * np.sqrt(2.5 * 1.2))
    assert np.isnan(over_repeats(runs([1, 2, 3, 4])).iloc[0]["run_high"])
    assert with_errors({"r": {"m": (3, 1)}}).iloc[0]["run_low"] == pytest.approx(3 - 1.96 * 2**0.5)


def test_rounding_is_carried_through():
    line = through_rounding("r", "m", lambda a, b, c: (a - b) / c, "1.0", "0.50", 2).iloc[0]
    assert line[["ours", "run_low", "run_high"]].tolist() == pytest.approx([0.25, 0.445 / 2, 0.555 / 2])
