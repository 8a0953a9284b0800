"""What cannot change an output executes nothing."""

from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from fracturebook import runner
from fracturebook.cli import main
from fracturebook.runner import Job
from fracturebook.runner.cache import Entry


def job(*cells):
    cells = [new_code_cell("size = 1", metadata={"tags": ["parameters"]}), *cells]
    return Job("toy", new_notebook(cells=cells), {"profile": "quick"}, {})


def test_new_prose_is_shown_with_the_kept_outputs(home, capsys, monkeypatch):
    script = home / "notebooks/toy.py"
    with script.open("a") as text:
        text.write("\n# %% [markdown]\n# Old words.\n\n# %%\nimport uuid\n\nprint(f'drawn {uuid.uuid4()}')\n")
    with monkeypatch.context() as patched:
        patched.setattr(runner, "render_book", lambda *given: given[-1].mkdir())  # slow; the last build renders
        assert main(["build"]) == 0
    [drawn] = [line for line in capsys.readouterr().out.splitlines() if line.startswith("drawn")]
    results = Path("_build/results.csv").read_bytes()

    edited = script.read_text().replace("# %% [markdown]\n# Old words.", '# %% [markdown] tags=["appendix"]\n# ## More')
    script.write_text(edited.replace("import uuid", "import uuid  # a remark") + "\n# %% [markdown]\n# New words.\n")
    assert main(["build"]) == 0
    assert "toy: unchanged" in capsys.readouterr().out
    page = Path("_build/html/notebooks/toy.html").read_text(encoding="utf-8")
    folded = page.partition('<details class="fb-appendix">')[2]
    assert folded.index("a remark") < folded.index(drawn) < folded.index("New words.")
    assert "Old words." not in page
    assert "the parameters of this run" in page
    assert Path("_build/results.csv").read_bytes() == results


@pytest.mark.parametrize("order", ["12", "a12", "1ba2", "b1_2a", "1a2bc"])
def test_outputs_stay_with_their_code_wherever_the_prose_goes(tmp_path, order):
    def cells(order):
        kinds = {"1": new_code_cell("1"), "2": new_code_cell("2"), "_": new_code_cell("")}
        return [kinds.get(letter) or new_markdown_cell(letter) for letter in order]

    executed = job(*cells("a1b2")).notebook
    for cell in executed.cells[2::2]:
        cell.outputs = [new_output("stream", text=f"from {cell.source}")]
    Entry(job(*cells("a1b2")), tmp_path, "").write(executed)

    kept = Entry(job(*cells(order)), tmp_path, "").read()
    nbformat.validate(kept)
    assert "".join(cell.source or "_" for cell in kept.cells[1:]) == order
    shown = {cell.source: cell.outputs[0].text for cell in kept.cells if cell.get("outputs")}
    assert shown == {"1": "from 1", "2": "from 2"}


@pytest.mark.parametrize(
    ("before", "after", "is_kept"),
    [
        ("x = 1  # one", "# Why.\n\nx = 1", True),
        ("f(1, 2)", "f(\n    1,  # first\n    2\n)", True),
        ("x = 1", "x = 2", False),
        ("x", "x;", False),
        ("'# one'", "'# two'", False),
        ("f'{x=}'", "f'{x = }'", False),
        ("if x:\n    y\n    z", "if x:\n    y\nz", False),
        ("!echo '1' # one", "!echo '1' # two", False),
        ("def solution():\n    return 1  # one", "def solution():\n    return 1  # two", False),
    ],
)
def test_a_comment_executes_only_where_it_may_reach_an_output(tmp_path, before, after, is_kept):
    first = job(new_code_cell(before))
    Entry(first, tmp_path, "").write(first.notebook)
    assert (Entry(job(new_code_cell(after)), tmp_path, "").read() is not None) == is_kept


def test_code_that_is_moved_or_skipped_is_executed_again(tmp_path):
    first = job(new_code_cell("1"), new_code_cell("2"))
    Entry(first, tmp_path, "").write(first.notebook)
    assert Entry(job(new_code_cell("2"), new_code_cell("1")), tmp_path, "").read() is None
    skipped = new_code_cell("2", metadata={"tags": ["skip-execution"]})
    assert Entry(job(new_code_cell("1"), skipped), tmp_path, "").read() is None
