from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from fracturebook.data import Cohort, published
from fracturebook.paths import HOME
from fracturebook.report import Chapter, exact, html, records, say, with_errors

COHORT = Cohort("<i>clinic</i>", pd.DataFrame(index=range(40)), np.arange(40) % 2, "own-data")
OURS = exact({"KNN": {"Fuzzy accuracy": 0.7, "Fuzzy seconds": 0.27, "Other": 1}})


@pytest.fixture
def page(monkeypatch):
    shown = []
    monkeypatch.setattr(html, "display", lambda data, **_: shown.append(data["text/html"]))
    return shown


@pytest.mark.parametrize(
    ("profile", "cohort", "word"),
    [
        ("standard", COHORT, "not reproduced"),
        ("quick", COHORT, "not testable"),
        ("standard", replace(COHORT, whole=False), "not testable"),
    ],
)
def test_which_numbers_get_a_verdict(page, profile, cohort, word):
    results = Chapter("osteoporosis_fuzzy", "", profile, cohort).results("Table 5", OURS)
    assert results["verdict"].tolist() == [word, "not testable", ""]


def test_users_text_stays_text(page):
    chapter, name = Chapter("none", "", "standard", COHORT), "<script>$\\x{$![a](http://b)"
    chapter.table(name, exact({name: {name: 1}}), name)
    chapter.curves("Curves", COHORT.y, pd.DataFrame({name: np.linspace(0, 1, 40)}))
    say(name)
    text = "".join(page)
    assert "<script" not in text and "<i>" not in text and 'src="http' not in text


@pytest.mark.parametrize(("sampled", "count"), [(False, 3), (True, 2)])
def test_no_decision_curve_for_a_cohort_sampled_on_its_outcome(page, sampled, count):
    chapter = Chapter("none", "", "standard", replace(COHORT, sampled_on_outcome=sampled))
    chapter.curves("Curves", COHORT.y, pd.DataFrame({"model": np.linspace(0, 1, 40)}))
    assert page[-1].count("<img") == count


def test_formulas_stay_text_in_csv(tmp_path):
    records.write_csv(pd.DataFrame({"row": ["=1+1", "-1.85", "@x"], "ours": [-1, 2, 3]}), tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_text() == "row,ours\n'=1+1,-1\n-1.85,2\n'@x,3\n"


@pytest.mark.parametrize("name", sorted(path.stem for path in (HOME / "data/published").glob("*.csv")))
def test_published_numbers_are_well_formed(name):
    numbers = published(name)
    assert numbers.index.is_unique
    assert numbers["value"].str.fullmatch(r"[<>]?-?\d+(\.\d+)?").all()
    assert set(numbers["kind"]) <= {"result", "exact", "input", "hardware"}
    assert (numbers["place"] != "").all()


def test_intervals_stop_where_a_share_must(page):
    runs = with_errors(
        {"A": dict.fromkeys(["Fracture AUC", "Slope"], (0.95, 0.1)) | {"HL p": (0.01, 0.1), "AUC": (0.01, 0.1)}}
    )
    results = Chapter("none", "", "standard", COHORT).results("T", runs)
    assert results["high"].tolist() == pytest.approx([1, 1.146, 0.206, 0.206])
    assert results["low"].tolist() == pytest.approx([0.754, 0.754, 0, -0.186])


def test_a_bare_basis_can_carry_a_gloss(page):
    chapter = Chapter("none", "", "standard", COHORT)
    chapter.table("T", OURS, "", "own-data: test functions")
    chapter.claim("It wins", "supported", "", "T", on="own-data: test functions")
    assert all("own data: test functions" in shown for shown in page[1:])
    assert set(chapter.results("T", OURS, "own-data: test functions")["basis"]) == {"own-data"}
