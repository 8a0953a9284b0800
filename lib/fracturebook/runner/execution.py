"""Execute jobs through papermill, in parallel, and only when something that they depend on has changed."""

import logging
import threading
import time
from collections.abc import Callable, Generator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import joblib
import nbformat
from nbformat import NotebookNode
from tqdm import tqdm

from fracturebook.errors import InputError, RunError
from fracturebook.output.ignoring import make_ignored
from fracturebook.runner.book import Book
from fracturebook.runner.cache import Entry, any_copy, last_executed
from fracturebook.runner.jobs import Job
from fracturebook.runner.kernels import Kernel
from fracturebook.runner.progress import Forecast, Meter

Attempt = Future[tuple[NotebookNode, float]]
STATUS = {"status": True}  # marks a line that the next one outdates

log = logging.getLogger(__name__)
logging.getLogger("papermill").addHandler(logging.NullHandler())  # it would report a kernel that we ended as dead
# The progress bar's own lock needs a helper process, whose death with a closed terminal prints a warning.
tqdm.set_lock(threading.RLock())


def execute(job: Job, destination: Path) -> NotebookNode:
    """Run the job. `destination` appears only if every cell succeeds."""
    log.info("Executing %s", job.name)
    [(_, attempt)] = _execute_all([job], {job.name: Meter(job.notebook)}, alone=True)
    executed, _ = attempt.result()
    nbformat.write(executed, destination)
    return executed


def execute_changed(jobs: Sequence[Job], cache: Path, dependencies: Callable[[Job], str]) -> dict[str, NotebookNode]:
    """Each job's executed notebook, from the cache where its code, parameters and dependencies are the same."""
    make_ignored(cache)
    entries = {job.name: Entry(job, cache, dependencies(job)) for job in jobs}
    executed = {name: notebook for name, entry in entries.items() if (notebook := entry.read())}
    for job in jobs:
        log.info("%s: %s", job.name, "unchanged" if job.name in executed else "to execute")
    changed = [job for job in jobs if job.name not in executed]
    meters = {job.name: Meter(job.notebook, any_copy(job.name, job.values["profile"], cache)) for job in changed}
    failures = []
    with closing(_execute_all(changed, meters, alone=False)) as attempts:
        for job, attempt in attempts:
            try:
                executed[job.name], seconds = attempt.result()
            except (InputError, RunError) as failure:  # the other chapters finish and are kept
                log.info("%s: failed", job.name)
                failures.append(failure)
            else:
                entries[job.name].write(executed[job.name])
                log.info("%s: done after %.0f s", job.name, seconds)
    if failures:
        raise type(failures[0])("\n\n".join(map(str, failures)))
    return {job.name: executed[job.name] for job in jobs}


def with_other_chapters(
    executed: Mapping[str, NotebookNode], book: Book, profile: str, cache: Path, dependencies: Callable[[Job], str]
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


def _execute_all(
    jobs: Sequence[Job], meters: Mapping[str, Meter], alone: bool
) -> Generator[tuple[Job, Attempt], None, None]:
    """Yield each job as it ends. Kernels do the work, and threads wait on them, so signals stay with the caller.

    The longest jobs start first, on a core each. Once none waits, a free core goes to the one with most work left for
    each core that it has. No core is given twice, so a chapter that times its models is not slowed by another.
    """
    cores = joblib.cpu_count()
    forecast = Forecast(meters, cores)
    by_name = {job.name: job for job in jobs}
    waiting = sorted(by_name, key=forecast.work_left, reverse=True)
    running: dict[str, Attempt] = {}
    shares = TemporaryDirectory(ignore_cleanup_errors=True)
    kernels = {name: Kernel(Path(shares.name, name) if len(jobs) > 1 else None) for name in by_name}
    threads = ThreadPoolExecutor(cores)

    def give_core(name: str) -> None:
        kernels[name].add_core()
        meters[name].add_core()

    try:
        while waiting or running:
            for _ in range(cores - sum(meters[name].cores for name in running)):
                if waiting:
                    name = waiting.pop(0)
                    give_core(name)
                    running[name] = threads.submit(_run, by_name[name], kernels[name], meters[name], alone)
                else:
                    give_core(max(running, key=lambda name: forecast.work_left(name) / meters[name].cores))
            if not alone:
                log.info("%s", forecast.status(list(running), waiting), extra=STATUS)
            # On Windows, Ctrl-C cannot end a wait that has no limit.
            wait(running.values(), timeout=0.5, return_when=FIRST_COMPLETED)
            for name in [name for name, attempt in running.items() if attempt.done()]:
                yield by_name[name], running.pop(name)
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for kernel in kernels.values():
            kernel.stop()
        threads.shutdown()
        shares.cleanup()
        if not alone:
            log.info("", extra=STATUS)


def _run(job: Job, kernel: Kernel, meter: Meter, show_bar: bool) -> tuple[NotebookNode, float]:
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
                on_cell_executed=meter.cell_ended,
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
