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
