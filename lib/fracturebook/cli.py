"""The command line: parses arguments and prints. Imports are lazy so that --help is instant."""

import argparse
import io
import logging
import sys
from collections.abc import Sequence
from pathlib import Path

from fracturebook import startup
from fracturebook.errors import InputError, RunError
from fracturebook.terminal import Progress, interruptible

PROFILES = ("quick", "standard", "full")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="fracturebook", description="Build the book, or use its methods.")
    commands = parser.add_subparsers(dest="command", required=True)

    build = commands.add_parser("build", help="execute the chapters that changed and render the book")
    build.add_argument("--only", action="append", default=[], metavar="CHAPTER", help="execute no other chapter")
    build.add_argument("--fetch", dest="download", action="store_true", help="download the public data first")
    build.add_argument("--out", type=Path, default=Path("_build"), metavar="DIR", help="default: _build")

    run = commands.add_parser("run", help="execute one chapter with your own parameters")
    run.add_argument("chapter")
    run.add_argument(
        "-p", dest="overrides", nargs=2, action="append", default=[], metavar=("NAME", "VALUE"), help="set a parameter"
    )
    run.add_argument("--out", type=Path, metavar="DIR", help="default: _build/runs/CHAPTER")

    for command in (build, run):
        command.add_argument("--profile", choices=PROFILES, default="standard", help="default: standard")

    fetch = commands.add_parser("fetch", help="download the public data sets")
    fetch.add_argument("--from", dest="mirror", type=Path, metavar="DIR", help="copy them from a folder instead")

    compare = commands.add_parser("compare", help="compare every paper's method on your own file")
    compare.add_argument("file", type=Path, metavar="FILE", help="a CSV, TSV, XLSX, SPSS or Stata table")
    compare.add_argument("--out", required=True, type=Path, metavar="DIR", help="where to write the report")
    for flag, placeholder, meaning in [
        ("--outcome", "COLUMN", "the column to predict"),
        ("--positive", "VALUE", "the outcome's value that is the event, if that is not plain"),
        ("--columns", "FILE", "an edited columns.csv, which says what each column is"),
        ("--predictors", "a,b", "only these columns are predictors"),
        ("--strata", "COLUMN", "the matched set of each row"),
        ("--group", "COLUMN", "rows that share its value stay in one fold"),
        ("--time", "COLUMN", "time to the outcome, or else to the end of follow-up; it needs --horizon"),
        ("--competing", "COLUMN", "marks an event, such as death, after which the outcome cannot happen"),
        ("--models", "a,b", "only these, beside logistic regression"),
        ("--validate", "FILE", "a second cohort, scored by models fitted on the first"),
        ("--threshold", "RISK", "report what flagging people at this risk would do, such as 0.2 or 20%%"),
        ("--scheduler", "ADDRESS", "a Dask scheduler to do the work; it is sent the patient rows"),
    ]:
        compare.add_argument(flag, default="", metavar=placeholder, help=meaning)
    for flag, placeholder, meaning in [
        ("--drop", "COLUMN", "it is not a predictor"),
        ("--keep", "COLUMN", "it is a predictor"),
        ("--category", "COLUMN", "its values are categories"),
        ("--number", "COLUMN", "its values are numbers"),
        ("--score", "COLUMN", "an existing score, such as FRAX, as a rival and not a predictor"),
        ("--by", "COLUMN", "report performance in its subgroups"),
    ]:
        compare.add_argument(flag, action="append", default=[], metavar=placeholder, help=f"{meaning}; may be repeated")
    compare.add_argument("--horizon", type=float, metavar="T", help="predict the risk by then, in the unit of --time")
    compare.add_argument("--case-control", action="store_true", help="people were sampled on their outcome")
    compare.add_argument("--show-small-counts", action="store_true", help="for your own copy: show counts under five")
    compare.add_argument("--repeats", default="2", metavar="N", help="of five-fold cross-validation; default: 2")
    compare.add_argument("--seed", default="0", metavar="N", help="default: 0")

    predict = commands.add_parser("predict", help="score new people with the model that compare wrote; for research")
    predict.add_argument("model", type=Path, metavar="MODEL", help="a model.json")
    predict.add_argument("file", type=Path, metavar="FILE", help="a table with the model's predictors")
    predict.add_argument("--out", required=True, type=Path, metavar="FILE", help="the CSV file to write")

    for command in (compare, predict):
        meaning = "a code for a missing value: -9 in every column, or smoker=-9 in one; may be repeated"
        command.add_argument("--missing", action="append", default=[], metavar="CODE", help=meaning)
        command.add_argument("--id", dest="identifier", default="", metavar="COLUMN", help="copy it beside the risks")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = vars(_parser().parse_args(argv))
    if isinstance(sys.stdout, io.TextIOWrapper):  # redirected on Windows, it cannot print every file's name
        sys.stdout.reconfigure(errors="backslashreplace")
    progress = logging.getLogger("fracturebook")
    progress.handlers = [Progress(sys.stdout)]
    progress.setLevel(logging.INFO)
    progress.propagate = False
    startup.trim()
    try:
        with interruptible():
            from fracturebook import commands

            getattr(commands, arguments.pop("command"))(**arguments)
    except (InputError, RunError) as error:
        print(f"fracturebook: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except OSError as error:
        print(f"fracturebook: {error}. Check the path, its permissions and the free space.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("fracturebook: interrupted. Earlier results are as they were.", file=sys.stderr)
        return 1
    return 0
