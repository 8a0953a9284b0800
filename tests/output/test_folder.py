import subprocess
import sys
from pathlib import Path

import pytest

from fracturebook.errors import InputError
from fracturebook.output import replacing, write_one

RESULTS = {"report.html": "first", "columns.csv": "first", "html/index.html": "first"}
needs_links = pytest.mark.skipif(sys.platform == "win32", reason="a link needs special rights on Windows")


@pytest.fixture
def out(tmp_path):
    folder = tmp_path / "my {results} [1] 5%"
    folder.mkdir()
    return folder


def fill(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)


def publish(out, files, **options):
    with replacing(out, sorted({name.split("/")[0] for name in files}), **options) as draft:
        fill(draft, files)


def contents(out):
    files = {path.relative_to(out).as_posix(): path for path in out.rglob("*") if path.is_file()}
    return {name: path.read_text() for name, path in files.items() if not name.startswith((".fracturebook", ".git"))}


def seen_by_git(folder):
    subprocess.run(["git", "init", "-q"], cwd=folder, check=True)
    listing = ["git", "ls-files", "--others", "--exclude-per-directory=.gitignore"]
    return set(subprocess.check_output(listing, cwd=folder, text=True).splitlines())


def test_our_results_are_replaced_and_the_users_files_stay(out):
    own = {"notes.txt": "mine", ".lock": "mine", ".draft-1/essay.txt": "mine", "theirs.csv": "mine"}
    fill(out, own)
    publish(out, RESULTS | {"html/old.html": "first", "validation.csv": "first"})
    fill(out, {"html/.DS_Store": "litter"})
    second = dict.fromkeys(RESULTS, "second")
    publish(out, second, stale=["validation.csv", "theirs.csv"])
    assert contents(out) == own | second


@pytest.mark.parametrize("earlier_run", [False, True])
@pytest.mark.parametrize("name", [*RESULTS, "html/mine.txt"])
def test_a_users_file_or_edit_is_refused_by_name(out, name, earlier_run):
    if earlier_run:
        publish(out, RESULTS)
    fill(out, {name: "mine"})
    before = sorted(out.rglob("*"))
    with pytest.raises(InputError, match=Path(name).name), replacing(out, ["report.html", "columns.csv", "html"]):
        pytest.fail("the work began")
    assert sorted(out.rglob("*")) == before
    assert contents(out)[name] == "mine"


def test_an_edited_stale_file_is_not_deleted(out):
    publish(out, {"validation.csv": "first"})
    fill(out, {"validation.csv": "mine"})
    with pytest.raises(InputError, match=r"validation\.csv"):
        publish(out, RESULTS, stale=["validation.csv"])
    assert contents(out) == {"validation.csv": "mine"}


def test_a_file_saved_during_the_run_is_kept(out):
    with pytest.raises(InputError, match=r"report\.html"), replacing(out, ["report.html"]) as draft:
        fill(draft, {"report.html": "ours"})
        fill(out, {"report.html": "mine"})
    assert contents(out) == {"report.html": "mine"}


@needs_links
@pytest.mark.parametrize("name", ["report.html", "html"])
def test_a_link_is_the_users_even_to_a_copy_of_ours(out, tmp_path, name):
    publish(out, RESULTS)
    (out / name).rename(tmp_path / name)
    (out / name).symlink_to(tmp_path / name)
    with pytest.raises(InputError, match=name):
        publish(out, RESULTS)
    assert (out / name).is_symlink()


def test_a_damaged_record_vouches_for_nothing(out):
    publish(out, RESULTS)
    fill(out, {".fracturebook/written.json": '[["report'})
    with pytest.raises(InputError, match="no record"):
        publish(out, RESULTS)


def test_edits_that_were_given_back_survive_a_later_run_without_them(out):
    assert write_one(out, "columns.csv", "guessed")
    fill(out, {"columns.csv": "edited"})
    for _ in range(2):
        publish(out, RESULTS | {"columns.csv": "edited, tidied"}, given_back=out / "columns.csv")
    with pytest.raises(InputError, match="--columns"):
        publish(out, RESULTS)
    assert not write_one(out, "columns.csv", "guessed")
    assert contents(out)["columns.csv"] == "edited, tidied"


def test_one_file_is_written_as_ours_beside_earlier_results(out):
    publish(out, RESULTS)
    assert write_one(out, "columns.csv", "doubts")
    assert contents(out) == RESULTS | {"columns.csv": "doubts"}
    publish(out, RESULTS)
    assert contents(out) == RESULTS


def test_a_file_that_cannot_be_moved_undoes_the_whole_swap(out, monkeypatch):
    publish(out, RESULTS)
    rename = Path.rename

    def held_open(source, target):
        if source == out / "report.html":
            raise PermissionError
        return rename(source, target)

    with monkeypatch.context() as patch, pytest.raises(PermissionError):
        patch.setattr(Path, "rename", held_open)
        publish(out, dict.fromkeys(RESULTS, "second"))
    assert contents(out) == RESULTS
    publish(out, RESULTS)


def test_a_second_run_is_refused_and_spares_the_firsts_draft(out):
    with replacing(out, ["report.html"]) as draft:
        fill(draft, {"report.html": "first"})
        with pytest.raises(InputError, match="Another run"):
            publish(out, RESULTS)
    assert contents(out) == {"report.html": "first"}


@pytest.mark.parametrize("rules", [None, b"*.log", b"# caf\xe9\r\n*.log\r\n", b"*\n!*/\n!*.csv\n!.gitignore\n"])
def test_git_sees_the_users_files_and_no_patient_rows(out, rules):
    own = {"mine.csv": "", "deeper/predictions.csv": ""}
    fill(out, own)
    if rules:
        (out / ".gitignore").write_bytes(rules)
    with replacing(out, ["predictions.csv"], confidential=True) as draft:
        fill(draft, {"predictions.csv": "rows"})
        assert seen_by_git(out) == {".gitignore", *own}
    assert seen_by_git(out) == {".gitignore", *own}
    once = (out / ".gitignore").read_bytes()
    assert once.splitlines()[: len((rules or b"").splitlines())] == (rules or b"").splitlines()
    publish(out, {"predictions.csv": "rows"}, confidential=True)
    assert (out / ".gitignore").read_bytes() == once


def test_git_sees_nothing_in_a_new_folder(out):
    publish(out / "new", RESULTS)
    assert seen_by_git(out) == set()


@needs_links
def test_a_linked_gitignore_is_not_written_through(out, tmp_path):
    fill(tmp_path, {"shared": "*.log"})
    (out / ".gitignore").symlink_to(tmp_path / "shared")
    with pytest.raises(InputError, match="is a link"):
        publish(out, RESULTS, confidential=True)
    assert (tmp_path / "shared").read_text() == "*.log"
