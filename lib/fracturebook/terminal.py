"""How a command meets its terminal: progress, and the signals that end it."""

import logging
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")  # no system has them all


class Progress(logging.StreamHandler):
    """Prints progress, and lets the work go on in silence once nobody reads it, as after `| head`."""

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
