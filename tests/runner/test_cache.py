import joblib
import nbformat
import pytest

from fracturebook.runner import Job, execute_changed
from fracturebook.runner.cache import Entry


def notebook(source):
    cells = [nbformat.v4.new_code_cell("", metadata={"tags": ["parameters"]}), nbformat.v4.new_code_cell(source)]
    return nbformat.v4.new_notebook(cells=cells)


def job(name="toy", source="6 * 7", **values):
    return Job(name, notebook(source), {"profile": "quick", **values}, {})


@pytest.mark.parametrize(
    "damage",
    [lambda text: text[:50], lambda text: b"", lambda text: b"\xff\x00", lambda text: text.replace(b"6", b"5")],
    ids=["cut", "empty", "binary", "altered"],
)
def test_a_damaged_entry_is_not_used(tmp_path, damage):
    entry = Entry(job(), tmp_path, "")
    entry.write(notebook("6 * 7"))
    assert entry.read().cells[1].source == "6 * 7"
    [file] = tmp_path.glob("*.ipynb")
    file.write_bytes(damage(file.read_bytes()))
    assert entry.read() is None


@pytest.mark.parametrize("parameter", ["data_file", "columns"])
def test_a_change_inside_a_named_file_outdates_the_entry(tmp_path, parameter):
    file = tmp_path / "my {rows} [1].csv"
    file.write_text("1")
    reading = job("toy[1]", **{parameter: str(file)}, remark="~no file" * 100)
    Entry(reading, tmp_path, "").write(notebook("1"))
    assert Entry(reading, tmp_path, "").read()
    file.write_text("2")
    assert Entry(reading, tmp_path, "").read() is None
    Entry(reading, tmp_path, "").write(notebook("2"))
    assert len(list(tmp_path.glob("*.ipynb"))) == 1


def test_a_cut_chapter_is_executed_again(tmp_path, monkeypatch):
    monkeypatch.setattr(joblib, "cpu_count", lambda: 2)
    jobs = [job(name, "import uuid; uuid.uuid4().hex") for name in "abc"]
    first = execute_changed(jobs, tmp_path, lambda job: "")
    next(tmp_path.glob("b.*.ipynb")).write_text('{"cells": [')
    second = execute_changed(jobs, tmp_path, lambda job: "")
    assert [first[name].cells[-1].outputs == second[name].cells[-1].outputs for name in "abc"] == [True, False, True]
