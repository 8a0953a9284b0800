from datetime import date, datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest

from fracturebook.data import read_table, workbooks
from fracturebook.data.tables import read_columns
from fracturebook.errors import InputError

ROWS = [["age", "bmd"], [70, 0.85], [65, 1.125], [81, 0.9]]
EXPECTED = pd.DataFrame(ROWS[1:], columns=ROWS[0])


@pytest.fixture
def saved(tmp_path):
    def save(rows, merged=(), cells=None, others=None):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        for area in merged:
            book.active.merge_cells(area)
        for address, value in (cells or {}).items():
            book.active[address] = value
        for state, other_rows in (others or {}).items():
            sheet = book.create_sheet(state)
            sheet.sheet_state = state
            for row in other_rows:
                sheet.append(row)
        book.save(tmp_path / "cohort.xlsx")
        return tmp_path / "cohort.xlsx"

    return save


def column(*cells):
    return [["a", "row"], *([cell, n] for n, cell in enumerate(cells))]


@pytest.mark.parametrize("error", ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"])
def test_an_error_cell_is_missing(saved, error):
    table = read_table(saved([["a", "b"], [1.5, error], [error, "x"]]))
    pd.testing.assert_frame_equal(table, pd.DataFrame({"a": [1.5, np.nan], "b": [None, "x"]}))


def test_a_merged_cell_fills_its_rows_and_a_blank_stays_missing(saved):
    rows = [["Clinic"], [], ["id", "age", "bmd"], ["A", 70, 1], [None, 71, 2], ["B", 60, 3], [None, 61, 4]]
    table = read_table(saved(rows, merged=["A1:C2", "A4:A5"]))
    assert table["id"].fillna("blank").tolist() == ["A", "A", "B", "blank"]


def test_a_header_of_two_tiers(saved):
    rows = [["id", "age", "sex", "bmi", "BMD"], [None, None, None, None, "hip", "spine"], [1, 70, "F", 22, 0.8, 0.9]]
    table = read_table(saved(rows, merged=["A1:A2", "B1:B2", "C1:C2", "D1:D2", "E1:F1"]))
    assert table.to_dict("records") == [{"id": 1, "age": 70, "sex": "F", "bmi": 22, "hip": 0.8, "spine": 0.9}]


def test_a_stored_number_ignores_decimal_commas(saved):
    table = read_table(saved([["a", "b", "c"], [1.125, "24,5", 1.125], ["n/a", "22,1", "2,5"], [2.375, "20", 3]]))
    np.testing.assert_array_equal(table, [[1.125, 24.5, 1.125], [np.nan, 22.1, 2.5], [2.375, 20, 3]])


def test_a_stored_number_survives_a_spell_as_text(saved):
    file = read_columns(saved(column(1.125, "2,5", "lost", 3.375)))
    assert "'lost'" in file.faults["a"]
    text = file.table["a"]
    np.testing.assert_array_equal(file.as_numbers(text.mask(text == "lost")), [1.125, 2.5, np.nan, 3.375])
    with pytest.raises(InputError, match=r"'a'.*'lost'"):
        file.as_numbers(text)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["70", " 65", "'81"], [70, 65, 81]),
        ([70, "65", 81.5], [70, 65, 81.5]),
        ([1, "1", "2a", "2b"], ["1", "1", "2a", "2b"]),
        ([True, False], ["True", "False"]),
        (
            [date(2020, 1, 2), "n/a", datetime(2020, 3, 4, 5)],
            pd.to_datetime(["2020-01-02 00:00", None, "2020-03-04 05:00"]),
        ),
        ([date(2020, 1, 2), "spring"], ["2020-01-02", "spring"]),
    ],
)
def test_types(saved, cells, expected):
    pd.testing.assert_series_equal(read_table(saved(column(*cells)))["a"], pd.Series(expected, name="a"))


@pytest.mark.parametrize(
    ("cells", "message"), [([1.2, 2.5, date(2020, 5, 1)], "'2020-05-01'"), ([0.45, "45%"], "'45%' and fractions")]
)
def test_unlike_cells_in_one_column_are_refused(saved, cells, message):
    with pytest.raises(InputError, match=message):
        read_table(saved(column(*cells)))


def test_hidden_sheets_are_ignored(saved):
    pd.testing.assert_frame_equal(read_table(saved(ROWS, others={"hidden": ROWS, "veryHidden": ROWS})), EXPECTED)


def test_two_visible_tables_are_refused(saved):
    with pytest.raises(InputError, match=r"sheets \['Sheet', 'visible'\]"):
        read_table(saved(ROWS, others={"visible": ROWS}))


def test_an_empty_workbook_is_refused(saved):
    with pytest.raises(InputError, match="is empty"):
        read_table(saved([]))


@pytest.mark.parametrize("address", ["XFD3", "A1000000", "XFD1048576"])
def test_a_far_cell_is_named_before_the_sheet_is_loaded(saved, monkeypatch, address):
    monkeypatch.setattr(workbooks, "_cells", None)
    rows = [list("abcdef"), *([n] * 6 for n in range(400))]
    with pytest.raises(InputError, match=f"cell {address}, far from the table"):
        read_table(saved(rows, cells={address: "x"}))


def test_a_far_cell_that_is_only_formatted_is_ignored(saved):
    path = saved(ROWS)
    book = openpyxl.load_workbook(path)
    book.active["XFD1048576"].number_format = "0.00"
    book.save(path)
    pd.testing.assert_frame_equal(read_table(path), EXPECTED)
