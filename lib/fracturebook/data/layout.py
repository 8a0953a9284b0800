"""How large a table may be, and where in a file it starts and ends."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from fracturebook.errors import InputError

LIMITS = {"bytes": 500_000_000, "rows": 2_000_000, "columns": 1_000}
HEAD_ROWS = 200  # the header is looked for among these
SUMMARY = re.compile(r"((grand )?totals?|sum|mean|average|median|sd|summe|gesamt|合計|合计|總計|总计):?", re.I)


def check_size(path: Path, size: int, unit: str) -> None:
    """Refuse a file with more bytes, rows or columns than the limit."""
    if size > LIMITS[unit]:
        raise InputError(f"{path.name} has more than {LIMITS[unit]:,} {unit}, which is the limit. Use a part of it.")


def header_row(rows: list[list[str]], path: Path) -> int:
    """The last row of names before the data: the first that is about as full as any. Titles are mostly empty."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    if not any(filled):
        raise InputError(f"{path.name} is empty. It needs a header row, then a row per person.")
    widest = np.percentile([count for count in filled if count], 90, method="higher")  # not swayed by a side note
    # One name may be blank: that of a saved row index.
    header = next(n for n, row in enumerate(rows) if filled[n] + (bool(row) and not row[0].strip()) >= widest * 0.8)
    header = header if filled[header] else filled.index(int(widest))
    below = {pair for row in rows[header + 1 :] if row != rows[header] for pair in enumerate(row)}
    if all(re.fullmatch(r"[-+\d.,\s]*", cell) or (n, cell) in below for n, cell in enumerate(rows[header])):
        raise InputError(f"{path.name} starts with data, not column names. Add a header row that names each column.")
    return header


def is_footer(table: pd.DataFrame, path: Path) -> bool:
    """Whether the last row is a note or a row of totals, and so no person."""
    filled = table.iloc[-1].dropna()
    name, first = next(filled.items())
    if not isinstance(first, str) or (table[name] == first).sum() > 1:
        return False
    if not SUMMARY.fullmatch(first):
        is_code = re.fullmatch(r"[-\w./]+", first)  # perhaps a person of whom nothing else is known
        return len(filled) == 1 and table.shape[1] > 2 and not is_code
    if table.drop(columns=filled.index).iloc[:-1].notna().all().any():  # it lacks something that everyone has
        return True
    raise InputError(
        f"{path.name} ends with a row marked {first!r}, which looks like a summary. "
        "Delete it, or move it up if it is a person."
    )
