"""Which chapters a changed file executes, in a small project whose answers can be read off."""

import shutil
import subprocess
import sys

import pytest
from nbformat.v4 import new_code_cell, new_notebook

from fracturebook.paths import HOME, LIBRARY
from fracturebook.runner import Book, Dependencies, Job, prepare
from fracturebook.runner.cells import code_cells

LIBRARY_FILES = {
    "__init__.py": "",
    "report/__init__.py": "def show():\n    import fracturebook.report.late",
    "report/late.py": "",
    "report/style.css": "",
    "papers/__init__.py": "",
    "papers/first/__init__.py": "",
    "papers/first/simulator.py": "from . import rules",
    "papers/first/rules.py": "",
    "papers/first/claims.py": "",
    "papers/first/tables/ages.txt": "",
    "papers/second/audit.py": "from ..first.rules import judge",  # a folder needs no __init__.py
    "papers/sixth.py": "published('second')",
    "papers/comparison/__init__.py": "from fracturebook.papers.first import claims",
}
CHAPTERS = {
    "first": "from fracturebook import report\nfrom fracturebook.papers.first import claims, simulator",
    "second": "import fracturebook.report\nfrom fracturebook.papers.second.audit import *",
    "sixth": "from fracturebook.papers import sixth",
}


@pytest.fixture
def project(tmp_path):
    for name, text in LIBRARY_FILES.items():
        append(tmp_path / "fracturebook" / name, text)
    listed = "".join(f"  - file: notebooks/{name}\n" for name in CHAPTERS)
    append(tmp_path / "_toc.yml", f"parts:\n- chapters:\n{listed}")
    return tmp_path


def append(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("a") as stream:
        stream.write(text)


def hashes(project, chapters=CHAPTERS, data_sets=()):
    dependencies = Dependencies(Book(project), data_sets, project / "fracturebook")
    jobs = [Job(name, new_notebook(cells=[new_code_cell(code)]), {}, {}) for name, code in chapters.items()]
    return {job.name: dependencies(job) for job in jobs}


def executed_by(change, project, chapters=CHAPTERS):
    before = hashes(project, chapters)
    append(project / change, "\nchanged = 1\n")
    after = hashes(project, chapters)
    return " ".join(name for name in chapters if before[name] != after[name])


@pytest.mark.parametrize(
    ("change", "executed"),
    [
        ("fracturebook/papers/first/claims.py", "first"),
        ("fracturebook/papers/first/rules.py", "first second"),
        ("fracturebook/papers/first/__init__.py", "first second"),
        ("fracturebook/papers/first/tables/ages.txt", "first second"),
        ("fracturebook/papers/first/.claims.py.swp", ""),
        ("fracturebook/papers/first/__pycache__/claims.pyc", ""),
        ("fracturebook/papers/second/audit.py", "second"),
        ("fracturebook/papers/sixth.py", "sixth"),
        ("fracturebook/papers/comparison/__init__.py", ""),
        ("fracturebook/papers/__init__.py", "first second sixth"),
        ("fracturebook/report/late.py", "first second"),
        ("fracturebook/report/style.css", "first second"),
        ("data/published/first.csv", "first second"),
        ("data/published/second.csv", "second sixth"),
        ("data/appraisals/sixth.csv", "sixth"),
        ("data/published/of_no_chapter.csv", "first second sixth"),
        ("data/public/first.csv", "first second sixth"),
    ],
)
def test_a_change_executes_the_chapters_that_use_it(project, change, executed):
    assert executed_by(change, project) == executed


@pytest.mark.parametrize(
    "code",
    [
        "%run elsewhere.py",
        "from importlib import import_module as load",
        "__import__(name)",
        "[published(file.stem) for file in folder.glob('*.csv')]",
        "[published(name) for name in Book(HOME).chapters]",
    ],
)
def test_code_that_may_use_anything_depends_on_everything(project, code):
    for change in ("fracturebook/papers/comparison/__init__.py", "data/published/first.csv"):
        assert executed_by(change, project, {"sixth": code}) == "sixth"


def test_a_download_executes_every_chapter_and_a_move_none(project, tmp_path_factory):
    assert not hashes(project).items() & hashes(project, data_sets=["osteoporosis"]).items()
    assert hashes(shutil.copytree(project, tmp_path_factory.mktemp("moved") / "book")) == hashes(project)


def test_a_real_chapter_depends_on_what_python_imports_and_not_on_other_papers():
    book = Book(HOME)
    job = prepare(book.notebook("matched_ann"))
    files = Dependencies(book, []).files(job)
    setup = [cell.source for cell in code_cells(job.notebook) if "setup" in cell.metadata.get("tags", [])]
    listing = "import sys; [print(sys.modules[name].__file__) for name in sys.modules if 'fracturebook' in name]"
    loaded = subprocess.check_output([sys.executable, "-c", f"{setup[0]}\n{listing}"], text=True).splitlines()
    assert str(LIBRARY / "papers/matched_ann/simulator.py") in loaded
    assert set(loaded) <= set(map(str, files))
    assert HOME / "data/published/matched_ann.csv" in files
    assert HOME / "data/published/infection_tsdpso.csv" not in files
    assert not {"comparison", "infection_tsdpso"} & {file.parent.name for file in files}
