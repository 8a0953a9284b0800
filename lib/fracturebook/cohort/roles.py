"""Columns that must not be predictors: identifiers, free text, and those that give the outcome away."""

import re

import numpy as np
import pandas as pd

from fracturebook.metrics import auc

MOST_LEVELS = 30
PERSON = "patienten|patient|pat|pt|subject|subj|participant|person|medicalrecord|record|chart|case|study"
NUMBER = "identifier|id|no|nr|num|number|key|code"
# Matched against a name's words, run together: it says that the column numbers people.
NUMBERS_PEOPLE = re.compile(
    rf"({PERSON}|hospital(?!id)|nhs)({NUMBER})$|^({PERSON}|pid|rid|eid|mrn|seqn|ssn|pseudonym|id\d?)$"
    r"|^(first|last|full|sur|patient)?name$|编号|住院号|病历号|姓名"
)
ENDS_IN_ID = re.compile(r"\b(id|uid|uuid|identifier)$")
ROW_NUMBER = re.compile(r"index|unnamed 0|column 1|row|no|nr|serial( no| number)?")
PLACE = re.compile(
    r"\b(site|cent(er|re)|clinic|hospital|facility|practice|ward|region|phy|physician|doctor|surgeon|provider|visit|batch|icd\d*|atc|dx|diagnosis)\b"
)
REMARK = re.compile(r"\b(comments?|notes?|remarks?|address)\b|备注")
DATE = r"\d{1,4}[-/. ]\w{1,9}[-/. ]\d{1,4}\b.*|(19|20)\d\d[01]\d[0-3]\d"


def words(name: str) -> str:
    """`PatientID`, `patient_id` and `Patient ID` alike."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()


def is_identifier(column: pd.Series, y: np.ndarray) -> bool:
    values, name = column.dropna(), words(str(column.name))
    distinct, numeric = values.nunique(), values.dtype.kind in "iuf"
    if (distinct > 2 and ENDS_IN_ID.search(name)) or (distinct >= 10 and NUMBERS_PEOPLE.search(name.replace(" ", ""))):
        return True
    if distinct < 20 or (numeric and (values % 1).any()):
        return False
    if fixes_outcome(column, y):
        return True
    if not numeric:
        codes = pd.Series(values.unique()).str.fullmatch(r"(?![<>≤≥])\S*\d\S*|[0-9a-f]{8,}")
        return bool(codes.all() and distinct > max(MOST_LEVELS, len(values) / 5) and not _holds_dates(values))
    steps = np.diff(values)
    if (steps == 1).mean() > 0.9:  # even if it starts again for the controls
        return True
    # Whole numbers that never repeat, and that count up, fill their range or are long codes of one length.
    dense = values.max() - values.min() < 1.5 * distinct
    long_codes = (
        values.min() >= 100_000 and len(f"{values.min():.0f}") == len(f"{values.max():.0f}") and (values % 100).any()
    )
    return bool(
        distinct == len(values) and (ROW_NUMBER.fullmatch(name) or (steps > 0).mean() > 0.9 or dense or long_codes)
    )


def fixes_outcome(column: pd.Series, y: np.ndarray) -> bool:
    """Whether rows that share a value always share their outcome, far beyond chance, as one person's visits would."""
    codes = pd.factorize(column)[0]
    sizes, cases = np.bincount(codes[codes >= 0]), np.bincount(codes[codes >= 0], y[codes >= 0])
    sizes, cases = sizes[sizes > 1], cases[sizes > 1]
    if len(sizes) < 15 or ((cases > 0) & (cases < sizes)).any() or len(set(cases > 0)) < 2:
        return False
    return bool(np.logaddexp(sizes * np.log(y.mean()), sizes * np.log1p(-y.mean())).sum() < np.log(1e-5))


def names_people(column: pd.Series) -> bool:
    """Whether an identifier is of patients, so that a repeat is the same person, and not of sites or doctors."""
    name = words(str(column.name))
    if NUMBERS_PEOPLE.search(name.replace(" ", "")):
        return column.nunique() >= 10
    return not PLACE.search(name) and column.nunique() >= max(10, column.count() / 20)


def unusable(column: pd.Series) -> str | None:
    """Why a column cannot be a predictor, whatever the outcome."""
    values = pd.Series(column.dropna().unique())
    if len(values) + column.isna().any() < 2 or column.count() < 5:
        return "it is nearly empty or never varies"
    if _holds_dates(values):
        return "it holds dates"
    if values.dtype.kind in "iuf":
        return None
    if values.str.fullmatch(r"[\d.,]+ ?[^\d\s]{1,8}").all() and len(values) > MOST_LEVELS:
        return "its numbers have units written after them"
    wordy = values.str.len().max() > 60 or values.str.count(" ").max() > 5 or REMARK.search(words(str(column.name)))
    if wordy or len(values) > min(MOST_LEVELS, max(column.count() / 3, 2)):
        return "it holds free text, or too many categories"
    return None


def _holds_dates(values: pd.Series) -> bool:
    return values.head(200).astype(str).str.removesuffix(".0").str.fullmatch(DATE).mean() > 0.9


def gives_away(column: pd.Series, y: np.ndarray) -> str | None:
    """How a column reveals the outcome more surely than any real predictor would, if it does."""
    known = column.notna().to_numpy()
    if _reveals(known.astype(int), y) or _only_in_one_class(known.astype(int), 1 - y):
        return "whether it is filled in gives the outcome away"
    revealing = _reveals((column == column.mode()[0]).to_numpy(dtype=int), y)  # such as 0 days in hospital
    if column.nunique() <= min(MOST_LEVELS, len(y) / 10):
        revealing |= _reveals(pd.factorize(column, use_na_sentinel=False)[0], y)
    elif column.dtype.kind in "iuf" and np.bincount(y[known], minlength=2).min() >= 10:
        revealing |= abs(auc(y[known], column.to_numpy()[known]) - 0.5) >= 0.485
    return "its value gives the outcome away" if revealing else None


def _reveals(levels: np.ndarray, y: np.ndarray) -> bool:
    rate = np.bincount(levels, y) / np.maximum(np.bincount(levels), 1)
    return auc(y, rate[levels]) >= 0.95 or _only_in_one_class(levels, y)


def _only_in_one_class(levels: np.ndarray, y: np.ndarray) -> bool:
    """Whether many cases have values that next to no one else has, far beyond what chance would give."""
    people, cases = np.bincount(levels), np.bincount(levels, y)
    others = people - cases
    marked = cases[
        (cases >= 5) & (others <= np.maximum(cases / 100, cases >= 20)) & (others <= max(np.sum(1 - y) / 200, 1))
    ].sum()
    return bool(marked >= 0.4 * y.sum() and marked * np.log(y.mean()) < np.log(1e-9))
