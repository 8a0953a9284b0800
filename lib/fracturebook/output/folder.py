"""Write a command's results so that no file of the user's is lost, and a failed run leaves the last good ones."""

import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock, Timeout

from fracturebook.errors import InputError
from fracturebook.output.ignoring import ignore, make_ignored
from fracturebook.output.ownership import PRIVATE, Files, read_record, survey, under, write_record

MOST_NAMED = 8


class OccupiedError(InputError):
    """The results would replace something of the user's."""


@contextmanager
def replacing(
    out: Path,
    names: Sequence[str],
    *,
    stale: Sequence[str] = (),
    given_back: str | Path | None = None,
    confidential: bool = False,
) -> Iterator[Path]:
    """Yield an empty folder. If the block succeeds, each entry in it replaces its namesake in `out`.

    Parameters
    ----------
    out : Path
        The folder for the results.
    names : sequence of str
        The files and folders that the block writes. One that holds anything of the user's is refused at once.
    stale : sequence of str
        What an earlier run may have written and this one outdates. Removed if it is ours.
    given_back : path, optional
        An input whose edits the block carries into its namesake, and which may therefore be replaced.
    confidential : bool
        Whether to keep `names` out of git even in a folder that already exists.
    """
    _check_folder(out)
    record = read_record(out)
    targets = [*names, *(name for name in stale if under(record, [name]))]
    returned = [name for name in names if _is_same(out / name, given_back)]
    edited = survey(out, returned) - record
    _refuse_others(out, targets, record | edited)
    with _scratch(out) as scratch:
        if confidential:
            ignore(out, names)
        draft = scratch / "new"
        draft.mkdir()
        yield draft
        written = [entry.name for entry in draft.iterdir()]
        targets = sorted(set(targets) - set(returned) | set(written))
        record = read_record(out)
        _refuse_others(out, targets, record | edited)  # the user may have saved something during the run
        # A file that carries edits stays the user's, so that a later run without it cannot discard them.
        ours = survey(draft, set(written) - {name for name, _ in edited})
        write_record(out, record | ours)  # true however far the swap gets
        _swap(out, draft, scratch / "old", targets)
        write_record(out, record - under(record, targets) | ours)


def write_one(out: Path, name: str, text: str) -> bool:
    """Write one file into `out` as ours, kept out of git, and leave other results alone.

    Returns
    -------
    bool
        False, with nothing written, if a file of the user's own, or one that they edited, has that name.
    """
    with suppress(OccupiedError):
        with replacing(out, [name], confidential=True) as draft:
            (draft / name).write_text(text, encoding="utf-8", newline="")
        return True
    return False


def _check_folder(out: Path) -> None:
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file. Give --out a folder.")
    private = out / PRIVATE
    if private.is_symlink() or private.is_file():
        raise InputError(f"{private} was not written by fracturebook, which needs that name. Choose another --out.")


def _is_same(output: Path, given: str | Path | None) -> bool:
    if not given or output.is_symlink() or not output.is_file():
        return False
    source = Path(given).expanduser()
    return source.exists() and output.samefile(source)


def _refuse_others(out: Path, names: Iterable[str], replaceable: Files) -> None:
    others = sorted(path for path, _ in survey(out, names) - replaceable)
    if not others:
        return
    if len(others) > MOST_NAMED:  # a whole site must not crowd out the files beside it
        others.sort(key=lambda path: path.count("/"))
    listed = ", ".join(str(out / path) for path in others[:MOST_NAMED])
    if len(others) > MOST_NAMED:
        listed += f" and {len(others) - MOST_NAMED} more"
    message = (
        f"The results would replace files that were edited, or that fracturebook has no record of writing: {listed}. "
        "Choose another --out, or move them away. Results of release 0.1.0 have no record: delete them once."
    )
    if "columns.csv" in others:
        message += f' To use your edits, add --columns "{out / "columns.csv"}".'
    raise OccupiedError(message)


@contextmanager
def _scratch(out: Path) -> Iterator[Path]:
    """Lock `out` and yield a folder inside it, which keeps rows where the user sent them and makes a move a rename."""
    private = out / PRIVATE
    make_ignored(out)
    make_ignored(private)
    try:
        lock = FileLock(private / "lock").acquire(timeout=0)
    except Timeout:
        raise InputError(f"Another run is writing to {out}. Wait for it, or choose another --out.") from None
    with lock:
        for abandoned in private.glob("draft-*"):  # by a run that was killed outright
            shutil.rmtree(abandoned, ignore_errors=True)
        with TemporaryDirectory(dir=private, prefix="draft-") as scratch:
            yield Path(scratch)


def _swap(out: Path, new: Path, old: Path, names: Iterable[str]) -> None:
    """Replace all the names or none: Windows, for one, will not move a file that is open in a spreadsheet."""
    old.mkdir()
    with ExitStack() as undo:
        for name in names:
            for source, target in ((out / name, old / name), (new / name, out / name)):
                if source.exists():
                    undo.callback(_move_back, target, source)
                    source.rename(target)
        undo.pop_all()


def _move_back(target: Path, source: Path) -> None:
    if not source.exists():
        target.rename(source)
