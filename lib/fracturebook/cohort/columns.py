"""The one table that says what each column of a user's file is, and its form on disk, columns.csv."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from fracturebook.data.tables import read_text_cells
from fracturebook.errors import InputError, unknown_name

ROLES = ("predictor", "outcome", "identifier", "group", "strata", "time", "competing", "score", "ignored")
TYPES = ("number", "category")
HEADER = ("column", "role", "type", "missing_codes", "label", "why")


@dataclass(frozen=True)
class Column:
    """One line of the table."""

    name: str
    role: str
    type: str
    missing_codes: tuple[str, ...] = ()
    label: str = ""
    why: str = ""


def find_column(names: Iterable[str], name: str) -> str:
    """The column of that name, whatever its letter case and spacing."""
    known = list(names)
    if name in known:
        return name
    matches = [column for column in known if column.casefold() == " ".join(name.split()).casefold()]
    if len(matches) != 1:
        raise unknown_name("column", name, known)
    return matches[0]


def named(columns: Iterable[Column], role: str) -> list[str]:
    """The names of the columns that have this role."""
    return [column.name for column in columns if column.role == role]


def as_table(columns: Iterable[Column]) -> pd.DataFrame:
    """The lines of columns.csv."""
    lines = [(each.name, each.role, each.type, "; ".join(each.missing_codes), each.label, each.why) for each in columns]
    return pd.DataFrame(lines, columns=list(HEADER))


def read_stated(path: str | Path, names: Iterable[str]) -> dict[str, dict[str, Any]]:
    """The cells that a user's columns.csv fills in, for each column of the data that it lists.

    An empty role or type is left for us to guess. An empty `missing_codes` says that there are none.
    """
    table = read_text_cells(path).rename(columns=lambda header: "_".join(header.casefold().split()))
    table = table.map(lambda cell: cell.strip().removeprefix("'"))  # the mark that keeps a formula as text
    stated: dict[str, dict[str, Any]] = {}
    try:
        if "column" not in table:
            raise InputError(f"It needs the header {','.join(HEADER)}.")
        for header in table.columns.difference([*HEADER, "unit"]):
            raise unknown_name("heading", header, HEADER)
        for line in table[table["column"] != ""].to_dict("records"):
            name = find_column(names, line["column"])
            if name in stated:
                raise InputError(f"Column {name!r} is listed twice. Keep one line.")
            stated[name] = _filled_cells(line)
    except InputError as error:
        raise InputError(f"In {Path(path).name}: {error}") from None
    return stated


def _filled_cells(line: dict[Any, str]) -> dict[str, Any]:
    cells: dict[str, Any] = {}
    for heading, choices in (("role", ROLES), ("type", TYPES)):
        if word := line.get(heading, "").casefold():
            if word not in choices:
                raise unknown_name(heading, word, choices)
            cells[heading] = word
    if "missing_codes" in line:
        cells["missing_codes"] = split_codes(line["missing_codes"])
    if line.get("label"):
        cells["label"] = line["label"]
    if line.get("unit"):
        cells["label"] = f"{line.get('label') or line['column']} ({line['unit']})"
    return cells


def split_codes(listed: str) -> tuple[str, ...]:
    """Codes between semicolons. Plain numbers may also have commas or spaces between them."""
    only_numbers = re.fullmatch(r"[-\d.,;|\s]+", listed)
    pieces = re.split(r"[,;|\s]" if only_numbers else r"[;|]", listed)
    return tuple(piece.strip() for piece in pieces if piece.strip())
