"""Execute jobs through papermill, in parallel, and only when something that they depend on has changed."""

import logging
import threading
import time
from collections.abc import Generator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing
from pathlib import Path

import joblib
import nbformat
from nbformat import NotebookNode
from tqdm import tqdm

from fracturebook.errors import InputError, RunError
from fracturebook.output.ignoring import make_ignored
from fracturebook.runner.book import Book
from fracturebook.runner.cache import Entry, last_executed
from fracturebook.runner.jobs import Job
from fracturebook.runner.kernels import Kernel

Attempt = Future[tuple[NotebookNode, float]]

log = logging.getLogger(__name__)
logging.getLogger("papermill").addHandler(logging.NullHandler())  # it would report a kernel that we ended as dead
# The progress bar's own lock needs a helper process, whose death with a closed terminal prints a warning.
tqdm.set_lock(threading.RLock())


def execute(job: Job, destination: Path) -> NotebookNode:
    """Run the job. `destination` appears only if every cell succeeds."""
    log.info("Executing %s", job.name)
    [(_, attempt)] = _execute_all([job], show_bar=True)
    executed, _ = attempt.result()
    nbformat.write(executed, destination)
    return executed


def execute_changed(jobs: Sequence[Job], cache: Path, dependencies: str) -> dict[str, NotebookNode]:
    """Each job's executed notebook, from the cache where its cells, parameters and dependencies are the same."""
    make_ignored(cache)
    entries = {job.name: Entry(job, cache, dependencies) for job in jobs}
    executed = {name: notebook for name, entry in entries.items() if (notebook := entry.read())}
    for job in jobs:
        log.info("%s: %s", job.name, "unchanged" if job.name in executed else "to execute")
    failures = []
    with closing(_execute_all([job for job in jobs if job.name not in executed], show_bar=False)) as attempts:
        for job, attempt in attempts:
            try:
                executed[job.name], seconds = attempt.result()
            except (InputError, RunError) as failure:  # the other chapters finish and are kept
                log.info("%s: failed", job.name)
                failures.append(failure)
            else:
                log.info("%s: done after %.0f s", job.name, seconds)
                entries[job.name].write(executed[job.name])
    if failures:
        raise type(failures[0])("\n\n".join(map(str, failures)))
    return {job.name: executed[job.name] for job in jobs}


def with_other_chapters(
    executed: Mapping[str, NotebookNode], book: Book, profile: str, cache: Path, dependencies: str
) -> dict[str, NotebookNode]:
    """These chapters, and every other as it was last executed, in the book's order."""
    chapters = {}
    for name in book.chapters:
        if name in executed:
            chapters[name] = executed[name]
        elif kept := last_executed(book.notebook(name), profile, cache, dependencies):
            log.info("%s: %s", name, "kept, but out of date" if kept.metadata.get("outdated") else "kept")
            chapters[name] = kept
        else:
            log.info("%s: left out, as it has not been executed at the %s profile", name, profile)
    return chapters


def _execute_all(jobs: Sequence[Job], show_bar: bool) -> Generator[tuple[Job, Attempt], None, None]:
    """Yield each job as it ends. Kernels do the work, and threads wait on them, so signals stay with the caller."""
    cores = joblib.cpu_count()
    workers = max(1, min(cores, len(jobs)))
    kernels = [Kernel(cores // workers) for _ in jobs]
    threads = ThreadPoolExecutor(workers)
    try:
        pending = {threads.submit(_run, job, kernel, show_bar): job for job, kernel in zip(jobs, kernels, strict=True)}
        while pending:
            # On Windows, Ctrl-C cannot end a wait that has no limit.
            for attempt in wait(pending, timeout=0.5, return_when=FIRST_COMPLETED).done:
                yield pending.pop(attempt), attempt
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for kernel in kernels:
            kernel.stop()
        threads.shutdown()


def _run(job: Job, kernel: Kernel, show_bar: bool) -> tuple[NotebookNode, float]:
    """The executed notebook, and the seconds that it took."""
    import papermill
    from jupyter_core.utils import ensure_event_loop
    from nbclient.exceptions import DeadKernelError

    start = time.monotonic()
    try:
        with closing(ensure_event_loop(prefer_selector_loop=True)), kernel.manager() as manager:
            notebook = papermill.execute_notebook(
                job.notebook,  # papermill is given no path, because it would read one as a template
                None,
                job.values,
                kernel_name="python3",
                language="python",
                kernel_manager_class=manager,
                progress_bar={"desc": job.name, "leave": False, "disable": None if show_bar else True},
                stdout_file=_Progress(),
                request_save_on_cell_execute=False,
            )
    except papermill.PapermillExecutionError as error:
        if error.ename == InputError.__name__:
            raise InputError(error.evalue) from None
        if error.ename == "XGBoostError" and "could not be loaded" in error.evalue:
            raise RunError("xgboost needs OpenMP. On macOS, run `brew install libomp`.") from None
        raise RunError(
            f"{job.name} failed with {error.ename}: {error.evalue}\nMend this cell, or the parameters that it "
            f"uses:\n{error.source}"
        ) from None
    except DeadKernelError:
        raise RunError(f"The kernel of {job.name} died, perhaps for lack of memory. Try a smaller run.") from None
    notebook.metadata.pop("papermill")  # holds local paths
    notebook.metadata.changed = job.changed
    return notebook, time.monotonic() - start


class _Progress:
    """Logs what a notebook prints, which is only its progress."""

    def write(self, text: str) -> None:
        if text.strip():
            log.info("%s", text.rstrip())

    def flush(self) -> None:
        """The log flushes each line itself."""
