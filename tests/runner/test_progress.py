"""The forecast and its display, on a clock that the tests set."""

import io
import logging
from types import SimpleNamespace

import pytest
from nbformat.v4 import new_code_cell, new_notebook

from fracturebook.runner.progress import WORK, Forecast, Meter
from fracturebook.terminal import Progress


@pytest.fixture
def clock():
    clock = SimpleNamespace(now=0)
    clock.read = lambda: clock.now
    return clock


def timed(*works):
    return new_notebook(cells=[new_code_cell(f"x{place}", metadata={WORK: work}) for place, work in enumerate(works)])


def test_work_counts_each_core_from_when_it_was_given(clock):
    notebook = timed(None, None)
    meter = Meter(notebook, clock=clock.read)
    meter.add_core()
    clock.now = 10
    meter.add_core()
    clock.now = 15
    meter.cell_ended(notebook.cells[0])
    clock.now = 18
    meter.cell_ended(notebook.cells[1])
    assert [cell.metadata[WORK] for cell in notebook.cells] == [20, 6]


def test_an_edited_cell_leaves_the_times_of_the_others():
    edited = timed(None, None)
    edited.cells.insert(1, new_code_cell("new"))
    assert Meter(edited, timed(5, 7)).expected == [5, None, 7]


def test_the_time_left_follows_the_last_build_and_then_this_one_s_pace(clock):
    last = {"long": timed(600, 1200), "short": timed(600)}
    meters = {name: Meter(notebook, notebook, clock.read) for name, notebook in last.items()}
    forecast = Forecast(meters, 2, clock.read)
    meters["long"].add_core()
    assert forecast.status(["long"], ["short"]) == "0:00:00 gone, about 20 min left: long 0/2, 1 waiting"
    clock.now = 240
    assert "about 18 min left" in forecast.status(["long"], ["short"])
    clock.now = 1200  # half the speed, so the 15 minutes that were left become nearly 30
    meters["long"].cell_ended(last["long"].cells[0])
    assert forecast.status(["long"], ["short"]) == "0:20:00 gone, about 25 min left: long 1/2, 1 waiting"


def test_a_first_build_guesses_only_once_it_has_timed_some_cells(clock):
    notebook = timed(*[None] * 10)
    meter = Meter(notebook, clock=clock.read)
    forecast = Forecast({"toy": meter}, 1, clock.read)
    meter.add_core()
    assert "too early to say" in forecast.status(["toy"], [])
    for cell in notebook.cells[:2]:
        clock.now += 60
        meter.cell_ended(cell)
    assert "a first guess is 8 min left" in forecast.status(["toy"], [])


def show(handler, text, **fields):
    handler.handle(logging.makeLogRecord({"msg": text, **fields}))


def test_a_log_gets_few_lines_of_status_and_every_other_line():
    log = io.StringIO()
    handler = Progress(log)
    for second in range(3600):
        show(handler, f"at {second}", status=True, created=second)
    show(handler, "toy: done")
    show(handler, "", status=True, created=9999)
    lines = log.getvalue().split("\n")
    assert lines[:3] == ["at 30", "at 60", "at 90"]
    assert lines[-2:] == ["toy: done", ""]
    assert 12 < len(lines) < 30
    assert "\r" not in log.getvalue()


def test_a_terminal_keeps_one_line_of_status_that_fits(monkeypatch):
    def screen():
        lines = []
        for line in terminal.getvalue().split("\n"):
            seen = ""
            for written in line.split("\r"):
                seen = written + seen[len(written) :]
            lines.append(seen.rstrip())
        return lines

    monkeypatch.setenv("COLUMNS", "11")
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    handler = Progress(terminal)
    show(handler, "a status that is too long", status=True)
    assert screen() == ["a status t"]
    show(handler, "done")
    show(handler, "longer", status=True)
    show(handler, "next", status=True)
    assert screen() == ["done", "next"]
    show(handler, "", status=True)
    assert screen() == ["done", ""]
