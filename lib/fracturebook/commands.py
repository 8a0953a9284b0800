"""What each command does: joins the runner to the data and the report."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from fracturebook.data import downloads
from fracturebook.errors import InputError, RunError
from fracturebook.paths import HOME

COMPARE_FILES = [
    "report.html",
    "compare.ipynb",
    "metrics.csv",
    "predictions.csv",
    "validation_metrics.csv",
    "validation_predictions.csv",
]

log = logging.getLogger(__name__)


def fetch(mirror: Path | None = None) -> None:
    """Put every public data set in the cache."""
    downloads.fetch(mirror)
    log.info("Every public data set is in %s", downloads.cache_folder())


def build(out: Path, profile: str = "standard", only: Sequence[str] = (), download: bool = False) -> None:
    """Execute the chapters that changed, then write the book, results.csv and claims.csv."""
    from fracturebook import runner
    from fracturebook.report import records, scoreboard

    book = runner.Book(HOME)
    jobs = [runner.prepare(book.notebook(name), profile) for name in book.select(only)]
    if download:
        try:
            fetch()
        except RunError as error:
            log.warning("%s\nBuilding without them.", error)
    with runner.replacing(out) as draft:
        executed = runner.execute_changed(jobs, out / runner.CACHE, book.fingerprint(downloads.present()))
        found = records.collect(executed.values())
        records.write(found, draft)
        runner.render_book(book, executed, scoreboard.pages(found, profile), draft / "html")
    log.info("The book is at %s", out / "html" / "index.html")
    _list_skipped(found["skipped"])


def run(
    chapter: str, out: Path | None = None, profile: str = "standard", overrides: Sequence[tuple[str, str]] = ()
) -> None:
    """Execute one chapter, and write its notebook, page and results. Nothing is cached."""
    from fracturebook import runner
    from fracturebook.report import records

    book = runner.Book(HOME)
    job = runner.prepare(book.notebook(*book.select([chapter])), profile, dict(overrides))
    if job.values.get("data_file"):
        from fracturebook.cohort import load_cohort

        file, outcome, positive, strata = (
            job.values.get(n, "") for n in ("data_file", "outcome", "positive", "strata")
        )
        load_cohort(file, outcome, positive, strata=strata)  # a bad file is refused before a kernel starts
    out = out or Path("_build", "runs", chapter)
    _spare(filter(None, [job.values.get("data_file")]), out, ["results.csv", "claims.csv"])
    if (out / runner.CACHE).exists():
        raise InputError(f"{out} holds the book, which this run would replace. Choose another folder with --out.")
    with runner.replacing(out) as draft:
        executed = runner.execute(job, draft / f"{chapter}.ipynb")
        found = records.collect([executed])
        records.write(found, draft)
        runner.render_page(book, executed, draft / "html")
    log.info("The page is at %s", out / "html" / "index.html")
    _list_skipped(found["skipped"])


def compare(file: Path, out: Path, **options: Any) -> None:
    """Run the `compare` notebook on a user's file. The run touches neither the book nor its cache."""
    from fracturebook.cohort import choose_models, load_cohort, load_second

    # Whatever can be refused is refused here, before a kernel starts.
    choose_models(options["models"], bool(options["strata"]))
    reading = {name: options[name] for name in ("outcome", "positive", "strata", "group", "drop", "keep")}
    cohort = load_cohort(file, **reading)
    if options["validate"]:
        load_second(options["validate"], cohort, options["outcome"], options["strata"])
    del cohort
    _spare(filter(None, [file, options["validate"]]), out, COMPARE_FILES)

    from fracturebook import runner

    job = runner.prepare(runner.Book(HOME).notebook("compare"), overrides=options | {"data_file": str(file)})
    with runner.replacing(out) as draft:
        executed = runner.execute(replace(job, values=job.values | {"out": str(draft)}), draft / "compare.ipynb")
        page = runner.standalone_page(executed, f"Models compared on {file.name}")
        (draft / "report.html").write_text(page, encoding="utf-8")
        written = {entry.name for entry in draft.iterdir()}
    for stale in set(COMPARE_FILES) - written:  # an earlier run's validation must not pass for this one's
        (out / stale).unlink(missing_ok=True)
    log.info("The report is at %s", out / "report.html")


def _spare(inputs: Iterable[str | Path], out: Path, outputs: Iterable[str]) -> None:
    for clash in {Path(path).expanduser().resolve() for path in inputs} & {(out / name).resolve() for name in outputs}:
        raise InputError(f"The results would overwrite {clash}. Choose another --out.")


def _list_skipped(skipped: list[dict[str, str]]) -> None:
    if skipped:
        log.info("Not run for want of public data (`fracturebook fetch` downloads it):")
    for section in skipped:
        log.info("  %(chapter)s: %(section)s", section)
