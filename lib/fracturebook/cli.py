"""The command line: parses arguments and prints. Imports are lazy so that --help is instant."""

import argparse
import logging
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from fracturebook.errors import InputError, RunError

PROFILES = ("quick", "standard", "full")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="fracturebook", description="Build the book, or use its methods.")
    commands = parser.add_subparsers(dest="command", required=True)

    build = commands.add_parser("build", help="execute the chapters that changed and render the book")
    build.add_argument("--only", action="append", default=[], metavar="CHAPTER", help="leave the other chapters out")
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
    compare.add_argument("--outcome", required=True, metavar="COLUMN", help="the column to predict")
    compare.add_argument("--out", required=True, type=Path, metavar="DIR", help="where to write the report")
    for flag, placeholder, meaning in [
        ("--positive", "VALUE", "the outcome's value that is the event, if that is not plain"),
        ("--strata", "COLUMN", "the matched set of each row"),
        ("--group", "COLUMN", "rows that share its value stay in one fold"),
        ("--models", "a,b", "only these, beside logistic regression"),
        ("--validate", "FILE", "a second cohort, scored by models fitted on the first"),
        ("--scheduler", "ADDRESS", "a Dask scheduler to do the work; it is sent the patient rows"),
    ]:
        compare.add_argument(flag, default="", metavar=placeholder, help=meaning)
    compare.add_argument("--drop", action="append", default=[], metavar="COLUMN", help="leave a column out")
    compare.add_argument(
        "--keep", action="append", default=[], metavar="COLUMN", help="restore a column that was left out"
    )
    compare.add_argument("--case-control", action="store_true", help="people were sampled on their outcome")
    compare.add_argument("--seed", default="0", metavar="N", help="default: 0")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = vars(_parser().parse_args(argv))
    progress = logging.getLogger("fracturebook")
    progress.handlers = [logging.StreamHandler(sys.stdout)]
    progress.setLevel(logging.INFO)
    progress.propagate = False
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up after `kill` as after Ctrl-C
    try:
        from fracturebook import commands

        getattr(commands, arguments.pop("command"))(**arguments)
    except (InputError, RunError) as error:
        print(f"fracturebook: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except OSError as error:
        print(f"fracturebook: {error}. Check the path, its permissions and the free space.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        logging.getLogger("asyncio").disabled = True  # it would print the traceback of the cell that was cut short
        print("fracturebook: interrupted. Earlier results are as they were.", file=sys.stderr)
        return 1
    return 0
