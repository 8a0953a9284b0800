from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import pyreadstat
from harness import continuous, race, same, timed

from fracturebook.data import read_table
from fracturebook.papers.claims_superlearner import simulator


def read_excel(path):
    return pd.read_excel(path, engine="openpyxl")  # the default, named because pandas warns that it will change


FORMATS = {
    "csv": (lambda table, path: table.to_csv(path, index=False), pd.read_csv),
    "xlsx": (lambda table, path: table.to_excel(path, index=False), read_excel),
    "sav": (lambda table, path: pyreadstat.write_sav(table, str(path)), pd.read_spss),
    "dta": (lambda table, path: table.to_stata(path, write_index=False), pd.read_stata),
}


def compare(label, table, suffix):
    write, peer = FORMATS[suffix]
    with TemporaryDirectory() as folder:
        write(table, path := Path(folder, f"cohort.{suffix}"))
        what = f"read_table, {suffix}, {len(table):,} x {table.shape[1]}, {label}"
        theirs = timed(lambda: peer(path)), 2 if suffix == "xlsx" else None
        yield from race(what, lambda: read_table(path), {f"pandas.{peer.__name__}": theirs}, same())


def lines():
    for suffix in FORMATS:
        for rows in (1000, 20_000 if suffix == "xlsx" else 288_086):
            yield from compare(
                "continuous", pd.DataFrame(continuous(rows, 26, 0.3)[0]).add_prefix("x").round(3), suffix
            )
    yield from compare("claims-like", simulator.simulate(2027).X.astype(int), "csv")
