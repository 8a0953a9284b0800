"""What the user has said about their columns. It always wins, and is never asked again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fracturebook.cohort.columns import find_column, read_stated, split_codes
from fracturebook.errors import InputError

NOT_A_PREDICTOR = "not a predictor"  # leaves us to tell an identifier from a column that is only ignored
NO_CODES = "none"
SINGLE_ROLES = ("outcome", "strata", "time", "competing")


@dataclass(frozen=True)
class Instructions:
    """The table of columns, and the options that are short ways to set its cells."""

    outcome: str = ""
    strata: str = ""
    group: str = ""
    drop: Sequence[str] = ()
    keep: Sequence[str] = ()
    predictors: Sequence[str] = ()
    category: Sequence[str] = ()
    number: Sequence[str] = ()
    missing: Sequence[str] = ()
    columns: str | Path = ""
    time: str = ""
    competing: str = ""
    score: Sequence[str] = ()

    def cells(self, names: Sequence[str]) -> dict[str, dict[str, Any]]:
        """For each of the file's columns, the cells of its line that the user has filled in. Options win."""
        stated = read_stated(self.columns, names) if self.columns else {}
        cells = {name: stated.get(name, {}) for name in names}
        for line in cells.values():
            if self._replaces(line.get("role", "")):
                line["role"] = NOT_A_PREDICTOR
        for name, role in _one_each(self._roles(names), names, "roles").items():
            if role != NOT_A_PREDICTOR or cells[name].get("role", "predictor") == "predictor":
                cells[name]["role"] = role
        types = {"category": _listed(self.category, names), "number": _listed(self.number, names)}
        for name, kind in _one_each(types, names, "types").items():
            cells[name]["type"] = kind
        for entry in self.missing:
            name, code = _column_and_code(str(entry), names)
            if name:
                codes = () if code.casefold() == NO_CODES else split_codes(code)
                cells[name]["missing_codes"] = (*cells[name].get("missing_codes", ()), *codes)
        return cells

    def codes_everywhere(self, names: Sequence[str]) -> tuple[str, ...]:
        """The codes for a missing value that name no column."""
        pairs = [_column_and_code(str(entry), names) for entry in self.missing]
        return tuple(code for name, listed in pairs if not name for code in split_codes(listed))

    def _replaces(self, role: str) -> bool:
        """Whether an option takes this role away from the columns that have it in the table."""
        if role in ("predictor", ""):
            return bool(self.predictors)
        return role in SINGLE_ROLES and bool(getattr(self, role))

    def _roles(self, names: Sequence[str]) -> dict[str, Sequence[str]]:
        roles: dict[str, Sequence[str]] = {role: [getattr(self, role)] for role in SINGLE_ROLES}
        if self.competing.casefold() == self.outcome.casefold():  # `load_cohort` explains what to do
            del roles["competing"]
        if self.group.casefold() != self.strata.casefold():  # a matched set already stays in one fold
            roles["group"] = [self.group]
        reserved = {name.casefold() for name in (self.outcome, self.strata, self.group, self.time, self.competing)}
        roles[NOT_A_PREDICTOR] = [name for name in _listed(self.drop, names) if name.casefold() not in reserved]
        roles["score"] = _listed(self.score, names)
        # For the time or a score, --keep only accepts its units in a second file.
        measured = {name.casefold() for name in (self.time, *roles["score"])}
        kept = [name for name in _listed(self.keep, names) if name.casefold() not in measured]
        roles["predictor"] = [*kept, *_listed(self.predictors, names)]
        return roles


def _listed(entries: Sequence[str], names: Sequence[str]) -> list[str]:
    """Names, of which an entry may hold several between commas. A comma may also be part of a name: "Age, years"."""
    known = {_squeezed([name]) for name in names}
    found = []
    for entry in [entries] if isinstance(entries, str) else entries:
        pieces = entry.split(",")
        while pieces:
            runs = (count for count in range(len(pieces), 1, -1) if _squeezed(pieces[:count]) in known)
            count = next(runs, 1)
            found.append(",".join(pieces[:count]).strip())
            pieces = pieces[count:]
    return found


def _squeezed(pieces: Sequence[str]) -> str:
    return "".join(",".join(pieces).split()).casefold()


def _one_each(listed: Mapping[str, Sequence[str]], names: Sequence[str], what: str) -> dict[str, str]:
    chosen: dict[str, str] = {}
    for value, typed_names in listed.items():
        for name in (find_column(names, typed) for typed in typed_names if typed):
            if chosen.setdefault(name, value) != value:
                raise InputError(f"Column {name!r} has been given two {what}. Give it one.")
    return chosen


def _column_and_code(entry: str, names: Sequence[str]) -> tuple[str, str]:
    """`smoker=-9` names a column; `-9` does not."""
    name, _, code = entry.rpartition("=")
    return (find_column(names, name), code) if name else ("", entry)
