"""Columns that must not be predictors: identifiers, free text, and those that give the outcome away."""

import re

import numpy as np
import pandas as pd

from fracturebook.metrics import auc

MOST_LEVELS = 30
IDENTIFIER = re.compile(
    r"\b(id|ids|uid|uuid|pid|eid|mrn|seqn|ssn|identifier|subjid|usubjid|patid|ptid|patientid|subjectid|studyid)\b"
    r"|^(patient|pat|pt|subject|participant|person|record|row|case|study|hospital|nhs|serial) (no|nr|num|number|code)$"
    r"|^(index|unnamed 0|row|no|nr|name|surname|(first|last|full|patient) name)$|编号|住院号|姓名"
)
MAYBE_IDENTIFIER = re.compile(r"^(patient|subject|participant|person|record)$")  # may also be a yes/no column
NOT_A_PERSON = re.compile(r"\b(site|cent(er|re)|clinic|phy|physician|doctor|surgeon|ward|region|visit|first|batch)\b")
DATE = r"\d{1,4}[-/.]\w{1,3}[-/.]\d{1,4}\b.*"


def words(name: str) -> str:
    """`PatientID`, `patient_id` and `Patient ID` alike."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()


def is_identifier(column: pd.Series) -> bool:
    values, name = column.dropna(), words(str(column.name))
    distinct = values.nunique()
    if distinct <= 2:
        return False
    numeric = values.dtype.kind in "iuf"
    if numeric and (values % 1).any():
        return False
    if IDENTIFIER.search(name) or MAYBE_IDENTIFIER.search(name):
        return True
    if distinct <= MOST_LEVELS:
        return False
    if not numeric:
        codes = pd.Series(values.unique()).str.fullmatch(r"[A-Za-z]\S*\d\S*")
        return bool(codes.all() and distinct >= len(values) / 10)
    # Whatever its name: whole numbers that never repeat, and that count up, fill their range or are long codes.
    counts_up = (np.diff(values) > 0).mean() > 0.9
    dense = values.max() - values.min() < 1.5 * distinct
    long_codes = values.min() >= 100_000 and len(str(int(values.min()))) == len(str(int(values.max())))
    return bool(distinct == len(values) and (counts_up or dense or long_codes))


def names_people(column: pd.Series) -> bool:
    """Whether an identifier is of patients, so that a repeat is the same person, and not of sites or doctors."""
    return not NOT_A_PERSON.search(words(str(column.name))) and column.nunique() >= max(10, column.count() / 200)


def unusable(column: pd.Series) -> str | None:
    """Why a column cannot be a predictor, whatever the outcome."""
    values = pd.Series(column.dropna().unique())
    if len(values) + column.isna().any() < 2 or values.empty:
        return "it is empty or never varies"
    if values.dtype.kind in "iuf":
        return None
    if values.str.fullmatch(DATE).mean() > 0.5:
        return "it holds dates"
    if len(values) > min(MOST_LEVELS, max(column.count() / 3, 2)) or values.str.len().max() > 60:
        return "it holds free text, or too many categories"
    return None


def gives_away(column: pd.Series, y: np.ndarray) -> str | None:
    """How a column reveals the outcome more surely than any real predictor would, if it does."""
    known = column.notna().to_numpy()
    if _reveals(known.astype(int), y) or _only_in_one_class(known.astype(int), 1 - y):
        return "whether it is filled in gives the outcome away"
    if column.nunique() <= min(MOST_LEVELS, len(y) / 10):
        revealing = _reveals(pd.factorize(column, use_na_sentinel=False)[0], y)
    elif column.dtype.kind in "iuf" and np.bincount(y[known], minlength=2).min() >= 10:
        values = column.to_numpy()[known]
        commonest = (column == column.mode()[0]).to_numpy(dtype=int)  # such as 0 days in hospital
        revealing = abs(auc(y[known], values) - 0.5) >= 0.485 or _reveals(commonest, y)
    else:
        revealing = False
    return "its value gives the outcome away" if revealing else None


def _reveals(levels: np.ndarray, y: np.ndarray) -> bool:
    rate = np.bincount(levels, y) / np.maximum(np.bincount(levels), 1)
    return auc(y, rate[levels]) >= 0.95 or _only_in_one_class(levels, y)


def _only_in_one_class(levels: np.ndarray, y: np.ndarray) -> bool:
    """Whether most cases have values that next to no one else has, far beyond what chance would give."""
    people, cases = np.bincount(levels), np.bincount(levels, y)
    marked = cases[(people >= 5) & (cases >= 0.995 * people) & (people - cases <= 0.005 * np.sum(1 - y))].sum()
    return bool(marked >= y.sum() / 2 and marked * np.log(y.mean()) < np.log(1e-9))
