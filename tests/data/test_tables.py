import numpy as np
import pandas as pd
import pyreadstat
import pytest

from fracturebook.data import layout, read_table
from fracturebook.data.tables import read_text_cells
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
    "totals and a note": CLEAN + "Total,2.95,,\n\nSource: the clinic's register\n",
    "full-width digits": CLEAN.replace("0.85", "０．８５"),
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
    [
        ("cp1252", "Größe", "Hüfte"),
        ("utf-16", "Größe", "Hüfte"),
        ("big5", "年齡與性別資料", "有骨折的病人"),
        ("gbk", "年龄", "骨折"),
        ("utf-8", "年龄", "骨折"),
        ("utf-8", "ação", "não"),
        ("utf-8", "≥", "β"),
        ("utf-16-le", "âge", "é"),
        ("cp1252", "kg/m²", "µg"),
        ("gbk", "性别", "男"),
        ("big5", "性別", "男"),
    ],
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


@pytest.mark.parametrize("limit", ["bytes", "rows", "columns"])
def test_limits(tmp_path, monkeypatch, limit):
    monkeypatch.setitem(layout.LIMITS, limit, 3)
    with pytest.raises(InputError, match="the limit"):
        read_table(saved(tmp_path, CLEAN))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a,b\n−1.5,1\n−2.25,2\n", [-1.5, -2.25]),
        ("a,b\n≥65 y,1\n<65 y,2\n", ["≥65 y", "<65 y"]),
        ("a,b\n-,1\n+,2\n++,3\n", ["-", "+", "++"]),
        ("a;b\n250.000;24,5\n950;22,1\n", [250_000, 950]),
        ('a,b\n"1,025","24,5"\n"1,180","22,1"\n', [1.025, 1.18]),
        ('a,b\n"1,025",24.5\n"1,180",22.1\n', [1025, 1180]),
        ("a,b\n0,1\n1,2\n2,3\n>2,4\n", ["0", "1", "2", ">2"]),
        ("a,b\n123456789012345678,1\n123456789012345679,2\n", ["123456789012345678", "123456789012345679"]),
        ("a,b\n123456789012345678,1\n123456789012345679,2\n,3\n", ["123456789012345678", "123456789012345679", np.nan]),
        ("a,b\n(1.31),1\n2-,2\n0.5,3\n", [-1.31, -2, 0.5]),
        ("a,b\n2-,1\n2+,2\n", ["2-", "2+"]),
        ('a,b\n"$1,200.50",1\n-$3,2\n', [1200.5, -3]),
        ("a,b\n$5,1\n£5,2\n", ["$5", "£5"]),
        ("a,b\n" + "".join(f"{n} kg,1\n" for n in range(70, 76)), list(range(70, 76))),
        ("a,b\n" + "".join(f"{n} kg,1\n" for n in range(6)) + "9 lb,1\n", [*(f"{n} kg" for n in range(6)), "9 lb"]),
        ("a,b,c\nTotal,1,x\nPartial,2,y\nTotal,3,\n", ["Total", "Partial", "Total"]),
        ("a,b,c\nP1,1,x\nP2,,\n", ["P1", "P2"]),
        ("a,b\n1.250,x\n2.500,y\n", [1.25, 2.5]),
        ('a,b,c\n"two\nlines",1,1\nplain,2,2\n', ["two lines", "plain"]),
    ],
)
def test_values_that_are_easy_to_misread(tmp_path, text, expected):
    assert read_table(saved(tmp_path, text))["a"].tolist() == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('age,note,fx\n70,"tall,1\n60,ok,0\n61,"thin,1\n62,ok,0\n', "Line 2 .* opens a quote"),
        (CLEAN + "60,1,0\n", "Line 6 .* fewer fields"),
        ("a,b\n1.5,1\n2.5,2\ninf,3\n", "'inf'"),
        ("a,b\nx,1\ny,2\nTotal,3\n", "marked 'Total'"),
        ("a,b\n45%,1\n0.45,2\n", "'45%' and fractions"),
        ("a,b\n" + "<0.01,1\n" * 9 + "0.02,1\n", "'<0.01'"),
    ],
)
def test_what_would_be_misread_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read_table(saved(tmp_path, text))


def test_text_cells_are_left_as_written(tmp_path):
    table = read_text_cells(saved(tmp_path, "column;codes;label;\n007;NA;;\n;;;\nbmi;-9;;\n"))
    assert table.to_dict("list") == {"column": ["007", "bmi"], "codes": ["NA", "-9"], "label": ["", ""]}
