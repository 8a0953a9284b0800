"""What the cells of a table mean: missing, a number, a date, or one of a few categories."""

import re
from collections.abc import Iterable
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from fracturebook.errors import InputError

# "None" is not here: it is an answer (no medication). It counts as missing only among numbers.
MISSING = {"", "na", "n/a", "n.a.", "nan", "null", "missing", ".", "?", "-", "--", "–", "—", "<na>", "#n/a", "#null!"}
MISSING |= {"#div/0!", "#value!", "#num!", "#ref!", "#name?", "#spill!", "#calc!"}
INVISIBLE = re.compile("[\u200b\u2060\ufeff]")
PLAIN_CHARACTERS = {wide: wide - 0xFEE0 for wide in range(ord("！"), ord("～"))} | {ord("−"): ord("-")}
FEW = 5  # more distinct numbers than this are a measurement, not codes


def missing_spellings(texts: Iterable[Any]) -> set[str]:
    """What means missing among these texts. Beside a plus, a minus is a negative result."""
    return MISSING - {"-", "–"} if {"+", "++", "+++"}.intersection(texts) else MISSING


def as_text(cell: Any) -> str:
    """A cell as it would be typed, without stray spaces."""
    if isinstance(cell, float):
        return str(cell).removesuffix(".0")
    return " ".join(INVISIBLE.sub("", str(cell)).split())


def tidy(column: pd.Series) -> pd.Series:
    """Numbers or dates if the file stores nothing else, and otherwise categories, so that each value is seen once.

    A category is a float where the file stores a number, and else text without stray spaces or spellings of missing.
    """
    if column.dtype.kind in "iufM":
        return column
    column = column.astype(object)
    kind = pd.api.types.infer_dtype(column)
    if kind in ("floating", "empty"):
        return column.astype(float)
    if kind != "string":  # True equals 1, and would be counted with it
        column = column.map(lambda cell: str(cell) if isinstance(cell, bool) else cell).astype(object)
    codes, distinct = pd.factorize(column)
    cells = distinct.tolist()
    tidied = [float(cell) if isinstance(cell, int | float) and abs(cell) < 1e15 else as_text(cell) for cell in cells]
    missing = missing_spellings(tidied)
    present = [isinstance(cell, float) or cell.casefold() not in missing for cell in tidied]
    if any(present) and all(isinstance(cell, date) for cell, kept in zip(cells, present, strict=True) if kept):
        dates = pd.to_datetime([cell if kept else None for cell, kept in zip(cells, present, strict=True)])
        return pd.Series(dates.as_unit("us").array.take(codes, allow_fill=True), column.index)
    merged, categories = pd.factorize(np.where(present, np.array(tidied, dtype=object), np.array(None)))
    return pd.Series(
        pd.Categorical.from_codes(np.append(merged, -1)[codes], pd.Index(categories, dtype=object)), column.index
    )


def decimal_mark(columns: Iterable[pd.Series]) -> str | None:
    """The mark that the file's unmistakable decimals use, if they agree. 1,234 and 1.234 could be either."""
    texts = "\n".join(cell for column in columns for cell in column.cat.categories[:200] if isinstance(cell, str))
    marks = [mark for mark in ".," if re.search(rf"^[-−]?(0\{mark}\d+|\d+\{mark}(\d\d?|\d{{4,}}))$", texts, re.M)]
    return marks[0] if len(marks) == 1 else None


def typed(column: pd.Series, decimal: str | None) -> pd.Series:
    """Numbers if a tidied column holds numbers, else text."""
    parsed, odd = _parsed(column, decimal)
    if len(parsed) and np.isnan(parsed).all():
        return text(column)
    if odd.any():
        counts = _counts(column)
        numeric = ~np.isnan(parsed)
        others = pd.Series(column.cat.categories[odd], dtype="str")
        if not _is_measurement(parsed[numeric], others, counts[numeric].sum() / counts.sum()):
            return text(column)
        raise InputError(
            f"holds numbers, but also {others[0][:30]!r} (entries that are not numbers: {counts[odd].sum()}). "
            "Replace each with a number or leave it empty, or leave the column out."
        )
    return _by_row(parsed, column)


def numbers(column: pd.Series, decimal: str | None) -> pd.Series:
    """A tidied column that must hold numbers."""
    if column.dtype.kind in "iuf":
        return column
    if column.dtype.kind == "M":
        raise InputError(f"holds dates, such as {column.min():%Y-%m-%d}, not numbers.")
    parsed, odd = _parsed(column, decimal)
    if odd.any():
        raise InputError(
            f"holds {column.cat.categories[odd][0][:30]!r}, which is not a number. Replace it, or leave it empty."
        )
    return _by_row(parsed, column)


def text(column: pd.Series) -> pd.Series:
    """A tidied column as text, with the commonest letter case for each value."""
    texts = pd.Series([as_text(cell) for cell in column.cat.categories.tolist()], dtype="str")
    commonest_first = texts.iloc[np.argsort(-_counts(column), kind="stable")]
    spelling = commonest_first.groupby(commonest_first.str.casefold()).transform("first").sort_index()
    return pd.Series(spelling.array.take(column.cat.codes.to_numpy(), allow_fill=True), index=column.index)


def stored_numbers(column: pd.Series) -> dict[str, float]:
    """The entries of a tidied column that the file stores as numbers, by the text that `text` gives them."""
    return {as_text(cell): cell for cell in column.cat.categories.tolist() if isinstance(cell, float)}


def is_whole(values: np.ndarray) -> bool:
    """Whether decimals could be integers, as they would have been without the file's empty rows."""
    return bool(((values.round() == values) & (abs(values) < 2**63)).all())


def _counts(column: pd.Series) -> np.ndarray:
    codes = column.cat.codes.to_numpy()
    return np.bincount(codes[codes >= 0], minlength=len(column.cat.categories))


def _by_row(parsed: np.ndarray, column: pd.Series) -> pd.Series:
    return pd.Series(np.append(parsed, np.nan)[column.cat.codes.to_numpy()], column.index)


def _is_measurement(numbers: np.ndarray, others: pd.Series, numeric_share: float) -> bool:
    """A few whole codes such as 0, 1, 2, >2 or 1, 2a, 2b are categories. Numbers with a few words are not."""
    if len(numbers) > FEW or (numbers % 1).any():
        return numeric_share > 0.5 or others.str.match(r"[<>≤≥]=?\s*[\d.,]+$").any()
    return numeric_share >= 0.9 and not others.str.fullmatch(r"[>≥]=?\s*\d+|\d+(\+|[a-zA-Z]| or more)").all()


def _parsed(column: pd.Series, decimal: str | None) -> tuple[np.ndarray, np.ndarray]:
    """Each category's number or NaN, and whether it is neither a number nor a gap. Only text is parsed."""
    cells = column.cat.categories.to_numpy()
    written = np.array([isinstance(cell, str) for cell in cells], dtype=bool)
    parsed = np.where(written, np.nan, cells).astype(float)
    texts = cells[written].tolist()
    listed = "\n".join(texts)  # as lines, so that each pattern runs once
    if texts and not re.search(r"^\d{16,}$", listed, re.M):  # a long code would lose its last digits as a number
        bare = _without_unit(listed) if len(texts) == len(cells) > FEW else listed
        parsed[written] = _read_numbers(texts, _undecorated(bare), decimal)
    if "%" in listed:
        percent = np.strings.endswith(cells.astype(str), "%") & ~np.isnan(parsed)
        if percent.any() and ((parsed > 0) & (parsed < 1) & ~percent).any():
            raise InputError(f"holds both {cells[percent.argmax()]!r} and fractions. Write them all one way.")
    odd = np.isnan(parsed)
    odd[odd] = [cell.casefold() != "none" for cell in cells[odd]]
    return parsed, odd


def _without_unit(listed: str) -> str:
    """Lines such as 72 kg without their unit, if all have the same one."""
    first = re.match(r"[-−+]?[\d.,]+ ?([^\W\d][^\d\s]*[23]?|°[CF]?)$", listed, re.M)
    if not first:
        return listed
    bare, count = re.subn(rf"(?<=\d) ?{re.escape(first[1])}$", "", listed, flags=re.M)
    return bare if count == listed.count("\n") + 1 else listed


def _undecorated(listed: str) -> str:
    """Lines without what a spreadsheet's number formats add. Two currencies are not one measurement, and stay."""
    bare = listed.translate(PLAIN_CHARACTERS)
    currencies = [sign for sign in "$€£¥" if sign in bare]
    if len(currencies) == 1:
        bare = re.sub(r" ?[$€£¥] ?", "", bare)
    bare = re.sub(r"^'|(?<=\d)[ '’](?=\d{3}\b)| ?%$", "", bare, flags=re.M)
    if re.search(r"^\(?[\d.,]+[.,]\d+[-)]$", bare, re.M):  # without decimals, (1) and 2- may be grades
        bare = re.sub(r"^\(([\d.,]+)\)$|^([\d.,]+)-$", r"-\1\2", bare, flags=re.M)
    return bare


def _read_numbers(texts: list[str], bare: str, decimal: str | None) -> np.ndarray:
    """Each text's number, or NaN. The column decides between 1,234.5 and 1.234,5 if it can, and else the file."""

    def reading(mark: str, thousands: str) -> np.ndarray:
        grouped = rf"^[-+]?[1-9]\d{{0,2}}(\{thousands}\d{{3}})+(\{mark}\d*)?$"
        plain = re.sub(grouped, lambda found: found[0].replace(thousands, ""), bare, flags=re.M)
        lines = plain.replace(thousands, "not a number").replace(mark, ".").split("\n")
        numbers = pd.to_numeric(np.array(lines, dtype=object), errors="coerce").astype(float)
        return np.where(np.isfinite(numbers), numbers, np.nan)

    point = reading(".", ",")
    if decimal != "," and "," not in bare:
        return point
    comma = reading(",", ".")
    lead = np.isnan(point).sum() - np.isnan(comma).sum()
    differ = abs(comma - point) > 0
    if lead == 0 and decimal is None and differ.any():
        raise InputError(
            f"holds {texts[differ.argmax()]!r}, where the comma may mark decimals or thousands. "
            "Save the file with decimal points and no thousands separator, or as XLSX with numbers in its cells."
        )
    return comma if lead > 0 or (lead == 0 and decimal == ",") else point
