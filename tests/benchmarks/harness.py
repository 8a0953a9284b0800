"""Time our code beside its peers in one process, after checking that they give the same answer."""

import json
import os
import subprocess
import tracemalloc
import warnings
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
from scipy.special import expit


@dataclass
class Timed:
    seconds: float
    answer: object


def timed(call, budget=2.0):
    """The median of up to 25 calls, or of as many as fit in the budget."""
    seconds = []
    while sum(seconds) < budget and len(seconds) < 25:
        with warnings.catch_warnings(action="ignore"):
            start = perf_counter()
            answer = call()
        seconds.append(perf_counter() - start)
    return Timed(float(np.median(seconds)), answer)


def in_r(table, setup, call, answer):
    """Time `call` in R, with `table` as `d`. Starting R and reading the table are not counted."""
    with TemporaryDirectory() as folder:
        table.to_csv(Path(folder, "d.csv"), index=False)
        Path(folder, "run.R").write_text(f"""
            suppressMessages({{ d <- read.csv("d.csv"); {setup} }})
            seconds <- c()
            while (sum(seconds) < 2 && length(seconds) < 25) {{
                start <- Sys.time()
                fit <- {{ {call} }}
                seconds <- c(seconds, as.numeric(Sys.time() - start, units = "secs"))
            }}
            jsonlite::write_json(list(median(seconds), unname({answer})), "out.json", digits = NA, auto_unbox = TRUE)
        """)
        subprocess.run([os.environ.get("RSCRIPT", "Rscript"), "run.R"], cwd=folder, check=True, stdout=subprocess.PIPE)
        return Timed(*json.loads(Path(folder, "out.json").read_text()))


def peak_megabytes(call):
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def same(tolerance=1e-6):
    def check(ours, theirs):
        gap = np.abs(np.asarray(ours, dtype=float) - np.asarray(theirs, dtype=float)).max()
        return gap <= tolerance, f"differ by {gap:.0e}"

    return check


def no_worse(score, slack=0.0, name="AUC"):
    def check(ours, theirs):
        return score(ours) >= score(theirs) - slack, f"{name} {score(ours):.3f} against {score(theirs):.3f}"

    return check


def race(what, ours, peers, check):
    """A line for each peer. `peers` maps a name to (its timing, the ratio that we aim for)."""
    mine, megabytes = timed(ours), peak_megabytes(ours)
    for name, (theirs, target) in peers.items():
        agree, answers = check(mine.answer, theirs.answer)
        ratio = theirs.seconds / mine.seconds
        result = "missed on accuracy" if not agree else "met" if ratio >= (target or 0) else "missed"
        yield {
            "What": what,
            "Peer": name,
            "Ours, s": f"{mine.seconds:.3g}",
            "Peer, s": f"{theirs.seconds:.3g}",
            "Ratio": f"{ratio:,.{1 + (ratio < 1)}f}",
            "Target": f"{target} times, {result}" if target else "none",
            "Answers": answers,
            "Our peak, MB": f"{megabytes:,.0f}",
        }


def continuous(rows, columns, prevalence, seed=2027):
    """Correlated normal columns, of which the first third bear on the outcome."""
    generator = np.random.default_rng(seed)
    X = 0.9 * generator.normal(size=(rows, columns)) + 0.45 * generator.normal(size=(rows, 1))
    signal = X @ (np.resize([1, -0.5, 0.7], columns) * (np.arange(columns) < columns / 3))
    liability = 1.5 * signal / signal.std() + generator.logistic(size=rows)
    return X, (liability > np.quantile(liability, 1 - prevalence)).astype(int)


def binary(rows, columns, seed=2027):
    generator = np.random.default_rng(seed)
    X = (generator.random((rows, columns)) < generator.uniform(0.1, 0.5, columns)).astype(float)
    return X, generator.binomial(1, expit((X - X.mean(axis=0)) @ generator.normal(0, 0.7, columns)))
