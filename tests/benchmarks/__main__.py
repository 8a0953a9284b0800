"""Run the named groups of benchmarks, or all, and write their sections of the book."""

import sys
from importlib import import_module

import pages

GROUPS = [
    "clogit",
    "stepwise",
    "super_learner",
    "forest",
    "ann",
    "pcvm",
    "selection",
    "swarm",
    "swarm_svc",
    "rusboost",
    "measures",
    "readers",
    "growth",
    "builds",
    "comparisons",
    "waits",
    "full",
    "literal_search",
]


if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(GROUPS):
        sys.exit(f"There is no group {unknown.pop()!r}. Choose from: {', '.join(GROUPS)}.")
    for group in sys.argv[1:] or GROUPS:
        found = []
        for line in import_module(group).lines():
            print(*line.values(), sep=" | ", flush=True)
            found.append(line)
        pages.record(group, found)
