"""What the cells of a table mean: missing, a number, or one of a few categories."""

from collections.abc import Iterable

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
    clean = pd.Categorical([None if text.casefold() in missing else text for text in texts])
    return pd.Series(clean.take(codes, allow_fill=True), index=column.index)


def decimal_mark(columns: Iterable[pd.Series]) -> str | None:
    """The mark that the file's unmistakable decimals use, if they agree. 1,234 and 1.234 could be either."""
    texts = pd.Series([text for column in columns for text in column.cat.categories[:200]], dtype="str")
    marks = [mark for mark in ".," if texts.str.fullmatch(rf"[-−]?(0\{mark}\d+|\d+\{mark}(\d\d?|\d{{4,}}))").any()]
    return marks[0] if len(marks) == 1 else None


def typed(column: pd.Series, decimal: str | None) -> pd.Series:
    """Numbers if a tidied column holds numbers, else text with one spelling for each value."""
    texts = pd.Series(column.cat.categories, dtype="str")
    codes = column.cat.codes.to_numpy()
    counts = np.bincount(codes[codes >= 0], minlength=len(texts))
    numbers = _numbers(texts, decimal)
    if texts.str.fullmatch(r"\d{16,}").any():  # a code: as a number it would lose its last digits
        numbers[:] = np.nan
    odd = numbers.isna() & (texts.str.casefold() != "none")
    if not odd.any() and (numbers.notna().any() or texts.empty):
        values = pd.Series(numbers.array.take(codes, allow_fill=True), index=column.index)
        whole = values.notna().all() and (values % 1 == 0).all() and values.abs().max() < 2**63
        return values.astype("int64" if whole else "float64")
    if odd.any() and _is_measurement(numbers.dropna(), texts[odd], counts[numbers.notna()].sum() / counts.sum()):
        raise InputError(
            f"holds numbers, but also {texts[odd].iloc[0][:30]!r} (entries that are not numbers: {counts[odd].sum()}). "
            "Replace each with a number or leave it empty, or leave the column out."
        )
    commonest_first = texts.iloc[np.argsort(-counts, kind="stable")]
    spelling = commonest_first.groupby(commonest_first.str.casefold()).transform("first").sort_index()
    return pd.Series(spelling.array.take(codes, allow_fill=True), index=column.index)


def _is_measurement(numbers: pd.Series, others: pd.Series, numeric_share: float) -> bool:
    """A few whole codes such as 0, 1, 2, >2 or 1, 2a, 2b are categories. Numbers with a few words are not."""
    if len(numbers) > 5 or (numbers % 1).any():
        return numeric_share > 0.5 or others.str.match(r"[<>≤≥]=?\s*[\d.,]+$").any()
    return numeric_share >= 0.9 and not others.str.fullmatch(r"[>≥]=?\s*\d+|\d+(\+|[a-zA-Z])").all()


def _numbers(texts: pd.Series, decimal: str | None) -> pd.Series:
    """Each text's number, or NaN. The column decides between 1,234.5 and 1.234,5 if it can, and else the file."""
    bare = texts.str.replace(r"^'|(?<=\d)[ '’](?=\d{3}\b)|\s?%$", "", regex=True).str.replace("−", "-")

    def reading(mark: str, thousands: str) -> pd.Series:
        grouped = bare.str.fullmatch(rf"[-+]?[1-9]\d{{0,2}}(\{thousands}\d{{3}})+(\{mark}\d*)?")
        plain = bare.mask(grouped, bare.str.replace(thousands, ""))
        plain = plain.mask(plain.str.contains(thousands, regex=False)).str.replace(mark, ".")
        numbers = pd.to_numeric(plain, errors="coerce").astype(float)
        return numbers.where(np.isfinite(numbers))

    numbers = reading(".", ",")
    if decimal == "," or bare.str.contains(",").any():
        comma = reading(",", ".")
        if comma.count() == numbers.count() > 0 and decimal is None and not comma.equals(numbers):
            raise InputError(
                f"holds {texts[comma != numbers].iloc[0]!r}, where the comma may mark decimals or thousands. "
                "Save the file with decimal points and no thousands separator, or as XLSX."
            )
        numbers = comma if comma.count() + (decimal == ",") > numbers.count() else numbers
    percent = texts.str.endswith("%") & numbers.notna()
    if percent.any() and numbers[~percent].between(0, 1, "neither").any():
        raise InputError(f"holds both {texts[percent].iloc[0]!r} and fractions. Write them all one way.")
    return numbers
