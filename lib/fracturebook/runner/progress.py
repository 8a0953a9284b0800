"""How much work each chapter has done and has left. Work is in core-seconds: seconds times the cores that it held."""

import time
from collections.abc import Callable, Mapping, Sequence
from datetime import timedelta
from statistics import fmean

from nbformat import NotebookNode

from fracturebook.runner.cells import code_cells, code_of, is_authors_code

WORK = "core_seconds"  # in an executed cell's metadata
TRUSTED_SHARE = 0.1  # of a build, from which its own pace starts to count


class Meter:
    """One chapter's way through its cells, beside the work that each took when it was last executed."""

    def __init__(
        self, notebook: NotebookNode, last: NotebookNode | None = None, clock: Callable[[], float] = time.monotonic
    ) -> None:
        measured = {code_of(cell): cell.metadata.get(WORK) for cell in code_cells(last)} if last else {}
        self.expected: list[float | None] = [measured.get(code_of(cell)) for cell in code_cells(notebook)]
        self.done: list[float] = []
        self._clock = clock
        self._gains: list[float] = []  # when it was given each core

    @property
    def cores(self) -> int:
        return len(self._gains)

    def add_core(self) -> None:
        self._gains.append(self._clock())

    def cell_ended(self, cell: NotebookNode, **_: object) -> None:
        if is_authors_code(cell):
            cell.metadata[WORK] = round(self._in_this_cell(), 3)
            self.done.append(cell.metadata[WORK])

    def left(self, typical: float) -> float:
        """The work to come, if a cell that has not been timed takes a `typical` amount."""
        coming = [typical if work is None else work for work in self.expected[len(self.done) :]]
        if not coming:
            return 0
        # A cell that has overrun is taken to need as much again as its overrun.
        return abs(coming[0] - self._in_this_cell()) + sum(coming[1:])

    def _in_this_cell(self) -> float:
        now = self._clock()
        return sum(now - gained for gained in self._gains) - sum(self.done)


class Forecast:
    """The meters of a whole build."""

    def __init__(self, meters: Mapping[str, Meter], cores: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._meters = meters
        self._cores = cores
        self._clock = clock
        self._start = clock()

    def work_left(self, name: str) -> float:
        """With no cell timed yet, this only ranks the chapters, by their numbers of cells."""
        return self._meters[name].left(fmean(self._timed() or [1]))

    def status(self, running: Sequence[str], waiting: Sequence[str]) -> str:
        """One line, with what matters most first, as a narrow terminal cuts its end."""
        gone = timedelta(seconds=round(self._clock() - self._start))
        parts = [self._place(name) for name in running]
        if waiting:
            parts.append(f"{len(waiting)} waiting")
        return f"{gone} gone, {self._time_left([*running, *waiting])}: {', '.join(parts)}"

    def _place(self, name: str) -> str:
        meter = self._meters[name]
        return f"{name} {len(meter.done)}/{len(meter.expected)}"

    def _time_left(self, unfinished: Sequence[str]) -> str:
        expected = [work for meter in self._meters.values() for work in meter.expected]
        if len(self._timed()) <= TRUSTED_SHARE * len(expected):
            return "too early to say how long is left"
        seconds = sum(map(self.work_left, unfinished)) * self._pace() / self._cores
        amount = f"{max(1, round(seconds / 60))} min"
        if expected.count(None) > TRUSTED_SHARE * len(expected):
            return f"a first guess is {amount} left"
        return f"about {amount} left"

    def _timed(self) -> list[float]:
        """The work of each cell that has been timed, in this build or else in the last."""
        latest = [work for meter in self._meters.values() for work in meter.done + meter.expected[len(meter.done) :]]
        return [work for work in latest if work is not None]

    def _pace(self) -> float:
        """The work that cells take now, over what they took last time."""
        now = 0.0
        before = 0.0
        for meter in self._meters.values():
            for work, expected in zip(meter.done, meter.expected, strict=False):
                if expected is not None:
                    now += work
                    before += expected
        steadying = TRUSTED_SHARE * sum(self._timed()) + 1  # so that the first few cells cannot swing it
        return (now + steadying) / (before + steadying)
