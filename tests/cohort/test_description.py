import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from fracturebook.cohort.description import table_one
from fracturebook.cohort.odds import odds_ratios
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


def test_nearly_collinear_and_separating_terms_get_no_odds_ratio():
    generator = np.random.default_rng(0)
    density = generator.normal(size=100)
    marker = np.r_[np.zeros(80), generator.uniform(1, 2, 20)]
    table, notes = odds_ratios(cohort(density=density, t_score=(density * 8).round(1), marker=marker))
    assert list(table.index) == ["density"]
    assert "t_score repeats" in notes[0] and "marker has no usable" in notes[1]


def test_a_withheld_variable_still_adjusts_the_others():
    rare = np.isin(np.arange(100), [0, 1, *range(50, 70)]) * 1.0
    people = cohort(age=np.random.default_rng(0).normal(size=100) + 2 * rare, rare=rare)
    table, notes = odds_ratios(people)
    assert table["coef"].to_dict() == {
        "age": pytest.approx(sm.Logit(people.y, sm.add_constant(people.X)).fit().params["age"])
    }
    assert "rare is adjusted for" in notes[0]


def test_repeated_rows_do_not_narrow_an_odds_ratios_interval():
    once = cohort(age=np.random.default_rng(0).normal(size=100))
    rows = np.repeat(np.arange(100), 4)
    errors = [odds_ratios(each)[0]["standard_error"]["age"] for each in (once, replace(once.take(rows), groups=rows))]
    assert errors[1] == pytest.approx(errors[0], rel=0.1)
