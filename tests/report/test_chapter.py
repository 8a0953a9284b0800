from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from fracturebook.data import Cohort, published
from fracturebook.errors import InputError
from fracturebook.output.spreadsheets import write_csv
from fracturebook.papers.shared import curves
from fracturebook.paths import HOME
from fracturebook.report import (
    Answer,
    Chapter,
    Claim,
    Source,
    Table,
    check,
    html,
    point_values,
    records,
    say,
    scales,
    with_errors,
)
from fracturebook.report.results import results_of

COHORT = Cohort("<i>clinic</i>", pd.DataFrame(index=range(40)), np.arange(40) % 2, "own-data")
OURS = point_values({"KNN": {"Fuzzy accuracy": 0.7, "Fuzzy seconds": 0.27, "Other": 1}})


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


def test_a_table_or_a_row_of_another_name_can_be_set_beside_the_papers():
    table = Table("Mine", OURS.rename({"KNN": "Neighbours"}), "", COHORT, "Table 5", {"Neighbours": "KNN"})
    line = results_of("osteoporosis_fuzzy", table).iloc[0]
    assert line[["table", "row", "verdict"]].tolist() == ["Table 5", "Neighbours", "not reproduced"]


@pytest.mark.parametrize(
    "slip",
    [
        {"name": "Tabel 5"},
        {"name": "table 5"},
        {"published_as": "Table 9"},
        {"estimates": OURS.rename({"KNN": "kNN"})},
        {"estimates": OURS.rename({"Fuzzy accuracy": "Fuzzy acuracy"})},
    ],
)
def test_a_misspelt_label_is_an_error(slip):
    with pytest.raises(InputError, match=r"Table 5|KNN"):
        results_of("osteoporosis_fuzzy", replace(Table("Table 5", OURS, "", COHORT), **slip))


def test_users_text_stays_text(page):
    chapter, name = Chapter("none", "", "standard", COHORT), "<script>$\\x{$![a](http://b)"
    chapter.table(name, point_values({name: {name: 1}}), name)
    chapter.show(curves("Curves", COHORT, pd.DataFrame({name: np.linspace(0, 1, 40)})))
    chapter.show(Claim(name, "supported", name, name, name, Source("own-data", name)))
    say(name)
    text = "".join(page)
    assert "<script" not in text and "<i>" not in text and 'src="http' not in text


@pytest.mark.parametrize(("sampled", "count"), [(False, 3), (True, 2)])
def test_no_decision_curve_for_a_cohort_sampled_on_its_outcome(sampled, count):
    cohort = replace(COHORT, sampled_on_outcome=sampled)
    assert len(curves("Curves", cohort, pd.DataFrame({"model": np.linspace(0, 1, 40)})).panels) == count


def test_formulas_stay_text_in_csv(tmp_path):
    write_csv(pd.DataFrame({"row": ["=1+1", "-1.85", "@x"], "ours": [-1, 2, 3]}), tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_text() == "row,ours\n'=1+1,-1\n-1.85,2\n'@x,3\n"


@pytest.mark.parametrize("name", sorted(path.stem for path in (HOME / "data/published").glob("*.csv")))
def test_published_numbers_are_well_formed(name):
    numbers = published(name)
    assert numbers.index.is_unique
    assert numbers["value"].str.fullmatch(r"[<>]?-?\d+(\.\d+)?").all()
    assert set(numbers["kind"]) <= {"result", "exact", "input", "hardware"}
    assert (numbers["place"] != "").all()


def test_intervals_stop_where_their_scale_does():
    runs = with_errors(
        {"A": {"F1": (0.95, 0.1), "Slope": (0.95, 0.1), "AUC": (0.01, 0.1)}, "Lead": {"AUC": (0.01, 0.1)}}
    )
    results = results_of("none", Table("T", runs, "", COHORT, scales={"F1": scales.SHARE, ("Lead", "AUC"): scales.ANY}))
    assert results["high"].tolist() == pytest.approx([1, 1.146, 0.206, 0.206])
    assert results["low"].tolist() == pytest.approx([0.754, 0.754, 0, -0.186])


def half(whole):
    return Answer(whole / 2, "It is a half.")


@pytest.mark.parametrize(
    ("mine", "reply"),
    [
        (None, "Work it out"),
        (0.501, "Right"),
        (0.6, "too high"),
        (0.4, "too low"),
        ([0.5], "one number"),
        (np.nan, "one number"),
    ],
)
def test_an_exercise_is_checked_and_its_answer_stays_folded(page, mine, reply):
    check(mine, half, 1)
    in_sight, folded = page[0].split("<details>")
    assert reply in in_sight and "half" not in in_sight
    assert "It is a half." in folded and "whole / 2" in folded


@pytest.mark.parametrize(
    ("others", "answer", "said"),
    [((), "supported", ""), (["supported"] * 4, "supported", "all 5"), (["not supported"], "cannot tell", "changes")],
)
def test_an_answer_that_changes_with_the_seed_is_no_answer(monkeypatch, others, answer, said):
    lines = []
    chapter = Chapter("osteoporosis_fuzzy", "", "standard", COHORT)
    monkeypatch.setattr(html, "display", lambda data, raw, metadata: lines.extend(metadata[records.KEY]["claims"]))
    numbers = [Table("Table 5", OURS, "", "simulated")]
    chapter.show(Claim("It wins", "supported", "", "", "T", "other-cohort", numbers, "More people.", others))
    assert (lines[0]["fair_test"], lines[0]["basis"], lines[0]["numbers_basis"]) == (
        answer,
        "other-cohort",
        "simulated",
    )
    assert said in lines[0]["seeds"]
    assert bool(lines[0]["to_settle"]) == (answer == "cannot tell")
