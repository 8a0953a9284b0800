import re

import numpy as np
import pandas as pd

from fracturebook.cohort.description import table_one
from fracturebook.data import Cohort


def cohort(**columns):
    return Cohort("", pd.DataFrame(columns), np.repeat([0, 1], 50))


SITE = ["north"] * 30 + ["south"] * 12 + ["west"] * 8 + ["north"] * 20 + ["south"] * 20 + ["west"] * 9 + ["Skye"]


def test_no_small_count_can_be_read_or_worked_out():
    table = table_one(cohort(site=SITE, rare=1 * (np.arange(100) % 40 == 0), age=np.r_[np.nan, np.arange(99.0)]))
    assert list(table.index) == ["People", "site: north", "site: south", "site: (rarer values)", "rare", "age"]
    assert table.loc["site: (rarer values)"].tolist()[:3] == ["18 (18.0)", "8 (16.0)", "10 (20.0)"]
    assert table.loc["rare"].iloc[0] == "withheld"
    assert table.loc["age"].tolist()[1:] == ["24 [12, 36]", "73.5 [61.2, 85.8]", "3.43", "fewer than five", "none"]
    assert not re.search(r"\b[0-4] \(", table.to_string())


def test_a_user_can_see_their_own_small_counts_under_their_own_labels():
    table = table_one(cohort(site=SITE), {"site": "Hospital"}, smallest=0)
    assert table.loc["Hospital: Skye"].tolist()[:3] == ["1 (1.0)", "0 (0.0)", "1 (2.0)"]


def test_counts_that_are_mostly_zero_are_shown_as_levels():
    falls = np.tile([0] * 38 + [1] * 6 + [2] * 4 + [3, 9], 2)
    table = table_one(cohort(falls=falls, dose=falls * 2.5))["Overall"]
    assert table.iloc[1:].to_dict() == {
        "falls: 0": "76 (76.0)",
        "falls: 1": "12 (12.0)",
        "falls: 2 or more": "12 (12.0)",
        "dose: 0": "76 (76.0)",
        "dose: 2.5 or more": "24 (24.0)",
    }


def test_a_standardised_difference_by_hand_and_gaps_in_one_group_only():
    smoker = ["no"] * 40 + ["yes"] * 10 + ["no"] * 16 + ["yes"] * 24 + [None] * 10
    table = table_one(cohort(smoker=smoker))
    assert table.loc["smoker: no", "SMD"] == f"{0.4 / np.sqrt((0.2 * 0.8 + 0.6 * 0.4) / 2):.2f}"
    assert table.loc["smoker: no"].tolist()[-2:] == ["none", "10 (20.0)"]
    assert table.loc["smoker: yes", "With the outcome"] == "24 (60.0)"
