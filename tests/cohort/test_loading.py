import numpy as np
import pandas as pd
import pytest

from fracturebook.cohort import load_cohort
from fracturebook.errors import InputError

SIZE = 300
Y = (np.arange(SIZE) < 60).astype(int)  # sorted by outcome, as exports often are
NOISE = np.random.default_rng(0).random(SIZE)


@pytest.fixture
def load(tmp_path):
    def saved(columns=None, outcome="fracture", **options):
        generator = np.random.default_rng(1)
        table = {"bmd": generator.normal(-Y, 1), "smoker": generator.choice(["Yes", "No"], SIZE), "fracture": Y}
        pd.DataFrame(table | (columns or {})).to_csv(tmp_path / "cohort.csv", index=False)
        return load_cohort(tmp_path / "cohort.csv", outcome, **options)

    return saved


@pytest.mark.parametrize(("no", "yes"), [("No", "Yes"), ("control", "Case"), ("FALSE", "TRUE"), ("0.0", "1.0")])
def test_a_plain_event_needs_no_option(load, no, yes):
    assert (load({"fracture": np.where(Y, yes, no)}, "FRACTURE").y == Y).all()


def test_an_unclear_event_must_be_named(load):
    with pytest.raises(InputError, match="which value is the event"):
        load({"fracture": 2 - Y})
    assert (load({"fracture": 2 - Y}, positive="1").y == Y).all()


@pytest.mark.parametrize(
    ("columns", "outcome", "message"),
    [
        ({}, "fractur", "Did you mean 'fracture'"),
        ({"fracture": 0}, "fracture", "one class"),
        ({"fracture": np.arange(SIZE) < 4}, "fracture", "too few events"),
        ({}, "bmd", "Recode it to two"),
    ],
)
def test_a_bad_outcome_is_named(load, columns, outcome, message):
    with pytest.raises(InputError, match=message):
        load(columns, outcome)


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("PatientID", np.argsort(NOISE) * 7, "identifier"),
        ("serial", np.arange(SIZE) * 13, "identifier"),
        ("code", [f"P{n}" for n in np.argsort(NOISE)], "identifier"),
        ("comment", [f"seen on ward {n}" for n in range(SIZE)], "free text"),
        ("site", np.where(Y, np.where(NOISE < 0.5, "hip", "wrist"), "none"), "gives the outcome away"),
        ("cost", np.where(Y, 500 + NOISE * 300, 365), "gives the outcome away"),
        ("surgery", Y * (NOISE < 0.7), "gives the outcome away"),
        ("pain", np.where(Y * (NOISE < 0.7), NOISE, np.nan), "filled in"),
    ],
)
def test_columns_that_mislead_are_left_out_and_named(load, name, values, reason):
    cohort = load({name: values})
    assert list(cohort.X) == ["bmd", "smoker"]
    assert any(line.name == name and reason in f"{line.role} {line.why}" for line in cohort.columns)


def test_strong_predictors_and_kept_columns_stay(load):
    columns = {"marker": Y + 1.5 * NOISE, "income": (NOISE * 90_000).astype(int), "surgery": Y}
    assert list(load(columns, keep=["surgery"]).X) == ["bmd", "smoker", *columns]


def test_repeated_patients_and_copies_are_joined(load):
    cohort = load({"patient_id": np.arange(SIZE) // 2, "bmd": np.r_[NOISE[:-1], NOISE[0]], "smoker": "No"})
    assert len(set(cohort.groups[[0, 1, -2, -1]])) == 1
    assert len(set(cohort.groups)) == SIZE // 2 - 1


def test_people_who_share_a_few_answers_are_not_copies(load):
    assert len(set(load({"bmd": NOISE < 0.5}).groups)) == SIZE


def test_rows_with_no_outcome_are_counted(load):
    cohort = load({"fracture": np.where(np.arange(SIZE) % 20 == 0, np.nan, Y)})
    assert "Rows with no outcome, left out: 15." in cohort.notes
    assert cohort.X.index[0] == 1


@pytest.mark.parametrize("name", ["PATNO", "clinic_patient_id", "anything"])
def test_a_repeated_patient_is_grouped_under_any_name(load, name):
    cohort = load({name: np.repeat(np.random.default_rng(2).permutation(1000)[: SIZE // 3], 3)})
    assert name not in cohort.X
    assert len(set(cohort.groups)) == SIZE // 3


def test_sites_and_diagnoses_are_not_patients(load):
    places = np.arange(SIZE) * 7 % 12
    cohort = load(
        {"hospital_id": places, "icd": [f"M{80 + n % 20}.1" for n in range(SIZE)], "PID episodes": places % 4}
    )
    assert len(set(cohort.groups)) == SIZE
    assert list(cohort.X) == ["bmd", "smoker", "icd", "PID episodes"]


@pytest.mark.parametrize(
    "values",
    [
        np.where(Y * (NOISE < 0.8), np.arange(SIZE) % 24 + 1, 0),  # days in hospital
        (Y * (NOISE < 0.85)) | (np.arange(SIZE) == SIZE - 1),  # with one exception
        np.r_[1:61, 1:241],  # numbered afresh in each class
        20200101 + np.arange(SIZE) * 5 % 28,
    ],
)
def test_subtler_columns_are_left_out(load, values):
    assert list(load({"extra": values}).X) == ["bmd", "smoker"]
