"""What each command does: joins the runner to the data and the report."""

import logging
from collections.abc import Sequence
from pathlib import Path

from fracturebook.data import downloads
from fracturebook.errors import InputError, RunError
from fracturebook.paths import HOME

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
    if (out / runner.CACHE).exists():
        raise InputError(f"{out} holds the book, which this run would replace. Choose another folder with --out.")
    with runner.replacing(out) as draft:
        executed = runner.execute(job, draft / f"{chapter}.ipynb")
        found = records.collect([executed])
        records.write(found, draft)
        runner.render_page(book, executed, draft / "html")
    log.info("The page is at %s", out / "html" / "index.html")
    _list_skipped(found["skipped"])


def _list_skipped(skipped: list[dict[str, str]]) -> None:
    if skipped:
        log.info("Not run for want of public data (`fracturebook fetch` downloads it):")
    for section in skipped:
        log.info("  %(chapter)s: %(section)s", section)
