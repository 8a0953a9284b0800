"""Spare a process of ours, the command or a kernel, the seconds that it would waste as it starts and ends."""

import atexit
import gc
import sys


def trim() -> None:
    # nbformat imports jsonschema, which spends seconds on this optional checker of addresses. Notebooks never use it.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    atexit.register(gc.freeze)  # or Python searches every imported module for garbage as it exits


def load_ipython_extension(shell: object) -> None:
    trim()
