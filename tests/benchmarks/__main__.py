"""Run the named groups of benchmarks, or all, and write their sections of book/speed.md."""

import os
import platform
import re
import sys
from datetime import date
from importlib import import_module
from pathlib import Path

PAGE = Path(__file__).parents[2] / "book/speed.md"
GROUPS = [
    "clogit",
    "stepwise",
    "super_learner",
    "ann",
    "pcvm",
    "selection",
    "swarm",
    "swarm_svc",
    "rusboost",
    "measures",
    "readers",
    "growth",
    "waits",
    "chapters",
    "builds",
    "comparisons",
    "full",
    "literal_search",
]


def processor():
    details = Path("/proc/cpuinfo")
    named = details.exists() and re.search(r"model name\s*: (.*)", details.read_text())
    return named[1] if named else platform.processor()


def section(lines):
    rows = [lines[0].keys(), ["---"] * len(lines[0]), *(line.values() for line in lines)]
    table = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return f"{table}\n\n*{processor()}, {os.cpu_count()} cores, Python {platform.python_version()}, {date.today()}.*"


if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(GROUPS):
        sys.exit(f"There is no group {unknown.pop()!r}. Choose from: {', '.join(GROUPS)}.")
    for group in sys.argv[1:] or GROUPS:
        found = []
        for line in import_module(group).lines():
            print(*line.values(), sep=" | ", flush=True)
            found.append(line)
        before, rest = PAGE.read_text(encoding="utf-8").split(f"<!-- {group} -->")
        after = rest.split("<!-- end -->", 1)[1]
        PAGE.write_text(f"{before}<!-- {group} -->\n\n{section(found)}\n\n<!-- end -->{after}", encoding="utf-8")
