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

from fracturebook.papers.claims_superlearner import simulator
from fracturebook.paths import HOME
from fracturebook.runner import Book

COMMAND = Path(sys.executable).with_name("fracturebook")
BASELINE = os.environ.get("BASELINE")


def measured(command, status=0, **environment):
    """The seconds that a command takes, and the most memory that its processes hold together."""
    start = perf_counter()
    peak = 0
    with psutil.Popen(command, cwd=HOME, env=os.environ | environment, stdout=subprocess.DEVNULL) as process:
        while True:
            with suppress(psutil.TimeoutExpired):
                assert process.wait(0.5) == status, command
                break
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]))
    return perf_counter() - start, peak


def wait(what, *command, baseline=False, **options):
    """With `baseline`, the other release runs the same command, into a folder beside the last argument."""
    seconds, peak = measured(command, **options)
    other = ""
    if baseline and BASELINE:
        other = f"{measured([BASELINE, *command[1:-1], f'{command[-1]}-baseline'], **options)[0]:.4g}"
    return {"What": what, "Seconds": f"{seconds:.4g}", "Baseline, s": other, "Peak GB": f"{peak / 1e9:.1f}"}


def commands(folder):
    for chapter in [name for name in Book(HOME).chapters if (HOME / f"data/published/{name}.csv").exists()]:
        run = COMMAND, "run", chapter, "--profile", "quick", "--out", folder / chapter
        yield wait(f"`run {chapter} --profile quick`: Run All, and its page", *run)
    yield wait("`make test`", "make", "test")


def builds(folder):
    build = COMMAND, "build", "--out", folder / "book"
    yield wait("`build`, with the public data", *build, baseline=True)
    yield wait("`build` again, with nothing to execute", *build, baseline=True)


def comparisons(folder):
    X, y = continuous(1000, 30, 0.2)
    pd.DataFrame(X).add_prefix("x").round(3).assign(y=y).to_csv(small := folder / "small.csv", index=False)
    insured = simulator.simulate(2027)
    insured.X.astype(int).assign(y=insured.y).to_csv(large := folder / "large.csv", index=False)
    for what, arguments in [
        ("`compare`, 1,000 people and 30 predictors", [small]),
        ("`compare --models logistic`, the same", [small, "--models", "logistic"]),
        ("`compare`, 288,086 people and 26 predictors", [large]),
    ]:
        out = folder / arguments[0].stem
        yield wait(what, COMMAND, "compare", *arguments, "--outcome", "y", "--out", out, baseline=True)
    for what, file in [("1,000", small), ("288,086", large)]:
        model = folder / file.stem / "model.json"
        yield wait(f"`predict`, {what} people", COMMAND, "predict", model, file, "--out", folder / "risks.csv")


def lines(part=commands):
    with TemporaryDirectory() as folder:
        yield from part(Path(folder))
