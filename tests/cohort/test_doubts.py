import shlex

import numpy as np
import pandas as pd
import pytest

from fracturebook.cohort import UnclearColumns, load_cohort, load_second
from fracturebook.cohort.columns import as_table
from fracturebook.errors import InputError
from fracturebook.output.spreadsheets import for_excel

BASELINE = ["age", "sex", "bmi", "t_score"]


def draws(seed=0):
    return np.random.default_rng(seed)


def stop(read, table, **options):
    with pytest.raises(UnclearColumns) as caught:
        read(table, **options)
    return caught.value


def doubted(stopped):
    return {name for doubt in stopped.doubts for name in doubt.columns}


def pasted(stopped):
    words, options = shlex.split(str(stopped).splitlines()[-1]), {}
    for flag, value in zip(words[::2], words[1::2], strict=True):
        options.setdefault(flag.removeprefix("--"), []).append(value)
    return options


def followed(people, time, death):
    died = draws().random(600) < 0.25
    years = np.where(people["fracture"] | died, draws(1).uniform(0, 8, 600), draws(2).uniform(7, 10, 600))
    return people.assign(**{time: years.round(2), death: died * 1})


@pytest.mark.parametrize(
    ("time", "death"),
    [
        ("followup_years", "death"),
        ("duration", "Died"),
        ("FU months", "status"),
        ("time_to_fx", "deceased"),
        ("Beobachtung", "verstorben"),
        ("v7", "v8"),
    ],
)
def test_follow_up_and_death_stop_the_run_under_any_name(read, people, time, death):
    table = followed(people, time, death)
    stopped = stop(read, table)
    assert doubted(stopped) == {time, death}
    assert list(read(table, **pasted(stopped)).X) == BASELINE
    assert list(read(table, keep=[time, death]).X) == [*BASELINE, time, death]


@pytest.mark.parametrize("name", ["years with diabetes", "diabetes_duration", "duration", "years since menopause"])
def test_a_baseline_duration_is_a_predictor(read, people, name):
    years = draws().gamma(2, 4 + 2 * people["fracture"]).round()
    assert name in read(people.assign(**{name: years, "mother died young": draws(1).integers(0, 2, 600)})).X


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        (draws().integers(0, 2, 600), [-9]),
        (draws().integers(0, 2, 600), [9]),
        (draws().integers(0, 2, 600), [-1]),
        (draws().integers(1, 6, 600), [9]),
        (draws().integers(1, 3, 600), [7, 9]),
        (draws().normal(-1.5, 1, 600).round(2), [999]),
        (draws().normal(-1.5, 1, 600).round(2), [-9]),
        (draws().normal(27, 4, 600).round(1), [99]),
        (draws().normal(27, 4, 600).round(1), [-99, 888, 999]),
        (draws().normal(165, 9, 600).round(), [0]),
        (draws().lognormal(3, 1, 600).round(1), [-9]),
        (draws().normal(27, 4, 600).round(1), [555]),
    ],
)
def test_codes_for_missing_stop_the_run_and_then_are_gaps(read, people, values, codes):
    values = values.astype(float)
    values[: 12 * len(codes)] = np.repeat(codes, 12)
    table = people.assign(extra=values)
    stopped = stop(read, table)
    assert doubted(stopped) == {"extra"}
    X = read(table, **pasted(stopped)).X
    assert X.isna().sum().to_dict() == dict.fromkeys(BASELINE, 0) | {"extra": 12 * len(codes)}
    assert read(table, missing=["extra=none"]).X["extra"].tolist() == values.tolist()


def test_a_lone_code_stops_the_run_but_an_age_of_99_does_not(read, people):
    people.loc[:3, "age"] = 99
    assert read(people).X["age"].max() == 99
    people.loc[7, "t_score"] = 99
    X = read(people, **pasted(stop(read, people))).X
    assert X["age"].max() == 99
    assert X["t_score"].isna().sum() == 1


@pytest.mark.parametrize("seed", range(20))
def test_ordinary_measurements_raise_no_doubt(read, people, seed):
    generator = draws(seed + 10)
    columns = {
        "falls": generator.negative_binomial(1, 0.5, 600),
        "crp": generator.lognormal(2, 1.2, 600).round(1),
        "change": generator.normal(0, 2, 600).round(),
        "pack years": (generator.random(600) < 0.4) * generator.integers(1, 60, 600),
        "MMSE": 30 - generator.poisson(3 + 2 * people["fracture"]),
        "PT": generator.normal(95, 12, 600).round(),
        "platelets": generator.integers(150_000, 400_000, 600),
        "stage": generator.binomial(4, 0.4 + 0.15 * people["fracture"]),
        "dose": generator.choice([0, 400, 800], 600),
    }
    cohort = read(people.assign(**columns))
    assert list(cohort.X) == [*BASELINE, *columns]
    assert len(set(cohort.groups)) == 600


def test_an_outcome_with_a_code_is_one_of_the_doubts(read, people):
    people.loc[:9, "fracture"] = 9
    assert len(read(people, **pasted(stop(read, people))).y) == 590


def test_a_coded_category_is_a_doubt_only_where_it_matters(read, people):
    middle = draws().random(600) < 0.2 + 0.4 * people["fracture"]
    table = people.assign(site=np.where(middle, 2, draws(1).choice([1, 3], 600)), idle=draws(2).integers(1, 4, 600))
    stopped = stop(read, table)
    assert doubted(stopped) == {"site"}
    assert set(read(table, **pasted(stopped)).X["site"]) == {"1", "2", "3"}
    assert set(read(table, number=["site"]).X["site"]) == {1, 2, 3}


def test_text_that_is_a_real_predictor_stays(read, people):
    generator = draws()
    upper, lower = generator.integers(100, 180, 600), generator.integers(60, 100, 600)
    columns = {
        "age group": generator.choice(["50 to 59", "60 to 69"], 600),
        "dosing": generator.choice(["0-0-1", "1-0-1", "10-10-20"], 600),
        "mobility": generator.choice(["I can walk about without any trouble at all, on most days " * 2, "No"], 600),
        "weight": [f"{kilos} kg" for kilos in lower],
        "bp": [f"{a}/{b}" for a, b in zip(upper, lower, strict=True)],
    }
    X = read(people.assign(**columns)).X
    assert list(X) == [*BASELINE, *list(columns)[:-1], "bp (upper)", "bp (lower)"]
    assert X["bp (upper)"].tolist() == upper.tolist()
    assert X["weight"].tolist() == lower.tolist()


@pytest.mark.parametrize("name", ["No.", "PT", "anything"])
@pytest.mark.parametrize("spelt", ["{}", "K{}"])
def test_repeated_patients_are_found_when_outcomes_change(read, people, name, spelt):
    visits = people.assign(**{name: [spelt.format(n) for n in draws().permutation(5000)[:600]]})
    visits = visits.loc[np.repeat(np.arange(300), 3)].sample(frac=1, random_state=0)
    visits["bmi"] += draws(1).normal(0, 0.5, 900).round(1)
    visits["fracture"] ^= draws(2).random(900) < 0.2
    for options in ({}, {"drop": [name]}, {"predictors": BASELINE}):
        cohort = read(visits, **options)
        assert list(cohort.X) == BASELINE
        assert len(set(cohort.groups)) == 300
    without = read(visits.drop(columns=name))
    assert (pd.Series(without.groups).groupby(visits[name].to_numpy()).nunique() == 1).all()


def test_a_matched_study_may_have_a_column_named_pt(read, people):
    table = people.assign(fracture=np.arange(600) % 2, pair=np.arange(600) // 2, PT=draws().normal(12, 1, 600).round(1))
    for options in ({}, {"drop": ["PT"]}):
        assert len(set(read(table, strata="pair", **options).groups)) == 300


def test_a_blank_group_is_refused(read, people):
    with pytest.raises(InputError, match="'patient' is blank in 300, the first being row 2"):
        read(people.assign(patient=[None if n % 2 else f"P{n}" for n in range(600)]), group="patient")


def test_keep_is_never_refused(read, people):
    columns = {
        "id": np.arange(600),
        "seen": pd.date_range("2020-01-01", periods=600).astype(str),
        "remark": [f"seen on ward {n}" for n in range(600)],
        "same": 1,
    }
    assert list(read(people.assign(**columns)).X) == BASELINE
    assert list(read(people.assign(**columns), keep=list(columns)).X) == [*BASELINE, *columns]


def test_a_word_among_numbers_is_settled_by_naming_it(read, people):
    table = people.assign(bmi=people["bmi"].astype(object).mask(people.index < 9, "haemolysed"))
    assert doubted(stop(read, table)) == {"bmi"}
    assert read(table, missing=["Haemolysed"]).X["bmi"][9:].tolist() == people["bmi"][9:].tolist()


def test_predictors_may_have_commas_in_their_names(read, people):
    table = people.rename(columns={"age": "Age, years"})
    assert list(read(table, predictors="age, years,BMI").X) == ["Age, years", "bmi"]


@pytest.mark.parametrize("separator", [",", ";"])
def test_the_table_of_a_stop_settles_it_and_the_users_edits_win(read, people, tmp_path, separator):
    table = followed(people, "=time", "death").rename(columns={"bmi": "Na", "sex": "Größe"})
    table.loc[:9, "t_score"] = [-99] * 5 + [999] * 5
    path = tmp_path / "columns.csv"
    path.write_text(for_excel(as_table(stop(read, table).columns)), encoding="utf-8")
    X = read(table, "", columns=path).X
    assert list(X) == ["age", "Größe", "Na", "t_score"]
    assert X["t_score"].isna().sum() == 10

    edited = pd.read_csv(path, na_filter=False, index_col="column")
    edited.loc["death", "role"], edited.loc["age", "type"] = "Predictor", "category"
    edited.loc["t_score", "missing_codes"] = ""
    edited.to_csv(path, sep=separator)
    X = read(table, columns=path, drop=["Na"]).X
    assert list(X) == ["age", "Größe", "t_score", "death"]
    assert X["age"].dtype == "str"
    assert X["t_score"].max() == 999


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("column,role\nagee,predictor\n", "Did you mean 'age'"),
        ("column,role\nage,predicter\n", "Did you mean 'predictor'"),
        ("column,rol\nage,predictor\n", "Did you mean 'role'"),
        ("column,role\nage,predictor\nAGE,ignored\n", "listed twice"),
        ("column,type\nsex,number\n", "'sex'.*number"),
        ("column,role\nage,strata\nsex,strata\n", "Give it to one"),
    ],
)
def test_a_faulty_table_is_named(read, people, tmp_path, text, message):
    (tmp_path / "columns.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read(people, columns=tmp_path / "columns.csv")


@pytest.fixture
def validate(people, tmp_path):
    def second(table, first=people, **options):
        first[:300].to_csv(tmp_path / "first.csv", index=False)
        table[300:].to_csv(tmp_path / "second.csv", index=False)
        return load_second(tmp_path / "second.csv", load_cohort(tmp_path / "first.csv", "fracture"), **options)

    return second


@pytest.mark.parametrize(("name", "factor"), [("bmi", 100), ("bmi", 2.2), ("age", 12), ("t_score", 0.01)])
def test_other_units_in_a_second_cohort_stop_the_run(validate, people, name, factor):
    table = people.assign(**{name: people[name] * factor})
    with pytest.raises(UnclearColumns, match=f"{name}: .*units"):
        validate(table)
    assert name in validate(table, keep=[name]).X


def test_an_older_second_cohort_is_accepted_and_its_own_codes_are_not(validate, people):
    assert len(validate(people.assign(age=people["age"] + 12)).y) == 300
    table = people.assign(bmi=people["bmi"].mask(people.index % 50 == 0, -9))
    with pytest.raises(UnclearColumns, match="--missing bmi=-9"):
        validate(table)
    assert validate(table, missing=["bmi=-9"]).X["bmi"].isna().sum() == 6


def test_repeated_patients_in_a_second_cohort_are_grouped(validate, people):
    assert len(set(validate(people.assign(patient=np.arange(600) // 3)).groups)) == 100


def test_an_identifier_made_a_predictor_in_the_table_stays_a_number(read, people, tmp_path):
    table = people.assign(id=np.arange(600))
    edited = as_table(read(table).columns).replace("identifier", "predictor")
    edited.to_csv(tmp_path / "columns.csv", index=False)
    assert read(table, columns=tmp_path / "columns.csv").X["id"].tolist() == list(range(600))
