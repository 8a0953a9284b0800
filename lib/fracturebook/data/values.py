"""What the cells of a table mean: missing, a number, or one of a few categories."""

import re
from collections.abc import Iterable
from math import isnan

import numpy as np
import pandas as pd

from fracturebook.errors import InputError

# "None" is not here: it is an answer (no medication). It counts as missing only among numbers.
MISSING = {"", "na", "n/a", "n.a.", "nan", "null", "missing", ".", "?", "-", "--", "–", "—", "<na>", "#n/a", "#null!"}
MISSING |= {"#div/0!", "#value!", "#num!", "#ref!"}


def tidy(column: pd.Series) -> pd.Series:
    """Text as categories without stray spaces or spellings of missing, so that later steps see each value once."""
    if column.dtype.kind in "iuf":
        return column
    codes, values = pd.factorize(column)
    texts = [" ".join(str(value).split()) for value in values]
    missing = MISSING - {"-"} if "+" in texts else MISSING  # beside a plus, a minus is a negative result
    merged, distinct = pd.factorize(
        np.array([None if text.casefold() in missing else text for text in texts], dtype=object)
    )
    return pd.Series(
        pd.Categorical.from_codes(np.append(merged, -1)[codes], pd.Index(distinct, dtype=object)), column.index
    )


def decimal_mark(columns: Iterable[pd.Series]) -> str | None:
    """The mark that the file's unmistakable decimals use, if they agree. 1,234 and 1.234 could be either."""
    texts = "\n".join(text for column in columns for text in column.cat.categories[:200].tolist())
    marks = [mark for mark in ".," if re.search(rf"^[-−]?(0\{mark}\d+|\d+\{mark}(\d\d?|\d{{4,}}))$", texts, re.M)]
    return marks[0] if len(marks) == 1 else None


def typed(column: pd.Series, decimal: str | None) -> pd.Series:
    """Numbers if a tidied column holds numbers, else text with one spelling for each value."""
    codes, categories = column.cat.codes.to_numpy(), column.cat.categories.tolist()
    listed = "\n".join(categories)
    # A long run of digits is a code: as a number it would lose its last ones.
    parsed = (
        np.full(len(categories), np.nan)
        if re.search(r"^\d{16,}$", listed, re.M)
        else _numbers(categories, listed, decimal)
    )
    odd = np.array(
        [isnan(number) and text.casefold() != "none" for number, text in zip(parsed.tolist(), categories, strict=True)],
        dtype=bool,
    )
    if not odd.any() and not (categories and np.isnan(parsed).all()):
        return pd.Series(np.append(parsed, np.nan)[codes], column.index)
    texts, numbers = pd.Series(categories, dtype="str"), pd.Series(parsed)
    counts = np.bincount(codes[codes >= 0], minlength=len(texts))
    if odd.any() and _is_measurement(numbers.dropna(), texts[odd], counts[numbers.notna()].sum() / counts.sum()):
        raise InputError(
            f"holds numbers, but also {texts[odd].iloc[0][:30]!r} (entries that are not numbers: {counts[odd].sum()}). "
            "Replace each with a number or leave it empty, or leave the column out."
        )
    commonest_first = texts.iloc[np.argsort(-counts, kind="stable")]
    spelling = commonest_first.groupby(commonest_first.str.casefold()).transform("first").sort_index()
    return pd.Series(spelling.array.take(codes, allow_fill=True), index=column.index)


def is_whole(values: np.ndarray) -> bool:
    """Whether decimals could be integers, as they would have been without the file's empty rows."""
    return values.dtype.kind == "f" and bool(((values.round() == values) & (abs(values) < 2**63)).all())


def _is_measurement(numbers: pd.Series, others: pd.Series, numeric_share: float) -> bool:
    """A few whole codes such as 0, 1, 2, >2 or 1, 2a, 2b are categories. Numbers with a few words are not."""
    if len(numbers) > 5 or (numbers % 1).any():
        return numeric_share > 0.5 or others.str.match(r"[<>≤≥]=?\s*[\d.,]+$").any()
    return numeric_share >= 0.9 and not others.str.fullmatch(r"[>≥]=?\s*\d+|\d+(\+|[a-zA-Z])").all()


def _numbers(texts: list[str], listed: str, decimal: str | None) -> np.ndarray:
    """Each text's number, or NaN. The column decides between 1,234.5 and 1.234,5 if it can, and else the file.

    `listed` is the texts as lines, so that each pattern runs once.
    """
    bare = re.sub(r"^'|(?<=\d)[ '’](?=\d{3}\b)| ?%$", "", listed, flags=re.M).replace("−", "-")

    def reading(mark: str, thousands: str) -> np.ndarray:
        grouped = rf"^[-+]?[1-9]\d{{0,2}}(\{thousands}\d{{3}})+(\{mark}\d*)?$"
        plain = re.sub(grouped, lambda found: found[0].replace(thousands, ""), bare, flags=re.M)
        lines = plain.replace(thousands, "not a number").replace(mark, ".").split("\n")[: len(texts)]
        numbers = pd.to_numeric(np.array(lines, dtype=object), errors="coerce").astype(float)
        return np.where(np.isfinite(numbers), numbers, np.nan)

    numbers = reading(".", ",")
    if decimal == "," or "," in bare:
        comma = reading(",", ".")
        lead, differ = np.isnan(numbers).sum() - np.isnan(comma).sum(), abs(comma - numbers) > 0
        if lead == 0 and decimal is None and differ.any():
            raise InputError(
                f"holds {texts[differ.argmax()]!r}, where the comma may mark decimals or thousands. "
                "Save the file with decimal points and no thousands separator, or as XLSX."
            )
        numbers = comma if lead + (decimal == ",") > 0 else numbers
    if "%" in listed:
        percent = np.strings.endswith(texts, "%") & ~np.isnan(numbers)
        if percent.any() and ((numbers > 0) & (numbers < 1) & ~percent).any():
            raise InputError(f"holds both {texts[percent.argmax()]!r} and fractions. Write them all one way.")
    return numbers
