"""Read a jupytext pair, taking whichever half was edited.

File times do not survive a clone or a copy, so the .ipynb half carries a hash of the cells on which both halves last
agreed. The half that no longer has that hash is the edited one.
"""

import hashlib
import json
import sys
from contextlib import suppress
from pathlib import Path

import jupytext
import nbformat
import yaml
from nbformat import NotebookNode

from fracturebook.errors import InputError
from fracturebook.paths import HOME


def fingerprint(notebook: NotebookNode) -> str:
    """A hash of what decides a notebook's result, blind to outputs and to an editor's metadata."""
    cells = [(cell.cell_type, cell.source.strip(), sorted(cell.metadata.get("tags", []))) for cell in notebook.cells]
    content = [[cell for cell in cells if cell[1]], notebook.metadata.get("profiles")]
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]


def read_pair(path: Path) -> NotebookNode:
    """The current content of the pair at `path`. Neither half is written to."""
    script_path, ipynb_path = path.with_suffix(".py"), path.with_suffix(".ipynb")
    halves = [_read(half) for half in (script_path, ipynb_path) if half.exists()]
    if not halves:
        raise InputError(f"{script_path} is missing. Restore it, or take its line out of _toc.yml.")
    script, ipynb = halves[0], halves[-1]
    stamp = ipynb.metadata.get("agreed")
    # An editor that saves both halves leaves the stamp behind, so remember each agreement that we see.
    memory = path.parent / ".agreed" / path.stem
    if fingerprint(script) == fingerprint(ipynb):
        with suppress(OSError):  # an installed book may be read-only
            if fingerprint(script) == stamp:
                memory.unlink()
            else:
                memory.parent.mkdir(exist_ok=True)
                memory.write_text(fingerprint(script))
        return script
    for agreed in (memory.read_text() if memory.exists() else None, stamp):
        if fingerprint(ipynb) == agreed:
            return script
        if fingerprint(script) == agreed:
            return ipynb
    raise InputError(
        f"Both {script_path.name} and {ipynb_path.name} in {path.parent} have changed, and they differ. Nothing was "
        "overwritten. Copy the edits that you want into one half, delete the other, and run `make sync`."
    )


def clean_copy(notebook: NotebookNode) -> NotebookNode:
    """The cells without outputs, under ids that are the same on every run."""
    copy = nbformat.from_dict(notebook)
    for number, cell in enumerate(copy.cells):
        cell.id = f"cell-{number}"
        cell.metadata.pop("jupyter", None)
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return copy


def sync(path: Path) -> None:
    notebook = clean_copy(read_pair(path))
    for cell in notebook.cells:
        if {"answer", "setup"} & set(cell.metadata.get("tags", [])):
            cell.metadata.jupyter = {"source_hidden": True}  # folded in JupyterLab, as on the page
    notebook.metadata.agreed = fingerprint(notebook)
    notebook.metadata.get("jupytext", {}).pop("text_representation", None)
    for suffix, text_format in ((".ipynb", "ipynb"), (".py", "py:percent")):
        draft = path.with_suffix(".draft")
        draft.write_text(jupytext.writes(notebook, text_format).rstrip("\n") + "\n", encoding="utf-8", newline="\n")
        draft.replace(path.with_suffix(suffix))
    read_pair(path)  # forgets the older agreement


def _read(path: Path) -> NotebookNode:
    try:
        return jupytext.read(path)
    except (ValueError, yaml.YAMLError, nbformat.ValidationError) as error:
        raise InputError(f"{path} is not a readable notebook ({error}). Mend it, or delete this half.") from None


def sync_all() -> None:
    """`make sync`."""
    try:
        for pair in sorted({half.with_suffix(".py") for half in (HOME / "notebooks").glob("*.*py*")}):
            sync(pair)
    except InputError as refusal:
        sys.exit(str(refusal))
