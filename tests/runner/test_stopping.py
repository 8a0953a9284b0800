"""Real commands, stopped while their kernels' workers are busy."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from filelock import FileLock

from fracturebook import cli, runner
from fracturebook.output import write_one
from fracturebook.runner.pairs import sync

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="these signals are Unix's")

PATIENCE_SECONDS = 60
LAUNCH = """
import pathlib, signal, sys
from fracturebook import cli, commands
for number in (signal.SIGINT, signal.SIGHUP):  # whatever the tests were started under
    signal.signal(number, signal.SIG_DFL)
commands.HOME = pathlib.Path(sys.argv[1])
sys.exit(cli.main(sys.argv[2:]))
"""
# The kernel and each worker hold a lock, which only their end releases.
BUSY = """# %% tags=["parameters"]
profile: str = "quick"
size: int = 1

# %%
import pathlib, time, filelock, joblib

def work(name):
    with filelock.FileLock(f"{name}.lock"):
        pathlib.Path(f"{name}.busy").touch()
        time.sleep(200)

with filelock.FileLock("kernel.lock"):
    joblib.Parallel(2)(joblib.delayed(work)(name) for name in "ab")
"""


@contextmanager
def started(home, *arguments):
    command = [sys.executable, "-c", LAUNCH, str(home), *arguments, "--out", "out"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True) as process:
        try:
            yield process
        finally:
            process.kill()


def drafts():
    return list(Path("out/.fracturebook").glob("draft-*"))


@pytest.mark.parametrize(
    ("name", "command"), [("SIGHUP", "run toy"), ("SIGINT", "build"), ("SIGTERM", "run toy"), ("SIGKILL", "build")]
)
def test_a_stopped_command_leaves_no_worker_and_no_draft(home, name, command):
    script = home / "notebooks/toy.py"
    script.write_text(script.read_text().partition("# %% tags")[0] + BUSY)
    sync(script)
    with started(home, *command.split()) as process:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while len(list(Path().glob("*.busy"))) < 2:
            assert process.poll() is None, process.stderr.read()
            assert time.monotonic() < deadline, "the workers never started"
            time.sleep(0.05)
        assert drafts()
        os.killpg(process.pid, getattr(signal, name))  # to the whole group, as a terminal sends it
        _, errors = process.communicate(timeout=PATIENCE_SECONDS)
    for holder in ("kernel", "a", "b"):
        with FileLock(f"{holder}.lock", timeout=PATIENCE_SECONDS):
            pass
    if name == "SIGKILL":
        assert write_one(Path("out"), "next.txt", "The next run sweeps the draft.")
    else:
        assert process.returncode == 1
        assert errors.decode() == "fracturebook: interrupted. Earlier results are as they were.\n"
    assert not drafts()


def test_the_work_goes_on_when_nobody_reads_its_progress(home):
    with (home / "notebooks/toy.py").open("a") as script:
        script.write("print('progress')\n")
    with started(home, "run", "toy") as process:
        process.stdout.close()
        assert process.stderr.read() == b""
        assert process.wait() == 0
    assert Path("out/results.csv").exists()
    assert not drafts()


def test_a_stopped_first_build_keeps_its_finished_chapters(home, capsys, monkeypatch):
    waits = "\n# %%\nimport pathlib, time\n\ntime.sleep(0 if pathlib.Path('go').exists() else 200)\n"
    header = (home / "notebooks/toy.py").read_text().partition("# %% tags")[0]
    (home / "notebooks/slow.py").write_text(f'{header}# %% tags=["parameters"]\nprofile = ""\nsize = 1\n{waits}')
    with (home / "_toc.yml").open("a") as contents:
        contents.write("  - file: notebooks/slow\n")
    with started(home, "build") as process:
        assert any(line.startswith(b"toy: done") for line in process.stdout)
        os.killpg(process.pid, signal.SIGINT)
        process.communicate(timeout=PATIENCE_SECONDS)
    Path("go").touch()
    monkeypatch.setattr(runner, "render_book", lambda *given: given[-1].mkdir())
    assert cli.main(["build", "--out", "out"]) == 0
    assert "toy: unchanged\nslow: to execute\n" in capsys.readouterr().out
