"""Columns that were filled in after the outcome, and so let a model know what it should predict."""

import re

import numpy as np
import pandas as pd

from fracturebook.cohort.contents import is_numeric
from fracturebook.cohort.identifiers import words
from fracturebook.metrics import auc

MOST_LEVELS = 30
UNIT = r"(time|duration|years?|yrs?|months?|weeks?|days?)"
FOLLOW_UP = re.compile(
    rf"follow ?(up|ed)|\b(fup?|futime|tte|stime|pyrs?)\b|\b{UNIT} (to|until|till|at risk|in study|observed)\b"
    rf"|\b(person|obs|observation|event|exit|surv|os) ?{UNIT}\b|survival|censor|随访"
)
DEATH = re.compile(r"\b(deaths?|dead|died|dth|deceased|mortality|alive|survived|vital status|exitus)\b|死亡")
RELATIVE = r"family|mother|father|parent\w*|spouse"
OF_THE_PAST = re.compile(rf"\b(since|with|baseline|prior|before|age|pack|{RELATIVE})\b")


def is_follow_up_time(values: pd.Series, y: np.ndarray) -> bool:
    """Follow-up ends at the event, so cases have less of it. The plainer the name, the less the values must show."""
    name = words(values.name)
    if FOLLOW_UP.search(name):
        return True
    cases = values[y == 1].dropna()
    others = values[y == 0].dropna()
    if not is_numeric(values) or values.nunique() < 5 or min(len(cases), len(others)) < 5 or values.min() < 0:
        return False
    known = values.notna().to_numpy()
    shorter = 1 - auc(y[known], values[known])
    if re.fullmatch(rf"{UNIT}( {UNIT})?", name):
        return shorter > 0.55
    # Events come from the first days on, while most other people stay until near the end.
    shaped = cases.quantile(0.1) < 0.25 * others.median() and others.median() > 0.5 * others.quantile(0.99)
    if re.search(rf"\b{UNIT}\b", name) and not OF_THE_PAST.search(name):
        return shorter > (0.6 if shaped else 0.7)
    return bool(shaped and shorter > 0.7 and not OF_THE_PAST.search(name))


def names_death(values: pd.Series) -> bool:
    name = words(values.name)
    return bool(DEATH.search(name)) and not re.search(rf"\b({RELATIVE})\b", name)


def marks_early_exit(values: pd.Series, y: np.ndarray, follow_up: pd.DataFrame) -> bool:
    """Whether it tells whose follow-up ended early without the outcome, as death does under any name."""
    if not 2 <= values.nunique() <= 4:
        return False
    for _, time in follow_up.select_dtypes("number").items():
        rows = (y == 0) & time.notna() & values.notna()
        marked = values[rows].isin(values[rows].mode()[:1])
        if min(marked.sum(), (~marked).sum()) >= 10 and abs(auc(marked, time[rows]) - 0.5) > 0.25:
            return True
    return False


def gives_away(values: pd.Series, y: np.ndarray) -> str:
    """How a column reveals the outcome more surely than any real predictor would, if it does."""
    known = values.notna().to_numpy()
    if _reveals(known.astype(int), y) or _marks_cases(known.astype(int), 1 - y):
        return "whether it is filled in gives the outcome away"
    revealing = _reveals((values == values.mode()[0]).to_numpy(dtype=int), y)  # such as 0 days in hospital
    if values.nunique() <= min(MOST_LEVELS, len(y) / 10):
        revealing |= _reveals(pd.factorize(values, use_na_sentinel=False)[0], y)
    elif is_numeric(values) and np.bincount(y[known], minlength=2).min() >= 10:
        revealing |= abs(auc(y[known], values.to_numpy()[known]) - 0.5) >= 0.485
    return "its value gives the outcome away" if revealing else ""


def _marks_cases(levels: np.ndarray, y: np.ndarray) -> bool:
    """Whether many cases have values that next to no one else has, far beyond what chance would give."""
    cases = np.bincount(levels, y)
    others = np.bincount(levels) - cases
    exclusive = (others <= np.maximum(cases / 100, cases >= 20)) & (others <= max(np.sum(1 - y) / 200, 1))
    marked = cases[exclusive & (cases >= 5)].sum()
    return bool(marked >= 0.4 * y.sum() and marked * np.log(y.mean()) < np.log(1e-9))


def _reveals(levels: np.ndarray, y: np.ndarray) -> bool:
    rate = np.bincount(levels, y) / np.maximum(np.bincount(levels), 1)
    return auc(y, rate[levels]) >= 0.95 or _marks_cases(levels, y)
