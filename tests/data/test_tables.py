import numpy as np
import pandas as pd
import pyreadstat
import pytest

from fracturebook.data import read_table, tables
from fracturebook.errors import InputError

CLEAN = "age,bmd,smoker,drug\n70,0.85,Yes,None\n65,,No,Statin\n81,1.2,Yes,None\n59,0.9,Yes,\n"
EXPECTED = pd.DataFrame(
    {
        "age": [70, 65, 81, 59],
        "bmd": [0.85, np.nan, 1.2, 0.9],
        "smoker": ["Yes", "No", "Yes", "Yes"],
        "drug": ["None", "Statin", "None", None],
    }
)
VARIANTS = {
    "clean": CLEAN,
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "byte-order mark": "\ufeff" + CLEAN,
    "windows lines": CLEAN.replace("\n", "\r\n"),
    "old mac lines": CLEAN.replace("\n", "\r"),
    "title": "Fracture clinic, 2024\n\n" + CLEAN,
    "padded title": "Fracture clinic,,,\n,,,\n" + CLEAN,
    "separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows": CLEAN.replace("\n", "\n\n,,,\n"),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "stray spaces": CLEAN.replace(",", " , "),
    "letter case": CLEAN.replace("0.9,Yes", "0.9,YES"),
    "missing spelt out": CLEAN.replace("65,,", "65,N/A,").replace("Yes,\n", "Yes,NULL\n"),
    "none among numbers": CLEAN.replace("65,,", "65,None,"),
    "repeated header": CLEAN.replace("81,", "age,bmd,smoker,drug\n81,"),
}


def saved(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "cohort.csv"
    path.write_bytes(text.encode(encoding))
    return path


@pytest.mark.parametrize("variant", VARIANTS)
def test_text_variants_read_as_the_clean_file(tmp_path, variant):
    pd.testing.assert_frame_equal(read_table(saved(tmp_path, VARIANTS[variant])), EXPECTED)


@pytest.mark.parametrize(
    ("encoding", "name", "value"),
    [("cp1252", "Größe", "Hüfte"), ("utf-16", "Größe", "Hüfte"), ("gbk", "年龄", "骨折"), ("utf-8", "年龄", "骨折")],
)
def test_encodings(tmp_path, encoding, name, value):
    table = read_table(saved(tmp_path, CLEAN.replace("age", name).replace("Statin", value), encoding))
    assert table.columns[0] == name
    assert table["drug"][1] == value


def test_a_workbook_with_a_title(tmp_path):
    with pd.ExcelWriter(tmp_path / "cohort.xlsx") as book:
        EXPECTED.to_excel(book, index=False, startrow=2, startcol=1)
        book.sheets["Sheet1"]["A1"] = "Fracture clinic"
    pd.testing.assert_frame_equal(read_table(tmp_path / "cohort.xlsx"), EXPECTED)


@pytest.mark.parametrize(("suffix", "write"), [("sav", pyreadstat.write_sav), ("dta", pyreadstat.write_dta)])
def test_spss_and_stata_labels(tmp_path, suffix, write):
    path = tmp_path / f"cohort.{suffix}"
    write(EXPECTED.assign(smoker=[1, 2, 1, 1]), str(path), variable_value_labels={"smoker": {1: "Yes", 2: "No"}})
    pd.testing.assert_frame_equal(read_table(path), EXPECTED, check_dtype=False)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("a,b\n", "no rows"),
        ("1,2\n3,4\n", "not column names"),
        ("70,Yes\n65,Yes\n", "not column names"),
        ("a,a\n1,2\n", "two columns named 'a'"),
        (CLEAN.replace("0.85", "<0.1"), "'bmd'.*'<0.1'"),
        ("a;b\n1,234;x\n2,500;y\n", "decimals or thousands"),
        (CLEAN + "70,0,85,Yes,None\n", "more fields"),
    ],
)
def test_what_is_unclear_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read_table(saved(tmp_path, text))


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_ROWS", "MAX_COLUMNS"])
def test_limits(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(tables, limit, 3)
    with pytest.raises(InputError, match="the limit"):
        read_table(saved(tmp_path, CLEAN))
