import os
from contextlib import closing

import jupytext
import nbformat
import pytest

from fracturebook.paths import HOME
from fracturebook.runner.pairs import REPLACED, fingerprint, read_pair, sync, sync_all

HALVES = ["toy.py", "toy.ipynb"]


@pytest.fixture
def folder(home):
    return home / "notebooks"


def make_newest(path):
    """Put the other files a minute earlier, as file times can be coarse."""
    earlier = path.stat().st_mtime - 60
    for other in set(path.parent.glob("toy.*")) - {path}:
        os.utime(other, (earlier, earlier))


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))
    make_newest(path)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def titles(folder):
    return [jupytext.read(folder / half).cells[0].source for half in HALVES]


@pytest.mark.parametrize("half", HALVES)
def test_the_edited_half_wins_and_nothing_is_written(folder, half):
    edit(folder / half, "# Toy", "# Mine")
    before = contents(folder)
    assert read_pair(folder / "toy.py").cells[0].source == "# Mine"
    assert contents(folder) == before


@pytest.mark.parametrize(("older", "newer"), [HALVES, HALVES[::-1]])
def test_of_two_edits_the_newer_wins_and_the_older_is_copied(folder, older, newer):
    edit(folder / older, "# Toy", "# Older")
    edit(folder / newer, "# Toy", "# Newer")
    overwritten = (folder / older).read_bytes()
    sync_all(folder)
    assert titles(folder) == ["# Newer", "# Newer"]
    assert overwritten in contents(folder / REPLACED).values()


@pytest.mark.parametrize("newest", HALVES)
def test_a_clone_is_unchanged_whatever_its_file_times(folder, newest):
    make_newest(folder / newest)
    before = contents(folder)
    sync_all(folder)
    assert contents(folder) == before


@pytest.fixture
def lab(folder):
    """JupyterLab's way to open and save. Its store of signatures is a database, which must be closed."""
    manager = jupytext.TextFileContentsManager(root_dir=str(folder))
    manager.notary.db_file = ":memory:"
    with closing(manager.notary.store):
        yield manager


def test_save_in_jupyterlab_then_edit_only_the_script(folder, lab):
    model = lab.get("toy.ipynb")
    model["content"].cells[0].source = "# Saved"
    lab.save(model, "toy.ipynb")
    assert titles(folder) == ["# Saved", "# Saved"]
    assert (folder / ".ipynb_checkpoints").is_dir()
    edit(folder / "toy.py", "# Saved", "# Later")
    assert read_pair(folder / "toy.ipynb").cells[0].source == "# Later"
    sync_all(folder)
    assert titles(folder) == ["# Later", "# Later"]
    assert lab.get("toy.ipynb")["content"].cells[0].source == "# Later"


def test_files_that_are_not_paired_are_left_alone(folder):
    (folder / "mine.py").write_text("x = 1\n")
    nbformat.write(nbformat.v4.new_notebook(), folder / "Untitled.ipynb")
    before = contents(folder)
    sync_all(folder)
    assert contents(folder) == before


def test_a_notebook_with_the_stamp_and_tags_of_the_first_release_opens(folder):
    stored = nbformat.read(folder / "toy.ipynb", as_version=4)
    stored.metadata.agreed = fingerprint(stored)
    stored.cells += [nbformat.v4.new_code_cell("1", metadata={"tags": [tag]}) for tag in ("setup", "answer")]
    nbformat.write(stored, folder / "toy.ipynb")
    make_newest(folder / "toy.ipynb")
    sync(folder / "toy.py")
    synced = nbformat.read(folder / "toy.ipynb", as_version=4)
    assert fingerprint(synced) == fingerprint(stored)
    assert [cell.metadata.jupyter.source_hidden for cell in synced.cells[-2:]] == [True, True]


@pytest.mark.parametrize("script", sorted((HOME / "notebooks").glob("*.py")), ids=lambda path: path.stem)
def test_our_pairs_are_in_step_and_hold_no_outputs(script):
    notebook = jupytext.read(script.with_suffix(".ipynb"))
    assert fingerprint(jupytext.read(script)) == fingerprint(notebook), "run `make sync`"
    assert not any(cell.get("outputs") for cell in notebook.cells), "run `make sync`"
