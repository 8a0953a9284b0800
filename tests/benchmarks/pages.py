"""Write a group's lines to book/benchmarks.md, and sum that page up in book/speed.md."""

import os
import platform
import re
from datetime import date
from pathlib import Path

import pandas as pd

BOOK = Path(__file__).parents[2] / "book"
WAITS = ["builds", "comparisons", "waits"]
# A method's name for the reader, its group, and what its lines there match.
METHODS = [
    ("Conditional logistic regression", "clogit", ""),
    ("Stepwise logistic regression", "stepwise", ""),
    ("Super learner", "super_learner", ""),
    ("Random forest", "forest", ""),
    ("ANN ensemble", "ann", ""),
    ("PCVM", "pcvm", ""),
    ("One-sided selection", "selection", ""),
    ("RUSBoost", "rusboost", ""),
    ("TSDPSO", "swarm", ""),
    ("TSDPSO-SVM", "swarm_svc", ""),
    ("AUC and Brier score at a horizon", "measures", "horizon"),
    ("DeLong's interval and test", "measures", "DeLong"),
    ("Reading a workbook", "readers", "xlsx"),
    ("Reading and checking a CSV file", "readers", "csv"),
]


def record(group, lines):
    machine = f"*{processor()}, {os.cpu_count()} cores, Python {platform.python_version()}, {date.today()}.*"
    write("benchmarks.md", group, f"{table(lines)}\n\n{machine}")
    waits = [line for name in WAITS for line in read(name).to_dict("records")]
    write("speed.md", "waiting", table([{"What": line["What"], "Wait": spoken(line["Seconds"])} for line in waits]))
    write("speed.md", "peers", table([beside_peer(*method) for method in METHODS if len(read(method[1]))]))


def beside_peer(name, group, pattern):
    lines = read(group)
    lines = lines[lines["What"].str.contains(pattern)]
    lines["Ratio"] = lines["Ratio"].str.replace(",", "").astype(float)
    fastest = lines.loc[lines.groupby("What")["Ratio"].idxmin()]
    limits = dict.fromkeys(f"{float(f'{ratio:.2g}'):,g}" for ratio in fastest["Ratio"].agg(["min", "max"]))
    behind = fastest["Target"].str.contains("accuracy").sum()
    return {
        "Method": name,
        "Fastest peer": ", ".join(fastest["Peer"].str.partition(",")[0].unique()),
        "Times as fast": " to ".join(limits),
        "Accuracy": f"lower in {behind} of {len(fastest)}" if behind else "no lower",
    }


def spoken(seconds):
    value = float(seconds)
    return f"{value / 60:.0f} minutes" if value >= 120 else f"{value:.{int(value < 3)}f} s"


def table(lines):
    rows = [lines[0].keys(), ["---"] * len(lines[0]), *(line.values() for line in lines)] if lines else []
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def read(group):
    section = (
        (BOOK / "benchmarks.md").read_text(encoding="utf-8").split(f"<!-- {group} -->")[1].split("<!-- end -->")[0]
    )
    rows = [[cell.strip() for cell in row.split("|")] for row in re.findall(r"^\|(.*)\|$", section, re.M)]
    return pd.DataFrame(rows[2:], columns=rows[0] if rows else None)


def write(page, marker, text):
    before, rest = (BOOK / page).read_text(encoding="utf-8").split(f"<!-- {marker} -->")
    after = rest.split("<!-- end -->", 1)[1]
    (BOOK / page).write_text(f"{before}<!-- {marker} -->\n\n{text}\n\n<!-- end -->{after}", encoding="utf-8")


def processor():
    details = Path("/proc/cpuinfo")
    named = details.exists() and re.search(r"model name\s*: (.*)", details.read_text())
    return named[1] if named else platform.processor()
