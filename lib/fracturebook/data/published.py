"""The papers' numbers, exactly as printed, from data/published/."""

import pandas as pd

from fracturebook.paths import HOME

KEY = ["table", "row", "measure"]


def published(chapter: str) -> pd.DataFrame:
    """One line per number, indexed by table, row and measure.

    `value` is the text as printed and `place` says where. `kind` is `result`, `exact` (a result that is a count or a
    code, so not rounded), `input` (describes the cohort or the protocol) or `hardware` (seconds and megabytes).
    """
    path = HOME / "data/published" / f"{chapter}.csv"
    if not path.exists():  # a chapter with no paper of its own
        return pd.DataFrame(columns=[*KEY, "value", "kind", "place"]).set_index(KEY)
    return pd.read_csv(path, dtype=str, keep_default_na=False).set_index(KEY)


def printed(chapter: str, table: str, row: str, measure: str) -> str:
    """A published number, as printed."""
    return str(published(chapter).loc[(table, row, measure), "value"])


def published_table(chapter: str, table: str) -> pd.DataFrame:
    """A published table as numbers, with its rows and measures in the paper's order. A bound gives its limit."""
    values = published(chapter).xs(table, level="table")["value"].str.lstrip("<>").astype(float)
    return values.unstack().reindex(index=values.index.unique("row"), columns=values.index.unique("measure"))
