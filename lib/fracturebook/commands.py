"""What each command does: joins the runner to the data and the report."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from fracturebook.errors import InputError, RunError
from fracturebook.output import replacing, write_one
from fracturebook.paths import HOME

BOOK_FILES = ["html", "results.csv", "claims.csv"]
COMPARE_FILES = ["report.html", "compare.ipynb", "columns.csv", "metrics.csv", "predictions.csv"]
COMPARE_FILES += ["model.json", "report.docx", "tables", "figures"]
VALIDATION_FILES = ["validation_metrics.csv", "validation_predictions.csv"]
CHAPTER_READING = ("strata", "drop", "columns")
COMPARE_READING = (*CHAPTER_READING, "group", "keep", "predictors", "category", "number", "missing", "score")
TIMING = ("time", "horizon", "competing", "case_control")

log = logging.getLogger(__name__)


def fetch(mirror: Path | None = None) -> None:
    """Put every public data set in the cache."""
    from fracturebook.data import downloads

    downloads.fetch(mirror)
    log.info("Every public data set is in %s", downloads.cache_folder())


def build(out: Path, profile: str = "standard", only: Sequence[str] = (), download: bool = False) -> None:
    """Execute the chapters that changed, or `only` these, then write the book, results.csv and claims.csv."""
    from fracturebook import runner
    from fracturebook.data import downloads
    from fracturebook.report import records, scoreboard

    book = runner.Book(HOME)
    jobs = [runner.prepare(book.notebook(name), profile) for name in book.select(only)]
    confidential = any(job.values.get("data_file") for job in jobs)
    with replacing(out, BOOK_FILES, confidential=confidential) as draft:
        if download:
            try:
                fetch()
            except RunError as error:
                log.warning("%s\nBuilding without them.", error)
        cache = out / runner.CACHE
        dependencies = runner.Dependencies(book, downloads.present())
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
    with replacing(out, names, confidential=bool(job.values.get("data_file"))) as draft:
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
    options["threshold"] = _as_risk(options["threshold"], matched=cohort.sets is not None)
    _check_named_columns(cohort, options)
    if options["validate"]:
        second = load_second(options["validate"], cohort, missing=options["missing"], keep=options["keep"])
        _check_named_columns(second, options)
    del cohort
    _spare(filter(None, [file, options["validate"]]), out, [*COMPARE_FILES, *VALIDATION_FILES])

    from fracturebook import runner

    job = runner.prepare(runner.Book(HOME).notebook("compare"), overrides=options | {"data_file": str(file)})
    with replacing(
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


def predict(model: Path, file: Path, out: Path, missing: Sequence[str] = (), identifier: str = "") -> None:
    """Write each person's risk under a model that `compare` wrote."""
    from fracturebook.cohort import Equation, scoring
    from fracturebook.output.spreadsheets import for_excel

    if out.suffix.lower() != ".csv":
        raise InputError(f"The risks are written as CSV. Give --out a name such as risks.csv, not {out}.")
    _spare([model, file], out.parent, [out.name])
    equation = Equation.read(model)
    risks = scoring.predict(equation, file, missing=missing, identifier=identifier)
    with replacing(out.parent, [out.name], confidential=True) as draft:
        (draft / out.name).write_text(for_excel(risks), encoding="utf-8", newline="")
    for note, count in risks["note"][risks["note"] != ""].str.split("; ").explode().value_counts().items():
        log.warning("In %s of the rows, %s.", f"{count:,}", note)
    if equation.strata:
        log.warning("A matched model gives a score. It gives a risk only within the sets of %r.", equation.strata)
    elif equation.sampled_on_outcome:
        log.warning("The model's people were sampled on their outcome, so these risks are no population's.")
    when = f" by time {equation.horizon:g}" if equation.horizon else ""
    log.info("The risks of %s%s are in %s. They are for research, not for care.", equation.outcome, when, out)


def _as_risk(typed: str, matched: bool) -> float | None:
    if not typed:
        return None
    if matched:
        raise InputError("--threshold cannot go with --strata: matched sets give no absolute risk. Leave it out.")
    with suppress(ValueError):
        risk = float(typed.strip().removesuffix("%").replace(",", ".")) / (100 if "%" in typed else 1)
        if 0 < risk < 1:
            return risk
    raise InputError(f"--threshold must be a risk between 0 and 1, such as 0.2 or 20%, not {typed!r}.")


def _check_named_columns(cohort: Any, options: dict[str, Any]) -> None:
    from fracturebook.cohort.columns import find_column
    from fracturebook.cohort.subgroups import subgroups

    try:
        for name in options["by"]:
            if not subgroups(cohort, name)[0]:
                raise InputError(
                    f"No subgroup of {name!r} has ten people with the outcome and ten without. Merge some."
                )
        if options["identifier"]:
            find_column(cohort.table, options["identifier"])
    except InputError as error:
        raise InputError(f"In {cohort.name}: {error}") from None


@contextmanager
def _offering_columns(out: Path, option: str) -> Iterator[None]:
    """If the block stops on doubts about a file, leave our suggestions in `out` as a table to edit and give back."""
    from fracturebook.cohort import UnclearColumns, columns

    try:
        yield
    except UnclearColumns as stop:
        from fracturebook.output.spreadsheets import for_excel

        if write_one(out, "columns.csv", for_excel(columns.as_table(stop.columns))):
            raise InputError(
                f"{stop}\n\nOr check {out / 'columns.csv'}, which has them all, and name it with {option}."
            ) from None
        raise


def _spare(inputs: Iterable[str | Path], out: Path, outputs: Iterable[str]) -> None:
    results = [(out / name).resolve() for name in outputs]
    for source in (Path(path).expanduser().resolve() for path in inputs):
        if any(map(source.is_relative_to, results)):
            raise InputError(f"The results would overwrite {source}. Choose another --out.")


def _list_skipped(skipped: list[dict[str, str]]) -> None:
    if skipped:
        log.info("Not run for want of public data (`fracturebook fetch` downloads it):")
    for section in skipped:
        log.info("  %(chapter)s: %(section)s", section)
