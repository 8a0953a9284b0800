"""Execute jobs through papermill, in parallel, and only when something that they depend on has changed."""

import hashlib
import logging
import os
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import joblib
import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbformat import NotebookNode

from fracturebook.errors import InputError, RunError
from fracturebook.runner.jobs import Job
from fracturebook.runner.pairs import fingerprint

CACHE = ".executed"
THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")

log = logging.getLogger(__name__)


def execute(job: Job, destination: Path, cores: int | None = None) -> NotebookNode:
    """Run a staged copy of the job. `destination` appears only if every cell succeeds."""
    import papermill
    from nbclient.exceptions import DeadKernelError

    log.info("Executing %s", job.name)
    with TemporaryDirectory(dir=destination.parent) as stage:
        source, result = Path(stage, "source.ipynb"), Path(stage, "result.ipynb")
        nbformat.write(job.notebook, source)
        try:
            notebook = papermill.execute_notebook(
                source,
                result,
                job.values,
                kernel_name="python3",
                language="python",
                kernel_manager_class=_kernel(cores or joblib.cpu_count(), Path(stage, "kernel.log")),
                progress_bar={"desc": job.name, "leave": False, "disable": None if cores is None else True},
                stdout_file=sys.stdout,  # a notebook prints only its progress
                request_save_on_cell_execute=False,
            )
        except papermill.PapermillExecutionError as error:
            if error.ename == InputError.__name__:
                raise InputError(error.evalue) from None
            raise RunError(
                f"{job.name} failed with {error.ename}: {error.evalue}\nMend this cell, or the parameters that it "
                f"uses:\n{error.source}"
            ) from None
        except DeadKernelError:
            raise RunError(f"The kernel of {job.name} died, perhaps for lack of memory. Try a smaller run.") from None
        notebook.metadata.pop("papermill")  # holds local paths
        notebook.metadata.changed = job.changed
        nbformat.write(notebook, result)
        result.replace(destination)
    return nbformat.read(destination, as_version=4)


def execute_changed(jobs: Sequence[Job], cache: Path, dependencies: str) -> dict[str, NotebookNode]:
    """Each job's executed notebook, from the cache where its cells, parameters and dependencies are the same."""
    cache.mkdir(exist_ok=True)
    files = {job.name: cache / f"{job.name}.{job.values['profile']}.{_key(job, dependencies)}.ipynb" for job in jobs}
    stale = [job for job in jobs if not files[job.name].exists()]
    for job in jobs:
        log.info("%s: %s", job.name, "to execute" if job in stale else "unchanged")
    cores = joblib.cpu_count()
    workers = max(1, min(cores, len(stale)))
    attempts = joblib.Parallel(workers, return_as="generator_unordered", batch_size=1)(
        joblib.delayed(_attempt)(job, files[job.name], cores // workers) for job in stale
    )
    failures = []
    for name, seconds, failure in attempts:
        log.info("%s: %s after %.0f s", name, "failed" if failure else "done", seconds)
        failures += [failure] if failure else []
    if failures:
        raise type(failures[0])("\n\n".join(map(str, failures)))
    return {name: nbformat.read(file, as_version=4) for name, file in files.items()}


def _attempt(job: Job, file: Path, cores: int) -> tuple[str, float, Exception | None]:
    """Return a failure instead of raising it, so that the other chapters finish and are kept."""
    start = time.monotonic()
    try:
        execute(job, file, cores)
    except (InputError, RunError) as failure:
        return job.name, time.monotonic() - start, failure
    for older in set(file.parent.glob(f"{job.name}.{job.values['profile']}.*.ipynb")) - {file}:
        older.unlink()
    return job.name, time.monotonic() - start, None


def _key(job: Job, dependencies: str) -> str:
    return hashlib.sha256(repr([fingerprint(job.notebook), job.values, dependencies]).encode()).hexdigest()[:16]


def _kernel(cores: int, chatter: Path) -> type[AsyncKernelManager]:
    """A kernel of this very Python, whatever kernels the user has installed, held to its share of the cores."""
    limits = dict.fromkeys((*THREAD_LIMITS, "LOKY_MAX_CPU_COUNT"), str(cores))
    # Limits on threads would pass to joblib's workers, which otherwise divide the cores among themselves.
    environment = os.environ | (limits if cores < joblib.cpu_count() or cores == 1 else {})

    class OwnKernel(AsyncKernelManager):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options, kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))

        async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
            with chatter.open("w") as stream:
                await super().start_kernel(**options | {"env": environment, "stderr": stream})

    return OwnKernel
