import re

import numpy as np
import pandas as pd
import pytest

from fracturebook.cohort.description import odds_ratios, table_one
from fracturebook.data import Cohort


def cohort(**columns):
    return Cohort("", pd.DataFrame(columns), np.repeat([0, 1], 50))


def test_no_small_count_can_be_read_or_worked_out():
    site = ["north"] * 30 + ["south"] * 12 + ["west"] * 8 + ["north"] * 20 + ["south"] * 20 + ["west"] * 9 + ["Skye"]
    table = table_one(cohort(site=site, rare=1 * (np.arange(100) % 40 == 0), age=np.r_[np.nan, np.arange(99.0)]))
    assert list(table.index) == ["People", "site: (rarer values)", "site: north", "site: south", "rare", "age"]
    assert table.loc["site: (rarer values)"].tolist()[:2] == ["8 (16.0)", "10 (20.0)"]
    assert table.loc["rare"].iloc[0] == "withheld"
    assert table.loc["age"].tolist() == ["24.0 [12.0,36.0]", "73.5 [61.2,85.8]", "fewer than five"]
    assert not re.search(r"\b[0-4] \(", table.to_string())


def test_an_odds_ratio_by_hand():
    smoker = ["no"] * 40 + ["yes"] * 10 + ["no"] * 20 + ["yes"] * 30
    table, notes = odds_ratios(cohort(smoker=smoker, twin=smoker))
    assert table["odds_ratio"].to_dict() == {"smoker[yes]": pytest.approx(30 * 40 / (20 * 10))}
    assert "twin[yes] repeats" in notes[0]
