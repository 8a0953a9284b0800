"""Keep results on a user's cohort out of git."""

from collections.abc import Iterable
from itertools import takewhile
from pathlib import Path

from fracturebook.errors import InputError

HEADING = b"# Added by fracturebook: these may hold patient data."


def make_ignored(folder: Path) -> None:
    """Create a folder that git ignores whole. One that exists is left as it is."""
    if not folder.exists():
        folder.mkdir(parents=True, exist_ok=True)
        (folder / ".gitignore").write_bytes(b"*\n")


def ignore(folder: Path, names: Iterable[str]) -> None:
    """Add to the end of the folder's .gitignore whichever of these names it lacks."""
    file = folder / ".gitignore"
    if file.is_symlink():
        raise InputError(f"{file} is a link, which git does not follow, so patient rows are not safe. Change --out.")
    text = file.read_bytes() if file.exists() else b""
    # A line that starts with ! may undo any rule above it.
    certain = set(takewhile(lambda line: not line.startswith(b"!"), reversed(text.splitlines())))
    missing = [rule for rule in (f"/{name}".encode() for name in names) if rule not in certain]
    if missing and b"*" not in certain:
        newline = b"\r\n" if b"\r\n" in text else b"\n"
        with file.open("ab") as stream:
            stream.write((newline if text else b"") + newline.join([HEADING, *missing]) + newline)
