"""Start kernels that, with their workers, cannot outlive the command."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import Any

import joblib
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager

GUARD = Path(__file__).with_name("guard.py")
THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


class Kernel:
    """One job's kernel: of this very Python, whatever kernels the user has installed, and held to `cores`."""

    def __init__(self, cores: int) -> None:
        self._cores = cores
        self._lock = Lock()
        self._stopped = False
        self._guard: subprocess.Popen[bytes] | None = None

    @contextmanager
    def manager(self) -> Iterator[type[AsyncKernelManager]]:
        """Yield the class through which papermill starts the kernel."""
        limits = dict.fromkeys((*THREAD_LIMITS, "LOKY_MAX_CPU_COUNT"), str(self._cores))
        # Limits on threads would pass to joblib's workers, which otherwise divide the cores among themselves.
        limited = self._cores < joblib.cpu_count() or self._cores == 1
        launch = {
            "env": os.environ | (limits if limited else {}),
            "stdout": subprocess.DEVNULL,
            "stderr": subprocess.DEVNULL,
            "independent": sys.platform == "win32",  # there, the guard finds workers only through a live kernel
        }
        watch = self._watch

        class Manager(AsyncKernelManager):
            def __init__(self, **options: Any) -> None:
                super().__init__(**options, kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))

            async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
                await super().start_kernel(**options | launch)
                watch(self.provisioner.process)  # type: ignore[union-attr]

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
