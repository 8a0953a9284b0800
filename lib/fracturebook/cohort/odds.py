"""Mutually adjusted odds ratios for a user's cohort, shown only where they mean something."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from fracturebook.cohort.contents import is_numeric
from fracturebook.cohort.loading import SMALLEST_COUNT
from fracturebook.data.cohort import Cohort
from fracturebook.models import ConditionalLogisticRegression
from fracturebook.models.base import one_blas_thread
from fracturebook.models.terms import aliased
from fracturebook.numerics.folds import group_codes, group_count
from fracturebook.numerics.imputation import imputations, rubin
from fracturebook.numerics.likelihood import logistic_with_errors

MOST_TERMS = 100
LEAST_NOVELTY = 0.05  # of a term's variance, beyond the terms before it: a variance inflation of 20
WILDEST_ERROR = 2.0  # of a log odds ratio; the interval then spans a factor of 2,500
IMPUTED_ROWS = 200_000  # in all imputations together
IMPUTATIONS = (5, 50)


def odds_ratios(cohort: Cohort, seed: int = 0, smallest: int = SMALLEST_COUNT) -> tuple[pd.DataFrame, list[str]]:
    """Odds ratios from one unpenalised model, conditional for matched sets, with notes on the terms not shown.

    Gaps are multiply imputed. A term that is withheld for a count under `smallest`, or that separates the classes,
    still adjusts the others. Each line names its `column`, and its `level` and `reference` level or its `step`.
    """
    design, terms = _design(cohort.X)
    if not 0 < design.shape[1] <= min(MOST_TERMS, np.bincount(cohort.y).min() / 2):
        return pd.DataFrame(), ["There are too many terms for the events, or none, so no model was fitted."]
    used, notes = _estimable(design, cohort.sets)
    if used.empty:
        return pd.DataFrame(), notes

    # On this scale an error is that of a level, or of one standard deviation.
    scale = design.std().where(design.nunique() > 2, design.max() - design.min())
    completed = _completed(design, terms["column"], cohort, seed)
    with one_blas_thread():
        fits = np.array([_fit(((each - design.mean()) / scale)[used].to_numpy(), cohort) for each in completed])
    pooled = rubin(fits[:, 0], fits[:, 1], int(np.count_nonzero(cohort.weights)) - len(used) - 1)
    per_step = (terms["step"] / scale)[used]
    table = terms.loc[used].assign(coef=pooled.coef * per_step, standard_error=pooled.errors * per_step)
    margin = stdtrit(pooled.freedom, 0.975) * table["standard_error"]
    with np.errstate(over="ignore"):
        table["odds_ratio"] = np.exp(table["coef"])
        table["low"] = np.exp(table["coef"] - margin)
        table["high"] = np.exp(table["coef"] + margin)
    table["p_value"] = 2 * stdtr(pooled.freedom, -abs(pooled.coef / pooled.errors))

    wild = used[~(fits[:, 2].mean(axis=0) < WILDEST_ERROR)]
    small = [term for term in used if _has_small_count(design[term], cohort.y, smallest)]
    hidden = terms.loc[small, "column"].unique()
    notes += [f"{name} is adjusted for, but a value that few people in some group have is withheld." for name in hidden]
    unsteady = wild.difference(small, sort=False)
    notes += [f"{term} has no usable odds ratio: it separates the classes, or nearly." for term in unsteady]
    return table.drop([*wild, *small]), notes


def imputation_count(cohort: Cohort) -> int:
    """Many for a small cohort, where they are cheap and the intervals are wide. None if nothing is missing."""
    return int(np.clip(IMPUTED_ROWS // len(cohort.y), *IMPUTATIONS)) if cohort.X.isna().any(axis=None) else 0


def sensible_step(values: pd.Series) -> float:
    """A round number near the standard deviation: 5 years of age, 0.1 g/cm², 500 mg. A count steps by at least 1.

    >>> sensible_step(pd.Series([0.7, 0.85, 1.0])), sensible_step(pd.Series([400, 850, 1300]))
    (0.1, 500.0)
    """
    if values.nunique() <= 2:
        return float(values.max() - values.min()) or 1.0
    reach = 1.25 * values.std()
    power = 10.0 ** np.floor(np.log10(reach))
    step = float(5 * power if reach >= 5 * power else power)
    return step if (values.dropna() % 1).any() else max(step, 1.0)


def _design(X: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The terms with their gaps, and what each one is."""
    values = {}
    terms = {}
    for name, column in X.dropna(axis=1, how="all").items():
        if is_numeric(column):
            values[name] = column.astype(float)
            terms[name] = (name, "", "", sensible_step(column))
            continue
        commonest_first = list(column.value_counts().index)
        levels = sorted(commonest_first) if len(commonest_first) == 2 else commonest_first[: MOST_TERMS + 2]
        for level in levels[1:]:
            values[f"{name}[{level}]"] = (column == level).astype(float).mask(column.isna())
            terms[f"{name}[{level}]"] = (name, level, levels[0], 1.0)
    headings = ["column", "level", "reference", "step"]
    return pd.DataFrame(values), pd.DataFrame.from_dict(terms, orient="index", columns=headings)


def _estimable(design: pd.DataFrame, sets: np.ndarray | None) -> tuple[pd.Index, list[str]]:
    """The terms that vary and do not repeat earlier ones, and a note on each of the others."""
    centred = (design - (design.mean() if sets is None else design.groupby(sets).transform("mean"))).fillna(0)
    constant = centred.abs().max() <= 1e-9 * design.abs().max()
    centred.loc[:, constant] = 0.0
    repeats = aliased((centred.T @ centred).to_numpy(), LEAST_NOVELTY) & ~constant
    where = "" if sets is None else " within a set"
    notes = [f"{term} never varies{where}, so it is not in the model." for term in design.columns[constant]]
    notes += [f"{term} repeats other terms, or nearly, so it is not in the model." for term in design.columns[repeats]]
    return design.columns[~constant & ~repeats], notes


def _completed(design: pd.DataFrame, owners: pd.Series, cohort: Cohort, seed: int) -> Iterator[pd.DataFrame]:
    """The outcome informs the imputations, or they would pull every odds ratio towards 1."""
    count = imputation_count(cohort)
    if not count:
        yield design
        return
    blocks = [np.flatnonzero(owners == name) for name in owners.unique()]
    for filled in imputations(np.column_stack([design, cohort.y, cohort.weights == 0]), blocks, count, seed):
        yield pd.DataFrame(filled[:, :-2], design.index, design.columns)


def _fit(design: np.ndarray, cohort: Cohort) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Coefficients; their errors, allowing for groups and weights; and the model's own, which show separation."""
    if cohort.sets is not None:
        # A trace of penalty turns separation from a refusal into a huge standard error, and moves nothing else.
        model = ConditionalLogisticRegression(alpha=1e-6).fit(design, cohort.y, cohort.sets)
        return model.coef_, model.standard_errors_, model.standard_errors_
    known = cohort.weights > 0
    weights = cohort.weights[known] / cohort.weights[known].mean()
    terms = np.column_stack([np.ones(len(design)), design])[known]
    groups = group_codes(cohort.groups, len(known))[known]
    fit = logistic_with_errors(terms, cohort.y[known], weights, groups)
    plain = np.sqrt(fit.plain.diagonal())[1:]
    is_plain = group_count(groups) == len(known)  # no rows are grouped, and none stand in for the censored
    return fit.coef[1:], plain if is_plain else np.sqrt(fit.robust.diagonal())[1:], plain


def _has_small_count(term: pd.Series, y: np.ndarray, smallest: int) -> bool:
    known = term.notna().to_numpy()
    if term.nunique() == 2:
        return bool(np.bincount((2 * (term == term.max()) + y)[known], minlength=4).min() < smallest)
    return bool(np.bincount(y[known], minlength=2).min() < 2 * smallest)
