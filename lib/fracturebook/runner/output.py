"""Write a command's results so that a failed or interrupted run leaves the last good ones."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock, Timeout

from fracturebook.errors import InputError

SPHINX_MARK = ".buildinfo"


@contextmanager
def replacing(out: Path) -> Iterator[Path]:
    """Yield an empty folder. If the block succeeds, each entry in it replaces its namesake in `out`."""
    if out.is_file():
        raise InputError(f"{out} is a file. Give --out a folder.")
    pages = out / "html"
    if pages.exists() and not (pages / SPHINX_MARK).exists():
        raise InputError(f"{pages} was not written by fracturebook and would be replaced. Choose another --out.")
    if not out.exists():
        out.mkdir(parents=True)
        (out / ".gitignore").write_text("*\n")  # results on a user's cohort must not slip into a commit
    try:
        # Working inside `out` keeps a user's rows where they sent them, and makes each move a rename.
        with FileLock(out / ".lock", timeout=0), TemporaryDirectory(dir=out, prefix=".draft-") as scratch:
            draft = Path(scratch, "new")
            draft.mkdir()
            yield draft
            for entry in sorted(draft.iterdir()):
                if entry.is_dir() and (out / entry.name).exists():
                    (out / entry.name).rename(Path(scratch, f"old-{entry.name}"))
                entry.replace(out / entry.name)
    except Timeout:
        raise InputError(f"Another run is writing to {out}. Wait for it, or choose another --out.") from None
