"""Keep each chapter's executed notebook until something that it depends on changes."""

import glob
import hashlib
import os
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from fracturebook.runner.jobs import Job
from fracturebook.runner.ownership import checksum
from fracturebook.runner.pairs import fingerprint

CACHE = ".executed"
KEY_LENGTH = 16


class Entry:
    """A job's place in the cache: the notebook, and a checksum that is written after it."""

    def __init__(self, job: Job, cache: Path, dependencies: str) -> None:
        inputs = [fingerprint(job.notebook), job.values, _checksums(list(job.values.values())), dependencies]
        key = hashlib.sha256(repr(inputs).encode()).hexdigest()[:KEY_LENGTH]
        self._prefix = f"{job.name}.{job.values['profile']}."
        self._file = cache / f"{self._prefix}{key}.ipynb"
        self._seal = self._file.with_suffix(".sha256")

    def read(self) -> NotebookNode | None:
        """The notebook, unless it is absent, cut or damaged."""
        if self._file.is_file() and self._seal.is_file() and self._seal.read_bytes() == checksum(self._file).encode():
            return nbformat.read(self._file, as_version=4)
        return None

    def write(self, executed: NotebookNode) -> None:
        """Keep this notebook in place of the chapter's older ones."""
        for suffix in (".ipynb", ".sha256"):
            for older in self._file.parent.glob(glob.escape(self._prefix) + "[0-9a-f]" * KEY_LENGTH + suffix):
                older.unlink()
        nbformat.write(executed, self._file)
        self._seal.write_bytes(checksum(self._file).encode())


def _checksums(value: Any) -> Any:
    """The checksum of each file that a parameter names."""
    if isinstance(value, list | tuple):
        return [_checksums(item) for item in value]
    if not isinstance(value, str | Path):
        return None
    path = os.path.expanduser(value)  # noqa: PTH111 (pathlib raises on some text that is no path)
    return checksum(Path(path)) if os.path.isfile(path) else None  # noqa: PTH113
