"""Real kernels, which say how many cores they were given."""

import logging

import joblib
from nbformat.v4 import new_code_cell, new_notebook

from fracturebook.runner import Job, execute_changed
from fracturebook.runner.cache import Entry
from fracturebook.runner.progress import WORK
from fracturebook.runner.share import LIMIT_VARIABLE

START = """
import os, pathlib, time

def cores():
    return int(os.environ["LOKY_MAX_CPU_COUNT"])

def until(condition):
    deadline = time.monotonic() + 60
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
"""
LONG = """
first = cores()
pathlib.Path("started").touch()
until(lambda: cores() == 3)
import numpy, threadpoolctl
blas = {pool["num_threads"] for pool in threadpoolctl.threadpool_info()}
first, cores(), blas
"""
SHORT = "until(pathlib.Path('started').exists)\ncores()"


def job(name, source, cache, last_work):
    cells = [new_code_cell("", metadata={"tags": ["parameters"]}), new_code_cell(START + source)]
    made = Job(name, new_notebook(cells=cells), {"profile": "quick"}, {})
    cells[1].metadata[WORK] = last_work
    Entry(made, cache, "an older library").write(made.notebook)
    return made


def test_spare_cores_go_to_the_longest_and_a_running_cell_gains_those_that_come_free(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(joblib, "cpu_count", lambda: 3)
    jobs = [job("short", SHORT, tmp_path, 1), job("long", LONG, tmp_path, 1000)]
    executed = execute_changed(jobs, tmp_path, lambda job: "")
    said = {name: notebook.cells[-1].outputs[0].data["text/plain"] for name, notebook in executed.items()}
    assert said == {"short": "1", "long": "(2, 3, {1})"}
    assert executed["long"].cells[-1].metadata[WORK] != 1000  # timed afresh, for the next build


def test_joblib_reads_its_limit_at_each_call(monkeypatch):
    monkeypatch.delenv(LIMIT_VARIABLE, raising=False)
    cores = joblib.cpu_count()
    for limit in (1, cores):
        monkeypatch.setenv(LIMIT_VARIABLE, str(limit))
        assert joblib.effective_n_jobs(-1) == limit


def test_the_longest_starts_first(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(joblib, "cpu_count", lambda: 1)
    monkeypatch.setattr(logging.getLogger("fracturebook"), "handlers", [caplog.handler])
    monkeypatch.setattr(logging.getLogger("fracturebook"), "propagate", False)
    caplog.set_level(logging.INFO, "fracturebook")
    jobs = [job("short", "", tmp_path, 60), job("long", "", tmp_path, 540)]
    assert list(execute_changed(jobs, tmp_path, lambda job: "")) == ["short", "long"]
    assert next(line for line in caplog.messages if " gone, " in line).endswith(
        "about 10 min left: long 0/1, 1 waiting"
    )
    assert [line.partition(":")[0] for line in caplog.messages if "done after" in line] == ["long", "short"]
