"""How a command meets its terminal: progress, and the signals that end it."""

import logging
import os
import shutil
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")  # no system has them all
SHORTEST_GAP = 30  # seconds between the lines of status in a log
LONGEST_GAP = 300


class Progress(logging.StreamHandler):
    """Prints progress, and lets the work go on in silence once nobody reads it, as after `| head`.

    A record marked `status` is soon outdated. A terminal shows it on one line, which the next record overwrites. A log
    gets one now and then, more rarely as the work goes on.
    """

    def __init__(self, stream: TextIO) -> None:
        super().__init__(stream)
        self.terminator = ""
        self._on_terminal = self.stream.isatty()
        self._width_shown = 0
        self._first_status: float | None = None
        self._next_status = SHORTEST_GAP  # in seconds after the first

    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        is_status = getattr(record, "status", False)
        if not self._on_terminal:
            return text + "\n" if not is_status or (text and self._is_due(record.created)) else ""
        erasure = f"\r{' ' * self._width_shown}\r" if self._width_shown else ""
        if not is_status:
            self._width_shown = 0
            return f"{erasure}{text}\n"
        text = text[: shutil.get_terminal_size().columns - 1]  # a line that wraps cannot be overwritten
        self._width_shown = len(text)
        return erasure + text

    def _is_due(self, now: float) -> bool:
        if self._first_status is None:
            self._first_status = now
        gone = round(now - self._first_status)
        if gone < self._next_status:
            return False
        self._next_status = gone + min(max(gone // 5, SHORTEST_GAP), LONGEST_GAP)
        return True

    def handleError(self, record: logging.LogRecord) -> None:
        if isinstance(sys.exception(), OSError):
            with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
                os.dup2(nowhere.fileno(), self.stream.fileno())
        else:
            super().handleError(record)


@contextmanager
def interruptible() -> Iterator[None]:
    """Make every request to stop raise KeyboardInterrupt, once, so that a second cannot cut the clearing up short."""
    numbers = [getattr(signal, name) for name in STOP_SIGNALS if hasattr(signal, name)]
    heeded = [number for number in numbers if signal.getsignal(number) != signal.SIG_IGN]  # `nohup` keeps its meaning
    stopping = False

    def interrupt(*_: object) -> None:
        nonlocal stopping
        if not stopping:
            stopping = True
            raise KeyboardInterrupt

    before = {number: signal.signal(number, interrupt) for number in heeded}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
