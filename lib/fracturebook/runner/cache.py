"""Keep each chapter's executed notebook until something that it depends on changes."""

import glob
import hashlib
import json
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from fracturebook.errors import InputError
from fracturebook.output.ownership import checksum
from fracturebook.runner.cells import code_cells, code_of, with_outputs
from fracturebook.runner.jobs import Job, prepare

CACHE = ".executed"
KEY_LENGTH = 16
SEAL = ".sha256"


class Entry:
    """A job's place in the cache: the notebook, and a checksum that is written after it."""

    def __init__(self, job: Job, cache: Path, dependencies: str) -> None:
        code = [(code_of(cell), sorted(cell.metadata.get("tags", []))) for cell in code_cells(job.notebook)]
        profiles = json.dumps(job.notebook.metadata.get("profiles"), sort_keys=True)
        inputs = [code, profiles, job.values, _checksums(list(job.values.values())), dependencies]
        key = hashlib.sha256(repr(inputs).encode()).hexdigest()[:KEY_LENGTH]
        self._job = job
        self._profile = job.values["profile"]
        self._file = cache / f"{job.name}.{self._profile}.{key}.ipynb"

    def read(self) -> NotebookNode | None:
        """The job's notebook with the kept outputs, unless they are absent, cut or damaged."""
        kept = _read_sealed(self._file)
        return with_outputs(self._job.notebook, kept) if kept else None

    def write(self, executed: NotebookNode) -> None:
        """Keep this notebook in place of the chapter's older ones, which go only once it is whole."""
        nbformat.write(executed, self._file)
        self._file.with_suffix(SEAL).write_bytes(checksum(self._file).encode())
        for older in set(_copies(self._job.name, self._profile, self._file.parent)) - {self._file}:
            older.unlink()
            older.with_suffix(SEAL).unlink(missing_ok=True)


def last_executed(path: Path, profile: str, cache: Path, dependencies: Callable[[Job], str]) -> NotebookNode | None:
    """A chapter as it was last executed at this profile, if it was. Its metadata says whether it is `outdated`."""
    with suppress(InputError):  # a notebook that is broken now has changed since
        job = prepare(path, profile)
        if current := Entry(job, cache, dependencies(job)).read():
            return current
    if notebook := any_copy(path.stem, profile, cache):
        notebook.metadata.outdated = True
    return notebook


def any_copy(name: str, profile: str, cache: Path) -> NotebookNode | None:
    """The chapter's executed notebook, whatever has changed since."""
    return next(filter(None, map(_read_sealed, _copies(name, profile, cache))), None)


def _copies(name: str, profile: str, cache: Path) -> list[Path]:
    return list(cache.glob(glob.escape(f"{name}.{profile}.") + "[0-9a-f]" * KEY_LENGTH + ".ipynb"))


def _read_sealed(file: Path) -> NotebookNode | None:
    seal = file.with_suffix(SEAL)
    if file.is_file() and seal.is_file() and seal.read_bytes() == checksum(file).encode():
        return nbformat.read(file, as_version=4)
    return None


def _checksums(value: Any) -> Any:
    """The checksum of each file that a parameter names."""
    if isinstance(value, list | tuple):
        return [_checksums(item) for item in value]
    if not isinstance(value, str | Path):
        return None
    path = os.path.expanduser(value)  # noqa: PTH111 (pathlib raises on some text that is no path)
    return checksum(Path(path)) if os.path.isfile(path) else None  # noqa: PTH113
