"""The cells of an SPSS or Stata file, read through its labels."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

import pandas as pd

from fracturebook.data.layout import LIMITS, check_size
from fracturebook.data.values import as_text, missing_spellings

# The whole label must match: "Unknown primary" is a diagnosis, and "Refused surgery" an answer.
_NO_ANSWER = (
    r"unknown|unk|dk|n/a|na|refus(ed|al)( to (answer|say))?|declined( to (answer|say))?|prefers? not to (answer|say)"
    r"|(do|does|did) ?n[o'’]?t (know|remember|answer)|not sure|unsure|unavailable|inapplicable|skipped|blank|omitted"
    r"|(system |user |data |value )?missing( data| values?)?|no (answer|data|information|reply|record)"
    r"|not (known|done|asked|answered|applicable|available|ascertained|assessed|collected|documented|examined"
    r"|measured|performed|recorded|reported|specified|stated|tested)"
)
NO_ANSWER = re.compile(rf"(-?\d+\W+)?\W*({_NO_ANSWER})((\W+|\W+or\W+)({_NO_ANSWER}))*\W*")


def read_labelled(path: Path) -> tuple[pd.DataFrame, dict[str, str]]:
    """The cells, and each variable's label. What the file declares missing, such as Stata's .a to .z, is empty."""
    import pyreadstat

    read = pyreadstat.read_dta if path.suffix.lower() == ".dta" else pyreadstat.read_sav
    cells, about = read(str(path), row_limit=LIMITS["rows"] + 1)
    check_size(path, len(cells), "rows")
    for name, labels in about.variable_value_labels.items():
        cells[name] = _decoded(cells[name], {code: as_text(label) for code, label in labels.items() if label.strip()})
    return cells, {name: as_text(label) for name, label in about.column_names_to_labels.items() if label}


def _decoded(column: pd.Series, labels: dict[Any, str]) -> pd.Series:
    """A category if every value has a label. A count, scale or measurement with a few labels stays a number."""
    missing = missing_spellings(labels.values())
    gaps = [code for code, text in labels.items() if text.casefold() in missing or NO_ANSWER.fullmatch(text.casefold())]
    column = column.mask(column.isin(gaps))
    values = column.dropna().unique().tolist()
    shown = {value: labels[value] for value in values if value in labels}
    unlabelled = [value for value in values if value not in labels]
    if unlabelled and pd.api.types.is_number(unlabelled[0]):
        shown = {code: label for code, label in shown.items() if _is_special(code, label, unlabelled)}
    if not shown:
        return column
    uses = Counter(label.casefold() for label in labels.values())
    for code, label in shown.items():
        if uses[label.casefold()] > 1:  # the file keeps these codes apart
            shown[code] = f"{label} ({as_text(code)})"
    return column.map({value: shown.get(value, value) for value in values})


def _is_special(code: float, label: str, measured: list[float]) -> bool:
    """Whether a labelled value is a code such as 888 or -1, not the end of a scale or a cap such as "99 or older"."""
    if re.search(r"\d", label) or not re.fullmatch(r"-\d+|[6-9]+|99+\d", as_text(code)):
        return False
    lowest = min(measured)
    return code > max(measured) + 1 or code < lowest - 1 or code < 0 <= lowest
