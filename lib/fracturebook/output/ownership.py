"""Tell the files that fracturebook wrote in a folder from the user's own, by a record of checksums."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

PRIVATE = ".fracturebook"  # holds the record, the lock and the draft
RECORD = f"{PRIVATE}/written.json"
LITTER = (".DS_Store", "Thumbs.db")  # left by merely looking at a folder

Files = set[tuple[str, str]]  # each file's path within a folder, and its checksum


def checksum(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def survey(folder: Path, names: Iterable[str]) -> Files:
    """The files now at or under these names. A link is not followed, and has a checksum that no record holds."""
    found: Files = set()
    for name in names:
        path = folder / name
        if path.is_symlink():
            found.add((name, ""))
        elif path.is_dir():
            found |= survey(folder, [f"{name}/{entry.name}" for entry in path.iterdir() if entry.name not in LITTER])
        elif path.exists():
            found.add((name, checksum(path) if path.is_file() else ""))
    return found


def under(files: Files, names: Iterable[str]) -> Files:
    tops = set(names)
    return {(path, digest) for path, digest in files if path.partition("/")[0] in tops}


def read_record(folder: Path) -> Files:
    """With no readable record, nothing counts as ours."""
    try:
        return {(path, digest) for path, digest in json.loads((folder / RECORD).read_bytes())}
    except (FileNotFoundError, ValueError, TypeError):
        return set()


def write_record(folder: Path, files: Files) -> None:
    unfinished = folder / f"{RECORD}.new"
    unfinished.write_text(json.dumps(sorted(files)), encoding="utf-8")
    unfinished.replace(folder / RECORD)
