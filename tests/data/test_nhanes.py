import io

import pandas as pd
import pytest

from fracturebook.data import downloads, fuzzy, nhanes, nhanes_tables

HABITS = "DBQ197 LBXVIDMS LBDVIDMS PFQ054 PFQ059 PFQ061B SMQ040 ALQ110 ALQ111 ALQ120Q ALQ121"
CONTROL = {"RIDAGEYR": 70, "RIAGENDR": 2, "DXXNKBMD": 0.7, "OSQ010A": 2, "OSQ010B": 2, "OSQ010C": 2}


@pytest.fixture
def survey(monkeypatch):
    """Serve made-up people, each a control of cycle E unless it says otherwise, as every catalogued table."""
    variables = [variable for _, variable in (nhanes_tables.MEASUREMENTS | nhanes_tables.QUESTIONS).values()]
    listed = {source.file for source in downloads.catalogue()}

    def install(*people):
        table = pd.DataFrame([CONTROL | {"cycle": "E"} | person for person in people]).rename_axis("SEQN")
        cycles = table.pop("cycle")
        table = table.reindex(columns=[*variables, *HABITS.split(), "OSD030AA", "OSD030AB"]).astype(float)
        monkeypatch.setattr(nhanes_tables, "CYCLES", sorted(set(cycles)))

        def locate(file):
            assert file in listed
            return io.StringIO(table[cycles == file.removesuffix(".csv.xz")[-1]].to_csv())

        monkeypatch.setattr(nhanes_tables, "locate", locate)

    return install


@pytest.mark.parametrize(
    ("name", "raw", "in_d", "in_j"),
    [
        ("Age", 85, 80, 80),
        ("Creatinine", 2, 1.94, 2.03255),
        ("Albumin", 4, 4, 4.18728),
        ("Alkaline phosphatase", 100, 100, 91.004),
        ("Total cholesterol", 200, 200, 206.997),
        ("Uric acid", 5, 5, 4.8941),
        ("Calcium", 9, 9, 9),
        ("Phosphorus", 3, 3, 3),
    ],
)
def test_cycles_are_put_on_one_scale(survey, name, raw, in_d, in_j):
    variable = nhanes_tables.MEASUREMENTS[name][1]
    survey(*({"cycle": cycle, "DIQ010": 1, variable: raw} for cycle in "DJ"))
    assert nhanes.diabetes().X[name].tolist() == pytest.approx([in_d, in_j], rel=1e-5)


@pytest.mark.parametrize(
    ("first", "second", "outcome"),
    [
        (50, None, [1]),
        (30, 65, [1]),
        (99999, 60, [1]),
        (49, None, []),
        (77777, None, []),
        (20, 99999, []),
        (None, None, []),
    ],
)
def test_only_hip_fractures_from_50_count(survey, first, second, outcome):
    survey({"OSQ010A": 1, "OSD030AA": first, "OSD030AB": second, "DIQ010": 1}, {}, {"RIDAGEYR": 49}, {"OSQ010A": 9})
    cohort = nhanes.hip_fractures()
    assert cohort.y.tolist() == [*outcome, 0]
    assert "Hip fracture" not in cohort.X
    assert len(nhanes.matched_hip_fractures(0).y) == 2 * len(outcome)
    assert nhanes.diabetes().y.tolist() == [1]


def test_osteoporosis_is_a_low_density_from_50(survey):
    low = {"DXXNKBMD": 0.558, "RIDAGEYR": 85, "BMXWT": 50}
    survey(low, {"DXXNKBMD": 0.559, "RIDAGEYR": 50, "BMXWT": 75}, {"RIDAGEYR": 49}, {"DXXNKBMD": None})
    cohort = nhanes.osteoporosis()
    assert cohort.y.tolist() == [1, 0]
    assert cohort.X["OST"].tolist() == pytest.approx([-6, 5])
    assert list(cohort.X) == ["Age", "Male", "Weight", "OST", *fuzzy.FACTORS]
    assert list(nhanes.OSTEOPOROSIS_FACTORS) == list(fuzzy.FACTORS)


ANSWERS = {
    "Body Weight": {"Underweight": [{"BMXBMI": 18.4}], "Normal": [{"BMXBMI": 18.5}, {"BMXBMI": 40}], "gap": [{}]},
    "Calcium Intake": {"Low": [{"DBQ197": 0}, {"DBQ197": 2}], "Adequate": [{"DBQ197": 3}], "gap": [{"DBQ197": 4}]},
    "Vitamin D Intake": {"Insufficient": [{"LBXVIDMS": 49.9}], "Sufficient": [{"LBDVIDMS": 50}], "gap": [{}]},
    "Physical Activity": {
        "Sedentary": [{"PFQ054": 1}, {"PFQ059": 2, "PFQ061B": 2}, {"PFQ061B": 5}],
        "Active": [{"PFQ061B": 1}, {"PFQ059": 2}],
        "gap": [{"PFQ059": 2, "PFQ061B": 9}],
    },
    "Smoking": {"No": [{"SMQ020": 2}, {"SMQ040": 3}], "Yes": [{"SMQ040": 2}], "gap": [{"SMQ020": 1, "SMQ040": 7}]},
    "Alcohol Consumption": {
        "None": [{"ALQ110": 2}, {"ALQ111": 2}, {"ALQ120Q": 0}, {"ALQ121": 0}],
        "Moderate": [{"ALQ120Q": 99}, {"ALQ121": 10}],
        "gap": [{"ALQ120Q": 999}, {"ALQ121": 99}],
    },
}


@pytest.mark.parametrize("factor", fuzzy.FACTORS)
def test_answers_become_the_papers_factors(survey, factor):
    survey(*(person for people in ANSWERS[factor].values() for person in people))
    expected = [value for value, people in ANSWERS[factor].items() for _ in people]
    assert nhanes.osteoporosis().X[factor].fillna("gap").tolist() == expected
