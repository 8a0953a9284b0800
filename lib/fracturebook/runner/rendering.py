"""Render executed notebooks with jupyter-book, from a staging folder, with warnings as errors."""

import html
import logging
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
import yaml
from nbformat import NotebookNode

from fracturebook.errors import RunError
from fracturebook.runner import appendix
from fracturebook.runner.book import Book
from fracturebook.runner.opening import with_opening
from fracturebook.runner.outputs import for_page

# Our cell tags, with how the page folds each and the words on its button.
FOLDS = {
    "parameters": ("hide-cell", "the default parameters"),
    "injected-parameters": ("hide-cell", "the parameters of this run"),
    "setup": ("hide-input", "set-up code"),
    "answer": ("hide-cell", "the answer"),
}
OUTDATED = "This page is out of date: its notebook, the library or the data has changed. Build the book again."

log = logging.getLogger(__name__)


def render_book(book: Book, executed: Mapping[str, NotebookNode], computed: Mapping[str, str], to: Path) -> None:
    """Render the prose pages, the executed chapters, and the `computed` files that the prose includes."""
    left_out = set(book.chapters) - set(executed)
    with _staged(book, book.contents(left_out), to, partial=bool(left_out)) as stage:
        shutil.copytree(book.home / "book", stage / "book", copy_function=shutil.copyfile, dirs_exist_ok=True)
        for name, text in computed.items():
            (stage / name).write_text(text, encoding="utf-8")
        (stage / "notebooks").mkdir()
        for name, notebook in executed.items():
            nbformat.write(_as_page(notebook, in_book=True), stage / "notebooks" / f"{name}.ipynb")


def render_page(book: Book, executed: NotebookNode, to: Path) -> None:
    """Render one chapter on its own."""
    with _staged(book, {"format": "jb-article", "root": "index"}, to, partial=True) as stage:
        nbformat.write(_as_page(executed, in_book=False), stage / "index.ipynb")


@contextmanager
def _staged(book: Book, contents: dict[str, Any], to: Path, partial: bool) -> Iterator[Path]:
    """Yield a folder to fill with pages, then render it."""
    config = book.configuration()
    config["sphinx"]["config"]["extensions"].append(appendix.__name__)
    if partial:  # links to the pages that were left out have nowhere to go
        config["sphinx"]["config"].setdefault("suppress_warnings", []).append("myst.xref_missing")
    with TemporaryDirectory(dir=to.parent) as scratch:
        stage = Path(scratch).resolve()
        (stage / "book").mkdir()
        shutil.copytree(book.home / "book/_static", stage / "book/_static", copy_function=shutil.copyfile)
        (stage / "_config.yml").write_text(yaml.safe_dump(config), encoding="utf-8")
        (stage / "_toc.yml").write_text(yaml.safe_dump(contents), encoding="utf-8")
        yield stage
        log.info("Rendering")
        launch = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()"]
        done = subprocess.run(
            [*launch, "build", ".", "--warningiserror", "--keep-going", "--quiet"],
            cwd=stage,
            env=os.environ | {"PYTHONUTF8": "1"},
            capture_output=True,
            encoding="utf-8",
        )
        if done.returncode:
            output = re.sub(r"\x1b\[[\d;]*m", "", done.stderr).replace(f"{stage}{os.sep}", "")
            problems = re.findall(r"^.*(?:WARNING|ERROR|CRITICAL).*$", output, re.MULTILINE) or [output[-2000:]]
            raise RunError("The pages did not render. Mend these and build again:\n" + "\n".join(problems))
        (stage / "_build/html").rename(to)


def _as_page(executed: NotebookNode, in_book: bool) -> NotebookNode:
    """Fold set-up, answers and the appendix, drop warnings, and list the parameters that differ from the profile."""
    page = with_opening(executed)
    for cell in page.cells:
        tags = cell.metadata.get("tags", [])
        for fold, subject in (FOLDS[tag] for tag in FOLDS if tag in tags):
            tags.append(fold)
            cell.metadata.mystnb = {"code_prompt_show": f"Show {subject}", "code_prompt_hide": f"Hide {subject}"}
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
            for data in (output.data for output in cell.outputs if "text/html" in output.get("data", {})):
                data["text/html"] = for_page(data["text/html"], in_book)
    if place := appendix.first_folded(page):
        page.cells.insert(place, nbformat.v4.new_markdown_cell(appendix.OPEN))
    if changed := page.metadata.pop("changed"):
        listed = ", ".join(f"<code>{html.escape(f'{name} = {value!r}')}</code>" for name, value in changed.items())
        notice = f'<p class="fb-notice">This run differs from its profile: {listed}.</p>'
        page.cells.insert(1, nbformat.v4.new_markdown_cell(notice))
    if page.metadata.pop("outdated", False):
        page.cells.insert(1, nbformat.v4.new_markdown_cell(f'<p class="fb-notice">{OUTDATED}</p>'))
    page.metadata.pop("jupytext", None)  # a downloaded copy has no other half
    return page
