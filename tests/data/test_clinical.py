import pandas as pd
import pytest
import rdata

from fracturebook.data import clinical


@pytest.fixture
def install(monkeypatch):
    def save(name, table):
        monkeypatch.setattr(clinical, "locate", str)
        monkeypatch.setattr(rdata, "read_rda", lambda file, **_: {f"{name}.rda": {name: table}}[file])

    return save


def test_veterans_are_kept_in_strata_that_hold_a_case_and_a_control(install):
    table = pd.DataFrame(1.0, index=range(8), columns=list(clinical.VETERANS_COLUMNS))
    table["fracture"] = [1, 0, 0, 1, 0, 1, 1, 0]
    table["age"] = [70, 71, 70, 70, 71, 72, 73, 72]
    table["race"] = [0, 0, 0, 1, 1, 0, 0, 1]
    table["albumin"] = [0, -9, 3.5, 4, 4, 4, 4, 4]
    table["etoh"] = [0, 1, -9, 0, 0, 0, 0, 0]
    install("bone", table)
    cohort = clinical.veterans()
    assert cohort.y.tolist() == [1, 0, 0, 1, 0]
    assert cohort.sets.tolist() == [0, 0, 0, 1, 1]
    assert cohort.X["Age"].tolist() == [70, 71, 70, 70, 71]
    assert cohort.X["Albumin"].isna().tolist() == [True, True, False, False, False]
    assert cohort.X["Alcohol"].isna().tolist() == [False, False, True, False, False]
    assert not {"race", "fracture", "stratum"} & set(cohort.X)
    assert cohort.sampled_on_outcome
    assert "with 3 people" in cohort.describe()


def test_postoperative_codes_become_yes_and_no(install):
    columns = ["age", "sex", "linf", "gluc", "diab", "inf"]
    install("infect", pd.DataFrame([[30, 1, 20, 90, 2, 0], [60, 2, 10, 150, 1, 1]], columns=columns))
    cohort = clinical.postoperative_infection()
    assert cohort.y.tolist() == [0, 1]
    assert cohort.X.to_dict("list") == {
        "Age": [30, 60],
        "Male": [1, 0],
        "Diabetes": [0, 1],
        "Lymphocytes": [20, 10],
        "Glucose": [90, 150],
    }


@pytest.fixture
def town(monkeypatch, tmp_path):
    """Six invented people, in the layout of the Dubbo file, whose lines end in CR alone."""
    lines = [
        "id,sex,fracture,duration,age,wt,ht,bmi,Tscores,fnbmd,lsbmd,fall,priorfracture,death",
        "1,F,1,0,70,60,160,23,-2,0.7,1,0,1,0",
        "2,F,1,3,71,60,160,23,-2,0.7,1,1,1,1",
        "3,M,0,4,72,60,160,23,,,1,0,0,1",
        "4,M,0,6,73,60,160,23,-2,0.7,1,0,0,0",
        "5,F,1,12,74,60,160,23,-2,0.7,1,0,0,0",
        "6,M,0,14,75,60,160,23,-2,0.7,1,0,0,0",
    ]
    (tmp_path / "fracture.csv").write_bytes("\r".join(lines).encode())
    monkeypatch.setattr(clinical, "locate", tmp_path.joinpath)


def test_in_dubbo_death_competes_only_where_there_was_no_fracture(town):
    cohort = clinical.dubbo()
    assert cohort.follow_up.status.tolist() == [1, 1, 2, 0, 1, 0]
    assert cohort.follow_up.time.tolist() == [0, 3, 4, 6, 12, 14]
    assert cohort.y.tolist() == [1, 1, 0, 0, 0, 0]
    assert clinical.dubbo(horizon=13).y.tolist() == [1, 1, 0, 0, 1, 0]


def test_dubbo_has_no_predictor_that_may_follow_the_fracture(town):
    cohort = clinical.dubbo()
    assert list(cohort.X) == ["Age", "Female", "Weight", "Height", "BMI", "Femoral neck BMD", "Lumbar spine BMD"]
    assert cohort.X["Female"].tolist() == [1, 1, 0, 0, 1, 0]
    assert cohort.X["Femoral neck BMD"].isna().tolist() == [False, False, True, False, False, False]
