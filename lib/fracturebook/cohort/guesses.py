"""Fill in the cells that the user left empty. Guess little, and raise a doubt where a wrong guess would matter."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from fracturebook.cohort import coding, contents, hindsight, identifiers
from fracturebook.cohort.columns import Column
from fracturebook.cohort.doubts import Doubt
from fracturebook.cohort.instructions import NO_CODES, NOT_A_PREDICTOR
from fracturebook.data.tables import TableFile

ASKED = "you said so"
MOST_CATEGORIES = 100
LABELS_ONLY = ("identifier", "group", "strata")  # a patient may well be number 999
MEASURED = ("predictor", "outcome", "time", "competing", "score")
AS_TIME = "For the risk by a horizon, which allows for unequal follow-up, name it with --time and give --horizon."
AS_DEATH = "With --time and --horizon, name it with --competing: those who die first then count as free of the outcome."


@dataclass
class Guesses:
    """The table of columns as it is filled in, and the doubts raised on the way."""

    file: TableFile
    stated: dict[str, dict[str, Any]]
    codes_everywhere: tuple[str, ...]
    doubts: list[Doubt] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.suspected = {name: self._suspected_codes(name) for name in self.stated}
        self.codes = {name: self._stated_codes(name) + self.suspected[name] for name in self.stated}

    def values(self, name: str) -> pd.Series:
        """A column without the codes that the user named or that we suspect."""
        return contents.without_codes(self.file.table[name], self.codes[name])

    def columns(self, rows: pd.Index, y: np.ndarray) -> list[Column]:
        """Every line of the table, judged on the `rows` that are analysed, whose outcome is `y`."""
        table = pd.DataFrame({name: self._readable(name).loc[rows] for name in self.stated})
        roles = {name: cells.get("role", "") for name, cells in self.stated.items()}
        others = table[[name for name in table if roles[name] not in ("outcome", "strata", "group")]]
        times = [name for name in others if roles[name] == "time" or hindsight.is_follow_up_time(others[name], y)]
        person = "" if "group" in roles.values() else self._person(table, roles)

        lines = []
        for name, values in table.items():
            role, why = self._settled_role(values, roles[name], name == person) or self._role(values, y, table[times])
            kind = self.stated[name].get("type") or self._type(values, y, role)
            label = self.stated[name].get("label") or self.file.labels.get(name, "")
            lines.append(Column(name, role, kind, self._codes_found(name, role), label, why))
        self._doubt_codes(lines)
        return lines

    def _stated_codes(self, name: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self.stated[name].get("missing_codes", ()), *self.codes_everywhere]))

    def _suspected_codes(self, name: str) -> tuple[str, ...]:
        cells = self.stated[name]
        if "missing_codes" in cells or cells.get("type") == "category":
            return ()
        values = contents.without_codes(self.file.table[name], self.codes_everywhere)
        return coding.suspected_codes(self._numbers_if_mended(values))

    def _codes_found(self, name: str, role: str) -> tuple[str, ...]:
        """The column's own codes, and those for all columns that it holds."""
        own = self.stated[name].get("missing_codes", ())
        if role in LABELS_ONLY:
            return own
        values = self.file.table[name]
        found = [code for code in self.codes[name] if contents.without_codes(values, [code]).count() < values.count()]
        return tuple(dict.fromkeys([*own, *found]))

    def _numbers_if_mended(self, values: pd.Series) -> pd.Series:
        if values.name in self.file.faults and not contents.why_not_numbers(values, self.file):
            return contents.as_numbers(values, self.file).iloc[:, 0].rename(values.name)
        return values

    def _readable(self, name: str) -> pd.Series:
        return contents.without_codes(self._numbers_if_mended(self.values(name)), self.suspected[name])

    def _person(self, table: pd.DataFrame, roles: dict[str, str]) -> str:
        """Leaving a patient's number out of the model does not make her rows those of different people."""
        open_to_it = [name for name in table if roles[name] in ("", NOT_A_PREDICTOR)]
        return identifiers.repeated_people(table[open_to_it], table)

    def _settled_role(self, values: pd.Series, stated: str, marks_people: bool) -> tuple[str, str] | None:
        if marks_people:
            return "group", "it marks people who have several rows"
        if stated == NOT_A_PREDICTOR:
            return "identifier" if identifiers.is_identifier(values) else "ignored", ASKED
        return (stated, ASKED) if stated else None

    def _role(self, values: pd.Series, y: np.ndarray, follow_up: pd.DataFrame) -> tuple[str, str]:
        if values.count() < 5 or values.nunique() + values.isna().any() < 2:
            return "ignored", "it is nearly empty or never varies"
        if contents.holds_dates(values) and not identifiers.names_people(values):
            return "ignored", "it holds dates"
        if identifiers.is_identifier(values):
            return "identifier", "its name or its values number the rows"
        if values.name in follow_up:
            finding = "This looks like follow-up time, which is known only after the outcome."
            return self._leave_out(values, finding, AS_TIME)
        if hindsight.names_death(values):
            finding = "This looks like death during follow-up, which is not known at the start."
            if self._has("time") and not self._has("competing") and values.nunique() == 2:
                otherwise = "With --drop instead, the dead are censored, and risks are those of a world without death."
                self.doubts.append(Doubt((str(values.name),), finding, (("--competing", str(values.name)),), otherwise))
                return "competing", finding
            return self._leave_out(values, finding, AS_DEATH)
        if hindsight.marks_early_exit(values, y, follow_up):
            finding = "It is closely tied to when follow-up ended, as if recorded during it."
            return self._leave_out(values, finding, f"Is it death? {AS_DEATH}" if values.nunique() == 2 else "")
        wordy = values.name not in self.file.faults and not self._holds_measurements(values)
        if wordy and "type" not in self.stated[str(values.name)]:
            if values.nunique() > max(values.count() / 2, 10):
                return "ignored", "it holds free text: most of its values occur once"
            if values.nunique() > min(max(values.count() / 5, 30), MOST_CATEGORIES):
                return self._leave_out(values, f"It has {values.nunique()} different answers, which is a great many.")
        if how := hindsight.gives_away(values, y):
            return "ignored", how
        return "predictor", ""

    def _has(self, role: str) -> bool:
        suggested = any(flag == f"--{role}" for doubt in self.doubts for flag, _ in doubt.options)
        return suggested or any(cells.get("role") == role for cells in self.stated.values())

    def _leave_out(self, values: pd.Series, finding: str, use: str = "") -> tuple[str, str]:
        name = str(values.name)
        otherwise = f"{use} If it is a predictor that was known at the start, name it with --keep instead.".strip()
        self.doubts.append(Doubt((name,), finding, (("--drop", name),), otherwise))
        return "ignored", finding

    def _holds_measurements(self, values: pd.Series) -> bool:
        """Numbers, or many values such as 120/80 or 70 kg. A few such values are categories."""
        if contents.is_numeric(values) or values.dtype.kind == "M":
            return True
        return values.nunique() > 10 and not contents.why_not_numbers(values, self.file)

    def _type(self, values: pd.Series, y: np.ndarray, role: str) -> str:
        name = str(values.name)
        if role in ("outcome", "competing"):
            return "category"
        if not self._holds_measurements(values):
            if role == "predictor" and name in self.file.faults:
                otherwise = (
                    "Or mend the file; name a word that means unknown with --missing; or, if these are categories, "
                    "name the column with --category."
                )
                self.doubts.append(Doubt((name,), self.file.faults[name], (("--drop", name),), otherwise))
            return "number" if name in self.file.faults else "category"
        if role == "predictor" and coding.matters_as_category(values, y):
            finding = "These few whole numbers may be codes: they predict clearly better as categories."
            otherwise = "If they are a count or a scale, name the column with --number instead."
            self.doubts.append(Doubt((name,), finding, (("--category", name),), otherwise))
            return "category"
        return "number"

    def _doubt_codes(self, lines: list[Column]) -> None:
        used = [line.name for line in lines if line.role in MEASURED]
        for code in dict.fromkeys(code for name in used for code in self.suspected[name]):
            holders = tuple(name for name in used if code in self.suspected[name])
            # A code for all columns would also erase, say, an age of 99.
            ordinary_elsewhere = any(
                contents.without_codes(self.values(name), [code]).count() < self.values(name).count() for name in used
            )
            entries = [f"{name}={code}" for name in holders] if ordinary_elsewhere else [code]
            self.doubts.append(code_doubt(holders, code, entries))


def code_doubt(holders: tuple[str, ...], code: str, entries: list[str]) -> Doubt:
    finding = f"{code} lies far from the other values, as a code for a missing value does."
    otherwise = f"If it is a real value, give that option as COLUMN={NO_CODES} instead."
    return Doubt(holders, finding, tuple(("--missing", entry) for entry in entries), otherwise)
