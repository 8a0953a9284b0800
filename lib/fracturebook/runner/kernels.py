"""Start kernels that, with their workers, cannot outlive the command."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager

from fracturebook import startup
from fracturebook.runner import share

GUARD = Path(__file__).with_name("guard.py")
THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


class Kernel:
    """One job's kernel: of this very Python, whatever kernels the user has installed.

    It may use all the cores or, given a `share_file`, one for each call of `add_core`.
    """

    def __init__(self, share_file: Path | None = None) -> None:
        self._share_file = share_file
        self._lock = Lock()
        self._stopped = False
        self._guard: subprocess.Popen[bytes] | None = None

    def add_core(self) -> None:
        """Let the kernel's next parallel call start one more worker."""
        if self._share_file:
            with self._share_file.open("ab") as cores:
                cores.write(b".")

    @contextmanager
    def manager(self) -> Iterator[type[AsyncKernelManager]]:
        """Yield the class through which papermill starts the kernel."""
        # One thread a process, here and in joblib's workers, so that no sum's rounding depends on the cores.
        limits = dict.fromkeys(THREAD_LIMITS, "1")
        extensions = [f"--ext={startup.__name__}"]
        if self._share_file:
            limits[share.FILE_VARIABLE] = str(self._share_file)
            limits[share.LIMIT_VARIABLE] = str(self._share_file.stat().st_size)
            extensions.append(f"--ext={share.__name__}")
        launch = {
            "env": os.environ | limits,
            "stdout": subprocess.DEVNULL,
            "stderr": subprocess.DEVNULL,
            "independent": sys.platform == "win32",  # there, the guard finds workers only through a live kernel
        }
        watch = self._watch
        stop = self.stop

        class Manager(AsyncKernelManager):
            def __init__(self, **options: Any) -> None:
                super().__init__(**options, kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))

            async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
                options["extra_arguments"] = [*options.get("extra_arguments", []), *extensions]
                await super().start_kernel(**options | launch)
                watch(self.provisioner.process)  # type: ignore[union-attr]

            async def shutdown_kernel(self, *arguments: Any, **options: Any) -> None:  # type: ignore[override]
                stop()  # asked politely, a kernel waits seconds for joblib's tracker, which is waiting for the kernel
                await super().shutdown_kernel(*arguments, **options)

        try:
            yield Manager
        finally:
            self.stop()

    def stop(self) -> None:
        """End the kernel and its workers, now or as soon as it starts. Any thread may call this."""
        with self._lock:
            self._stopped = True
            if self._guard:
                self._guard.communicate()
                self._guard = None

    def _watch(self, process: "subprocess.Popen[bytes]") -> None:
        with self._lock:
            self._process = process  # while this is held, Windows cannot give its number to another process
            self._guard = subprocess.Popen(
                [sys.executable, "-I", "-S", str(GUARD), str(process.pid)],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                # These put it beyond the reach of the terminal's signals, on Unix and on Windows.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        if self._stopped:
            self.stop()
