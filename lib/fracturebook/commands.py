"""What each command does: joins the runner to the data and the report."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from fracturebook.data import downloads
from fracturebook.errors import InputError, RunError
from fracturebook.paths import HOME

BOOK_FILES = ["html", "results.csv", "claims.csv"]
COMPARE_FILES = ["report.html", "compare.ipynb", "columns.csv", "metrics.csv", "predictions.csv"]
VALIDATION_FILES = ["validation_metrics.csv", "validation_predictions.csv"]
CHAPTER_READING = ("strata", "drop", "columns")
COMPARE_READING = (*CHAPTER_READING, "group", "keep", "predictors", "category", "number", "missing")
TIMING = ("time", "horizon", "competing", "case_control")

log = logging.getLogger(__name__)


def fetch(mirror: Path | None = None) -> None:
    """Put every public data set in the cache."""
    downloads.fetch(mirror)
    log.info("Every public data set is in %s", downloads.cache_folder())


def build(out: Path, profile: str = "standard", only: Sequence[str] = (), download: bool = False) -> None:
    """Execute the chapters that changed, or `only` these, then write the book, results.csv and claims.csv."""
    from fracturebook import runner
    from fracturebook.report import records, scoreboard

    book = runner.Book(HOME)
    jobs = [runner.prepare(book.notebook(name), profile) for name in book.select(only)]
    confidential = any(job.values.get("data_file") for job in jobs)
    with runner.replacing(out, BOOK_FILES, confidential=confidential) as draft:
        if download:
            try:
                fetch()
            except RunError as error:
                log.warning("%s\nBuilding without them.", error)
        cache = out / runner.CACHE
        dependencies = book.fingerprint(downloads.present())
        chosen = runner.execute_changed(jobs, cache, dependencies)
        executed = runner.with_other_chapters(chosen, book, profile, cache, dependencies)
        found = records.collect(executed.values())
        records.write(found, draft)
        runner.render_book(book, executed, scoreboard.pages(found, profile), draft / "html")
        records.write(found, draft / "html")  # only that folder is published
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
    out = out or Path("_build", "runs", chapter)
    if job.values.get("data_file"):
        from fracturebook.cohort import load_for_chapter

        reading = {name: job.values[name] for name in ("outcome", "positive", *CHAPTER_READING) if name in job.values}
        with _offering_columns(out, "-p columns"):  # a bad file is refused before a kernel starts
            load_for_chapter(job.values["data_file"], **reading)
    names = [f"{chapter}.ipynb", *BOOK_FILES]
    _spare(filter(None, [job.values.get("data_file"), job.values.get("columns")]), out, names)
    if (out / runner.CACHE).exists():
        raise InputError(f"{out} holds the book, which this run would replace. Choose another folder with --out.")
    with runner.replacing(out, names, confidential=bool(job.values.get("data_file"))) as draft:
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
    choose_models(options["models"], bool(options["strata"]), options["horizon"] is not None)
    with _offering_columns(out, "--columns"):
        reading = {name: options[name] for name in ("outcome", "positive", *COMPARE_READING, *TIMING)}
        cohort = load_cohort(file, **reading)
    if options["validate"]:
        load_second(options["validate"], cohort, missing=options["missing"], keep=options["keep"])
    del cohort
    _spare(filter(None, [file, options["validate"]]), out, [*COMPARE_FILES, *VALIDATION_FILES])

    from fracturebook import runner

    job = runner.prepare(runner.Book(HOME).notebook("compare"), overrides=options | {"data_file": str(file)})
    with runner.replacing(
        out,
        [*COMPARE_FILES, *VALIDATION_FILES] if options["validate"] else COMPARE_FILES,
        stale=VALIDATION_FILES,  # an earlier run's validation must not pass for this one's
        given_back=options.get("columns"),
        confidential=True,
    ) as draft:
        executed = runner.execute(replace(job, values=job.values | {"out": str(draft)}), draft / "compare.ipynb")
        page = runner.standalone_page(executed, f"Models compared on {file.name}")
        (draft / "report.html").write_text(page, encoding="utf-8")
    log.info("The report is at %s", out / "report.html")


@contextmanager
def _offering_columns(out: Path, option: str) -> Iterator[None]:
    """If the block stops on doubts about a file, leave our suggestions in `out` as a table to edit and give back."""
    from fracturebook.cohort import UnclearColumns, columns

    try:
        yield
    except UnclearColumns as stop:
        from fracturebook import runner
        from fracturebook.report.records import columns_text

        if runner.write_one(out, "columns.csv", columns_text(columns.as_table(stop.columns))):
            raise InputError(
                f"{stop}\n\nOr check {out / 'columns.csv'}, which has them all, and name it with {option}."
            ) from None
        raise


def _spare(inputs: Iterable[str | Path], out: Path, outputs: Iterable[str]) -> None:
    for clash in {Path(path).expanduser().resolve() for path in inputs} & {(out / name).resolve() for name in outputs}:
        raise InputError(f"The results would overwrite {clash}. Choose another --out.")


def _list_skipped(skipped: list[dict[str, str]]) -> None:
    if skipped:
        log.info("Not run for want of public data (`fracturebook fetch` downloads it):")
    for section in skipped:
        log.info("  %(chapter)s: %(section)s", section)
