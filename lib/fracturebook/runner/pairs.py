"""Read and synchronise a jupytext pair. As in `jupytext --sync`, the half that was saved last wins."""

import hashlib
import json
import logging
import shutil
import sys
import time
from pathlib import Path

import jupytext
import nbformat
import yaml
from nbformat import NotebookNode

from fracturebook.errors import InputError
from fracturebook.output.ignoring import make_ignored
from fracturebook.output.ownership import checksum
from fracturebook.paths import HOME

REPLACED = ".replaced"
# The script is written last, because JupyterLab takes an older one for outdated.
FORMATS = {".ipynb": "ipynb", ".py": "py:percent"}

log = logging.getLogger(__name__)


def fingerprint(notebook: NotebookNode) -> str:
    """A hash of a notebook's cells and profiles, blind to outputs and to an editor's metadata."""
    cells = [(cell.cell_type, cell.source.strip(), sorted(cell.metadata.get("tags", []))) for cell in notebook.cells]
    content = [[cell for cell in cells if cell[1]], notebook.metadata.get("profiles")]
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]


def read_pair(path: Path) -> NotebookNode:
    """The current content of the pair at `path`. Neither half is written to."""
    script = path.with_suffix(".py")
    halves = {half: _read(half) for half in (script, path.with_suffix(".ipynb")) if half.exists()}
    if not halves:
        raise InputError(f"{script} is missing. Restore it, or take its line out of _toc.yml.")
    if len({fingerprint(notebook) for notebook in halves.values()}) == 1:  # a clone's file times mean nothing
        return next(iter(halves.values()))
    newest = max(halves, key=lambda half: half.stat().st_mtime_ns)
    log.info("The halves of %s differ. Using %s, which was saved last.", path.stem, newest.name)
    return halves[newest]


def clean_copy(notebook: NotebookNode) -> NotebookNode:
    """The cells without outputs, under ids that are the same on every run."""
    copy = nbformat.from_dict(notebook)
    for number, cell in enumerate(copy.cells):
        cell.id = f"cell-{number}"
        cell.metadata.pop("jupyter", None)
        if cell.cell_type == "code":
            cell.outputs = []
            cell.execution_count = None
    return copy


def sync(path: Path) -> None:
    """Write both halves from the current one, without outputs. Whatever is overwritten is copied first."""
    notebook = clean_copy(read_pair(path))
    for cell in notebook.cells:
        if {"answer", "setup"} & set(cell.metadata.get("tags", [])):
            cell.metadata.jupyter = {"source_hidden": True}  # folded in JupyterLab, as on the page
    notebook.metadata.pop("agreed", None)  # a stamp that nothing reads
    notebook.metadata.get("jupytext", {}).pop("text_representation", None)
    for suffix, text_format in FORMATS.items():
        half = path.with_suffix(suffix)
        content = (jupytext.writes(notebook, text_format).rstrip("\n") + "\n").encode()
        if half.exists() and half.read_bytes() != content:
            _keep_copy(half)
        draft = path.with_suffix(".draft")
        draft.write_bytes(content)
        draft.replace(half)


def sync_all(folder: Path = HOME / "notebooks") -> None:
    """`make sync`. A script or a notebook that is not paired is left alone."""
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    files = [file for suffix in FORMATS for file in folder.glob(f"[!.]*{suffix}")]
    try:
        paired = {file.with_suffix(".py") for file in files if "formats" in _read(file).metadata.get("jupytext", {})}
        for script in sorted(paired):
            sync(script)
    except InputError as refusal:
        sys.exit(str(refusal))


def _keep_copy(half: Path) -> None:
    folder = half.parent / REPLACED
    make_ignored(folder)  # outputs may hold patient rows
    saved = time.strftime("%Y-%m-%d-%H%M%S", time.localtime(half.stat().st_mtime))
    copy = folder / f"{half.stem}.{saved}.{checksum(half)[:8]}{half.suffix}"
    shutil.copy2(half, copy)
    log.info("Rewriting %s. A copy of it is at %s", half.name, copy)


def _read(path: Path) -> NotebookNode:
    try:
        return jupytext.read(path)
    except (ValueError, yaml.YAMLError, nbformat.ValidationError) as error:
        raise InputError(f"{path} is not a readable notebook ({error}). Mend it, or move it away.") from None
