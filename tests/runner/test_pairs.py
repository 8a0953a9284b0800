import jupytext
import pytest

from fracturebook.errors import InputError
from fracturebook.paths import HOME
from fracturebook.runner.pairs import fingerprint, read_pair, sync


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def contents(home):
    return {path: path.read_bytes() for path in (home / "notebooks").glob("toy.*")}


@pytest.mark.parametrize("half", ["toy.py", "toy.ipynb"])
def test_the_edited_half_wins_and_nothing_is_written(home, half):
    edit(home / "notebooks" / half, "# Toy", "# Mine")
    before = contents(home)
    assert read_pair(home / "notebooks/toy.py").cells[0].source == "# Mine"
    assert contents(home) == before


def test_two_different_edits_are_refused(home):
    edit(home / "notebooks/toy.py", "# Toy", "# Mine")
    edit(home / "notebooks/toy.ipynb", "# Toy", "# Yours")
    before = contents(home)
    with pytest.raises(InputError, match=r"Both toy\.py and toy\.ipynb"):
        sync(home / "notebooks/toy.py")
    assert contents(home) == before


def test_an_edit_after_an_editor_saved_both_halves(home):
    for path in contents(home):
        edit(path, "# Toy", "# Saved")
    read_pair(home / "notebooks/toy.py")
    edit(home / "notebooks/toy.ipynb", "# Saved", "# Later")
    assert read_pair(home / "notebooks/toy.py").cells[0].source == "# Later"


@pytest.mark.parametrize("script", sorted((HOME / "notebooks").glob("*.py")), ids=lambda path: path.stem)
def test_our_pairs_are_in_step_and_hold_no_outputs(script):
    notebook = jupytext.read(script.with_suffix(".ipynb"))
    assert fingerprint(jupytext.read(script)) == fingerprint(notebook) == notebook.metadata.agreed, "run `make sync`"
    assert not any(cell.get("outputs") for cell in notebook.cells), "run `make sync`"
