import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import pandas as pd
import psutil
from harness import continuous

from fracturebook.data.downloads import cache_folder
from fracturebook.papers.claims_superlearner import simulator
from fracturebook.paths import HOME
from fracturebook.runner import Book

COMMAND = Path(sys.executable).with_name("fracturebook")


def wait(what, limit, *command, status=0, **environment):
    """Run a command, watching the memory of all its processes together."""
    start, peak = perf_counter(), 0
    with psutil.Popen(command, cwd=HOME, env=os.environ | environment, stdout=subprocess.DEVNULL) as process:
        while True:
            with suppress(psutil.TimeoutExpired):
                assert process.wait(1) == status, what
                break
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]))
    seconds = perf_counter() - start
    target = f"{limit:g} s, {'met' if seconds <= limit else 'missed'}" if limit else ""
    return {
        "What": what,
        "Seconds": f"{seconds:.3g}",
        "Target": target,
        "Peak GB, all processes": f"{peak / 1e9:.1f}" if peak else "",
    }


def commands(folder):
    yield wait("`--help`", 0.3, COMMAND, "--help")
    empty = {"FRACTUREBOOK_DATA": str(folder / "data")}
    yield wait("`fetch --from` a folder", None, COMMAND, "fetch", "--from", cache_folder(), **empty)
    for chapter in Book(HOME).chapters:
        yield wait(
            f"`run {chapter} --profile quick`",
            30,
            COMMAND,
            "run",
            chapter,
            "--profile",
            "quick",
            "--out",
            folder / "run",
        )
    yield wait("`build --profile quick`", 150, COMMAND, "build", "--profile", "quick", "--out", folder / "quick")
    yield wait("`make test`", 240, "make", "test")


def chapters(folder):
    limits = {"osteoporosis_fuzzy": 60, "diabetes_pcvm": 90, "matched_ann": 120, "claims_superlearner": 180}
    for chapter, limit in (limits | {"infection_tsdpso": 180, "synthesis": 180}).items():
        yield wait(f"`run {chapter}`", limit, COMMAND, "run", chapter, "--out", folder / "run")


def builds(folder):
    build = COMMAND, "build", "--out"
    yield wait("`build`, with the public data", 900, *build, folder / "book")
    yield wait("`build` again, which renders every page afresh", 20, *build, folder / "book")
    yield wait("`build`, without the public data", 600, *build, folder / "bare", FRACTUREBOOK_DATA=str(folder / "none"))


def comparisons(folder):
    def measurements(rows, columns):
        X, y = continuous(rows, columns, 0.2)
        return pd.DataFrame(X).add_prefix("x").round(3).assign(y=y)

    def insured(rows):
        cohort = simulator.simulate(2027, size=rows)
        return cohort.X.astype(int).assign(y=cohort.y)

    compare = COMMAND, "compare", folder / "cohort.csv", "--out", folder / "report", "--outcome"
    for kind, table, limit in [
        ("continuous", measurements(1000, 30), 60),
        ("claims-like", insured(28_809), None),
        ("claims-like", insured(288_086), 600),
        ("continuous", measurements(288_086, 26), 600),
    ]:
        table.to_csv(folder / "cohort.csv", index=False)
        yield wait(f"`compare`, {len(table):,} x {table.shape[1] - 1}, {kind}", limit, *compare, "y")
    yield wait("`compare` refuses that last file, for a misspelt outcome", 3, *compare, "z", status=2)


def lines(part=commands):
    with TemporaryDirectory() as folder:
        yield from part(Path(folder))
