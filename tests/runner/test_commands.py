from importlib.metadata import version
from pathlib import Path

import pandas as pd
import pytest

from fracturebook import cohort, commands, runner
from fracturebook.cli import main


def test_build_caches_and_a_failure_keeps_the_last_good_book(home, capsys, monkeypatch):
    monkeypatch.delenv("GITHUB_REPOSITORY", raising=False)
    assert main(["build"]) == 0
    assert "toy: Real people" in capsys.readouterr().out
    assert pd.read_csv("_build/results.csv")["ours"].tolist() == [10]
    assert pd.read_csv("_build/claims.csv")["fair_test"].tolist() == ["supported"]
    front = Path("_build/html/book/index.html").read_text(encoding="utf-8")
    assert "toy.html#fb-sizes" in front
    assert f"fracturebook {version('fracturebook')}, built on" in front and "github.com" not in front
    assert Path("_build/html/results.csv").read_bytes() == Path("_build/results.csv").read_bytes()

    (home / "book/index.md").write_text("# Front\n\n[Dead](nowhere.md)\n")
    assert main(["build"]) == 1
    printed = capsys.readouterr()
    assert "toy: unchanged" in printed.out
    assert "nowhere" in printed.err

    with (home / "notebooks/toy.py").open("a") as script:
        script.write("1 / 0\n")
    assert main(["build"]) == 1
    assert "toy failed with ZeroDivisionError" in capsys.readouterr().err
    assert Path("_build/html/book/index.html").read_text(encoding="utf-8") == front
    assert main(["run", "toy", "--out", "_build"]) == 2


def test_run_converts_and_lists_its_parameters(home):
    out = Path("{my} 100%s [a-z] {0 $HOME")
    assert main(["run", "toy", "-p", "size", "7", "-p", "double", "false", "--out", str(out)]) == 0
    assert pd.read_csv(out / "results.csv")["ours"].tolist() == [7]
    page = (out / "html/index.html").read_text(encoding="utf-8")
    assert page.index("<style>.fb {") < page.index("A caption.")
    assert "differs from its profile: <code>size = 7</code>." in page
    assert str(home.parent) not in page + (out / "toy.ipynb").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "tooy"], "Did you mean 'toy'"),
        (["build", "--only", "tooy"], "Did you mean 'toy'"),
        (["run", "toy", "-p", "sise", "1"], "Did you mean 'size'"),
        (["run", "toy", "-p", "size", "many"], "valid integer"),
        (["run", "toy", "-p", "size", "0"], "greater than"),
        (["run", "toy", "-p", "profile", "full"], "--profile"),
    ],
)
def test_bad_usage_is_refused_before_anything_runs(home, capsys, arguments, message):
    assert main(arguments) == 2
    assert message in capsys.readouterr().err
    assert not Path("_build").exists()


@pytest.mark.parametrize("command", [["build", "--fetch"], ["run", "toy"]])
def test_a_sphinx_site_of_the_users_own_is_refused_before_any_work(home, monkeypatch, capsys, command):
    monkeypatch.delattr(commands, "fetch")
    Path("site/html").mkdir(parents=True)
    Path("site/html/thesis.html").touch()
    Path("site/html/.buildinfo").touch()
    assert main([*command, "--out", "site"]) == 2
    printed = capsys.readouterr()
    assert "thesis.html" in printed.err
    assert not printed.out
    assert Path("site/html/thesis.html").exists()


def test_a_run_on_the_users_rows_is_kept_out_of_git_from_its_start(home, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    script = home / "notebooks/toy.py"
    script.write_text(script.read_text().replace("double: bool", 'data_file: str = ""\ndouble: bool'))
    monkeypatch.setattr(cohort, "load_for_chapter", lambda *_, **__: None)
    monkeypatch.setattr(runner, "execute", interrupt)
    assert main(["run", "toy", "--out", "."]) == 1
    assert not Path(".gitignore").exists()
    assert main(["run", "toy", "-p", "data_file", "rows.csv", "--out", "."]) == 1
    assert {"/toy.ipynb", "/html"} <= set(Path(".gitignore").read_text().splitlines())


def test_the_repository_is_linked_where_the_build_knows_it(home, monkeypatch):
    monkeypatch.setenv("GITHUB_SERVER_URL", "https://example.org")
    monkeypatch.setenv("GITHUB_REPOSITORY", "us/book")
    assert main(["run", "toy", "--out", "mine"]) == 0
    assert 'href="https://example.org/us/book"' in Path("mine/html/index.html").read_text(encoding="utf-8")
