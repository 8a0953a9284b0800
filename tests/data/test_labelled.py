from datetime import date

import pandas as pd
import pyreadstat
import pytest

from fracturebook.data.tables import read_columns

WRITERS = {"sav": pyreadstat.write_sav, "dta": pyreadstat.write_dta}


def read(tmp_path, suffix, cells, **options):
    path = tmp_path / f"cohort.{suffix}"
    WRITERS[suffix](pd.DataFrame({"a": cells, "n": range(len(cells))}), str(path), **options)
    return read_columns(path)


def listed(file):
    return [None if pd.isna(cell) else cell for cell in file.table["a"]]


@pytest.mark.parametrize("suffix", WRITERS)
@pytest.mark.parametrize(
    ("cells", "labels", "expected"),
    [
        ([22.5, 999, 31], {999: "Unknown"}, [22.5, None, 31]),
        ([1, 2, 7, 9], {1: "Yes", 2: "No", 7: "Refused", 9: "Don't know"}, ["Yes", "No", None, None]),
        ([5, 3, 4], {3: "Not done", 4: "Don’t know / not sure"}, [5, None, None]),
        ([1, 2], {1: "Unknown primary", 2: "Refused surgery"}, ["Unknown primary", "Refused surgery"]),
        ([0, 1], {0: "-", 1: "+"}, ["-", "+"]),
        ([0, 0, 0, 1, 2], {0: "none"}, [0, 0, 0, 1, 2]),
        ([0, 2, 3, 10], {0: "No pain", 10: "Worst pain"}, [0, 2, 3, 10]),
        ([-2, -1, 0, 1, 2], {-2: "Worse", 0: "Same", 2: "Better"}, [-2, -1, 0, 1, 2]),
        ([70, 85, 99], {99: "99 or older"}, [70, 85, 99]),
        ([1, 2, 3], {1: "Hip", 2: "Other", 3: "Other"}, ["Hip", "Other (2)", "Other (3)"]),
    ],
)
def test_value_labels(tmp_path, suffix, cells, labels, expected):
    file = read(tmp_path, suffix, cells, variable_value_labels={"a": labels})
    assert listed(file) == expected
    assert not file.faults


@pytest.mark.parametrize("code", [888, -1, 997])
def test_a_code_with_an_unfamiliar_label_is_never_a_measurement(tmp_path, code):
    file = read(tmp_path, "sav", [0.5, 1.5, 2.5, code], variable_value_labels={"a": {code: "Haemolysed"}})
    assert "'Haemolysed'" in file.faults["a"]


def test_spss_user_missing_values_and_ranges(tmp_path):
    file = read(tmp_path, "sav", [1.5, -1, 97, 99], missing_ranges={"a": [-1, {"lo": 97, "hi": 99}]})
    assert listed(file) == [1.5, None, None, None]


def test_spss_text_codes(tmp_path):
    options = {"missing_ranges": {"a": ["X"]}, "variable_value_labels": {"a": {"F": "Female", "U": "Unknown"}}}
    assert listed(read(tmp_path, "sav", ["F", "M", "U", "X"], **options)) == ["Female", "M", None, None]


def test_stata_extended_missing_values(tmp_path):
    labels = {"a": {1: "Yes", 2: "No", "a": "Moved away"}}
    file = read(tmp_path, "dta", [1, 2, "a", "z"], missing_user_values={"a": ["a", "z"]}, variable_value_labels=labels)
    assert listed(file) == ["Yes", "No", None, None]


@pytest.mark.parametrize("suffix", WRITERS)
def test_dates_and_variable_labels(tmp_path, suffix):
    file = read(tmp_path, suffix, [date(2020, 1, 2), None], column_labels={"a": "First visit"})
    assert listed(file) == [pd.Timestamp("2020-01-02"), None]
    assert file.labels == {"a": "First visit"}
