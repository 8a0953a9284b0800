from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from fracturebook.cohort.odds import odds_ratios
from fracturebook.data import Cohort
from fracturebook.numerics.imputation import rubin


def cohort(**columns):
    return Cohort("", pd.DataFrame(columns), np.repeat([0, 1], 50))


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


def test_imputed_odds_ratios_agree_with_mice(r_mice):
    data, expected = r_mice
    found = odds_ratios(Cohort("", data.drop(columns="y"), data["y"].to_numpy()))[0].loc[expected["terms"]]
    errors = np.array(expected["standard_error"])
    assert (found["coef"] / found["step"] - expected["coef"]).abs().div(errors).max() < 0.25
    assert (found["standard_error"] / found["step"]).to_numpy() == pytest.approx(errors, rel=0.1)


def test_rubins_rules_match_mice(r_rubin):
    data, expected = r_rubin
    pooled = rubin(data[["coef"]].to_numpy(), data[["error"]].to_numpy(), expected["complete_freedom"])
    assert np.ravel(pooled) == pytest.approx([expected["coef"], expected["error"], expected["freedom"]])


def test_the_unit_changes_the_step_and_not_the_odds_ratio():
    grams = np.random.default_rng(0).normal(0.8, 0.15, 100) + np.repeat([0, 0.1], 50)
    ratios = pd.concat([odds_ratios(cohort(dose=grams * factor))[0] for factor in (1, 1000)])
    assert ratios["step"].tolist() == [0.1, 100]
    assert ratios["odds_ratio"].iloc[0] == pytest.approx(ratios["odds_ratio"].iloc[1])
