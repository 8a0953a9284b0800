import re

import pandas as pd
import pytest

from fracturebook.errors import InputError
from fracturebook.report import Chapter, Table, figures, html, layout, point_values, tables
from fracturebook.report.records import RESULTS


def results(*lines):
    """From (row, measure, published, ours, low, high, verdict)."""
    return pd.DataFrame([["c", "T", *line[:-1], "own-data", line[-1], ""] for line in lines], columns=RESULTS)


def drawn(*lines):
    cells, _, key = tables.side_by_side(results(*lines), Table("T", pd.DataFrame(), "", "own-data")).partition("fb-key")
    return cells, key


HIT = ("A", "F1", "0.90", 0.87, 0.804, 0.94, "reproduced")
UNTESTED = ("A", "Seconds", "2.0", 1.0, 0.5, 1.5, "not testable")


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ([UNTESTED, ("B", *UNTESTED[1:])], "for comparison only: not testable"),
        ([HIT, UNTESTED], "Seconds: not testable"),
        ([HIT, ("B", "F1", *UNTESTED[2:])], "No sign: not testable"),
    ],
)
def test_not_testable_is_said_once(lines, said):
    cells, key = drawn(*lines)
    assert "not testable" not in cells
    assert said in key and key.count("not testable") == 1 and html.RULE in key


@pytest.mark.parametrize(
    ("published", "low", "high", "starred"),
    [
        ("0.90", 0.804, 0.94, False),
        ("0.95", 0.804, 0.94, True),
        ("0.95", 0.953, 0.953, False),
        ("0.95", 0.958, 0.958, True),
        ("<0.95", 0.804, 0.94, False),
    ],
)
def test_a_match_that_needs_the_last_digit_is_starred(published, low, high, starred):
    cells, key = drawn(("A", "F1", published, (low + high) / 2, low, high, "reproduced"))
    assert ("✓*" in cells) == ("last digit" in key) == starred


def test_a_table_without_published_numbers_has_no_key():
    assert drawn(("A", "F1", "", 0.8, 0.7, 0.9, ""))[1] == ""


@pytest.mark.parametrize(
    ("value", "decimals", "text"),
    [
        (0, 4, "0.0000"),
        (3e-5, 4, "0.00003"),
        (-3.14e-12, 4, "−3.1e−12"),
        (1e-30, None, "1.0e−30"),
        (0.004, 2, "0.004"),
        (1200, 0, "1,200"),
    ],
)
def test_only_zero_is_printed_as_zero(value, decimals, text):
    assert tables.number(value, decimals) == text


@pytest.mark.parametrize("index", [["a", "b"], pd.MultiIndex.from_product([["group"], ["a", "b"]])])
def test_a_wide_table_is_set_in_blocks_that_keep_every_cell_and_label(index):
    frame = pd.DataFrame({f"column_{n}": [f"a{n}", f"b{n}"] for n in range(20)}, index=index)
    blocks = layout.fitted(frame.to_html()).split("<table>")[1:]
    assert len(blocks) > 1
    for block in blocks:
        numbers = re.findall(r"column_(\d+)", block)
        for row in "ab":
            assert f"<th>{row}</th>" + "".join(f"<td>{row}{number}</td>" for number in numbers) in block
    assert re.findall(r"column_\d+", "".join(blocks)) == list(frame)


def test_the_papers_values_are_marked_on_our_ranges():
    lines = results(HIT, ("B", "F1", "<0.5", 0.3, 0.2, 0.4, "reproduced"), ("C", "F1", "", 0.6, 0.5, 0.7, ""))
    axes = figures.beside_paper(lines, "F1").axes[0]
    marks = {line.get_marker(): pd.DataFrame(line.get_xydata()).dropna().to_numpy().tolist() for line in axes.lines}
    assert marks == {"o": [[0.87, 0], [0.3, 1], [0.6, 2]], "D": [[0.9, 0]], "<": [[0.5, 1]]}
    assert axes.collections[0].get_segments()[0].tolist() == [[0.804, 0], [0.94, 0]]


def test_pictured_measures_stand_above_the_table_and_outside_its_fold(monkeypatch):
    shown = []
    monkeypatch.setattr(html, "display", lambda data, **_: shown.append(data["text/html"]))
    chapter = Chapter("none", "", "standard")
    estimates = point_values({"A": {"F1": 0.5, "Recall": 0.4}})
    chapter.show(Table("T", estimates, "", "simulated", folded=True, pictured=["F1"]))
    assert shown[-1].partition("<details")[0].count("<img") == 1
    with pytest.raises(InputError, match="Recall"):
        chapter.show(Table("T", estimates, "", "simulated", pictured=["Recal"]))


def test_each_answer_names_its_own_data():
    claim = {"numbers_match": "yes", "numbers_basis": "simulated and arithmetic"}
    claim |= {"fair_test": "supported", "basis": "other-cohort", "source": "NHANES"}
    numbers, fair = html.answers(claim).split("Fair test")
    assert "Simulated data" in numbers and "Arithmetic" in numbers and "Other real people" not in numbers
    assert "Other real people: NHANES" in fair and "Simulated" not in fair
