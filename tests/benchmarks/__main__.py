"""Run the named groups of benchmarks."""

import sys
from importlib import import_module

for group in sys.argv[1:] or ["pcvm"]:
    for line in import_module(group).lines():
        print(*line.values(), sep=" | ", flush=True)
