import numpy as np
import pandas as pd
import pytest

from fracturebook.cohort import UnclearColumns, load_second
from fracturebook.cohort.odds import odds_ratios
from fracturebook.errors import InputError

TIMED = {"time": "years", "horizon": 5, "competing": "died"}


@pytest.fixture
def followed(people):
    generator = np.random.default_rng(2)
    ends = generator.exponential([np.full(600, 10), 8 * np.exp(people["t_score"] / 2 + 1), np.full(600, 20)])
    status = ends.argmin(axis=0)
    died_later = (status == 1) & (generator.random(600) < 0.3)
    return people.assign(years=ends.min(axis=0).round(2), fracture=1 * (status == 1), died=(status == 2) | died_later)


def test_death_competes_only_without_a_fracture_however_it_is_spelt(read, followed):
    expected = np.where(followed["fracture"], 1, 2 * followed["died"])
    for no, yes in [(0, 1), ("No", "YES"), ("Alive", "Dead")]:
        cohort = read(followed.assign(died=np.where(followed["died"], yes, no)), **TIMED | {"time": "Years"})
        assert cohort.follow_up.status.tolist() == expected.tolist()
        assert cohort.y.tolist() == ((expected == 1) & (followed["years"] <= 5)).tolist()
        assert list(cohort.X) == ["age", "sex", "bmi", "t_score"]


def test_the_table_of_columns_can_name_them_and_a_second_file_follows_it(read, followed, tmp_path):
    (tmp_path / "columns.csv").write_text("column,role\nyears,time\ndied,competing\n")
    first = read(followed, columns=tmp_path / "columns.csv", horizon=5)
    assert first.prevalence == read(followed, **TIMED).prevalence > first.y.mean()
    assert load_second(tmp_path / "cohort.csv", first).prevalence == first.prevalence
    followed.drop(columns="died").to_csv(tmp_path / "second.csv", index=False)
    with pytest.raises(InputError, match="died"):
        load_second(tmp_path / "second.csv", first)


def test_a_second_file_in_months_is_refused_until_it_is_vouched_for(read, followed, tmp_path):
    followed.assign(years=followed["years"] * 12).to_csv(tmp_path / "second.csv", index=False)
    first = read(followed, keep=["years"], **TIMED)
    with pytest.raises(InputError, match=r"'years' in second\.csv.*units"):
        load_second(tmp_path / "second.csv", first)
    assert load_second(tmp_path / "second.csv", first, keep=["years"]).prevalence < first.prevalence


def test_the_stops_offer_the_options(read, followed):
    with pytest.raises(UnclearColumns, match=r"--time and give --horizon(.|\n)*--competing"):
        read(followed.rename(columns={"years": "followup"}))
    with pytest.raises(UnclearColumns, match="Suggested: --competing died"):
        read(followed, time="years", horizon=5)


def test_a_time_of_zero_is_kept_and_said(read, followed):
    followed.loc[:5, "years"] = 0
    cohort = read(followed, **TIMED)
    assert len(cohort.y) == 600
    assert any("time of 0" in note for note in cohort.notes)


def test_the_censored_do_not_count_in_the_odds_ratios(read, followed):
    before = read(followed, **TIMED)
    followed.loc[before.follow_up.censored, "t_score"] += 1
    pd.testing.assert_frame_equal(odds_ratios(before)[0], odds_ratios(read(followed, **TIMED))[0], atol=1e-5)


@pytest.mark.parametrize(
    ("change", "options", "cause"),
    [
        ({"years": lambda table: table["years"] - 0.2}, {}, "negative"),
        ({"years": lambda table: table["years"].mask(table.index == 7)}, {}, "no time in 1 of the rows.*row 8"),
        ({"years": pd.date_range("2001-01-01", periods=600)}, {}, "dates, not durations"),
        ({"died": lambda table: table["died"] + 1}, {}, "Code it as 1 and 0"),
        ({"died": lambda table: (1 * table["died"]).mask(table.index < 9)}, {}, "blank"),
        ({"fracture": np.arange(600) % 3}, {"competing": "fracture", "drop": ["died"]}, "make two"),
        ({}, {"horizon": 20}, "Almost no one.*at most"),
        ({}, {"horizon": 0.02}, "too few events"),
        ({}, {"horizon": None}, "--horizon"),
        ({}, {"horizon": -1}, "above 0"),
        ({}, {"time": ""}, "Name it with --time"),
        ({"pair": np.arange(600) // 2}, {"strata": "pair"}, "cannot go with --strata"),
        ({}, {"case_control": True}, "sampled on their outcome"),
    ],
)
def test_bad_input_names_its_cause(read, followed, change, options, cause):
    with pytest.raises(InputError, match=cause):
        read(followed.assign(**change), **TIMED | options)
