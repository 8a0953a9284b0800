"""The stop: every doubt about a file at once, each with the options that settle it."""

import os
import shlex
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass

from fracturebook.cohort.columns import Column
from fracturebook.errors import InputError


@dataclass(frozen=True)
class Doubt:
    """A guess that would change the answer if it were wrong."""

    columns: tuple[str, ...]
    finding: str
    options: tuple[tuple[str, str], ...]  # what we suggest, as (flag, value)
    otherwise: str  # what to do if the suggestion is wrong


class UnclearColumns(InputError):
    """The run stops until the doubts are settled. `columns` is the table with every suggestion taken."""

    def __init__(self, file: str, doubts: Sequence[Doubt], columns: Sequence[Column], remedy: str = "") -> None:
        self.file = file
        self.doubts = doubts
        self.columns = columns
        lines = [f"A wrong guess about these columns of {file} would change the answer, so nothing was run."]
        for doubt in doubts:
            lines += ["", f"* {', '.join(doubt.columns)}: {doubt.finding}"]
            if not remedy:
                lines += [f"  Suggested: {_typed(doubt.options)}", f"  {doubt.otherwise}"]
        everything = [option for doubt in doubts for option in doubt.options]
        lines += ["", remedy or f"To take every suggestion, run again with:\n  {_typed(everything)}"]
        super().__init__("\n".join(lines))


def _typed(options: Sequence[tuple[str, str]]) -> str:
    """The options as they can be pasted into this system's shell."""
    arguments = []
    for flag, value in dict.fromkeys(options):
        mistaken_for_a_flag = value.startswith("-") and not value[1:].replace(".", "", 1).isdigit()
        arguments += [f"{flag}={value}"] if mistaken_for_a_flag else [flag, value]
    return subprocess.list2cmdline(arguments) if os.name == "nt" else shlex.join(arguments)
