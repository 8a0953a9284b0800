"""Mutually adjusted odds ratios for a user's cohort, shown only where they mean something."""

import warnings

import numpy as np
import pandas as pd
from statsmodels.genmod.families import Binomial
from statsmodels.genmod.generalized_linear_model import GLM

from fracturebook.cohort.loading import SMALLEST_COUNT
from fracturebook.data.cohort import Cohort
from fracturebook.models import ConditionalLogisticRegression
from fracturebook.models.terms import aliased, wald_table
from fracturebook.numerics.folds import group_codes

MOST_TERMS = 100
LEAST_NOVELTY = 0.05  # of a term's variance, beyond the terms before it: a variance inflation of 20
WILDEST_ERROR = 2.0  # of a log odds ratio; the interval then spans a factor of 2,500


def odds_ratios(cohort: Cohort) -> tuple[pd.DataFrame, list[str]]:
    """Odds ratios from one unpenalised model, conditional for matched sets, with notes on the terms not shown.

    A term that is withheld for its small counts, or that separates the classes, still adjusts the others.
    """
    design, steps, owners = _design(cohort.X)
    if not 0 < design.shape[1] <= min(MOST_TERMS, np.bincount(cohort.y).min() / 2):
        return pd.DataFrame(), ["There are too many terms for the events, or none, so no model was fitted."]
    centred = design - (design.mean() if cohort.sets is None else design.groupby(cohort.sets).transform("mean"))
    constant = centred.abs().max() <= 1e-9 * design.abs().max()
    centred.loc[:, constant] = 0.0
    repeats = aliased((centred.T @ centred).to_numpy(), LEAST_NOVELTY) & ~constant
    where = "" if cohort.sets is None else " within a set"
    notes = [f"{term} never varies{where}, so it is not in the model." for term in design.columns[constant]]
    notes += [f"{term} repeats other terms, or nearly, so it is not in the model." for term in design.columns[repeats]]
    design = design.loc[:, ~constant & ~repeats]
    if design.empty:
        return pd.DataFrame(), notes

    # On this scale an error is that of a level, or of one standard deviation.
    scale = design.std().where(design.nunique() > 2, design.max() - design.min())
    coef, errors, plain_errors = _fit((design - design.mean()) / scale, cohort)
    per_step = (steps[design.columns] / scale).to_numpy()
    table = wald_table(list(design), coef * per_step, errors * per_step, 0.95, 1).assign(step=steps)
    wild = design.columns[~(plain_errors < WILDEST_ERROR)]
    small = [term for term in design if _has_small_count(design[term], cohort.X[owners[term]], cohort.y)]
    hidden = dict.fromkeys(owners[term] for term in small)
    notes += [f"{name} is adjusted for, but a value that few people in some group have is withheld." for name in hidden]
    unsteady = wild.difference(small, sort=False)
    notes += [f"{term} has no usable odds ratio: it separates the classes, or nearly." for term in unsteady]
    return table.drop([*wild, *small]), notes


def _design(X: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series, dict[str, str]]:
    """The terms with their gaps filled, the step that each odds ratio is for, and the column behind each term."""
    terms = {}
    steps = {}
    owners = {}
    for name, values in X.items():
        if values.dtype.kind in "iuf":
            terms[name] = values.fillna(values.median()).fillna(0).astype(float)
            spread = values.std()
            steps[name] = 10 ** np.round(np.log10(spread)) if values.nunique() > 2 and not 0.3 < spread < 100 else 1
            owners[name] = name
            continue
        commonest_first = list(values.value_counts().index)
        levels = sorted(commonest_first) if len(commonest_first) == 2 else commonest_first[: MOST_TERMS + 2]
        for level in levels[1:]:
            term = f"{name}[{level}]"
            terms[term] = (values.fillna(commonest_first[0]) == level).astype(float)
            steps[term] = 1
            owners[term] = name
    return pd.DataFrame(terms), pd.Series(steps, dtype=float), owners


def _fit(design: pd.DataFrame, cohort: Cohort) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Coefficients; their errors, allowing for groups of rows; and the model's own, which show separation."""
    if cohort.sets is not None:
        # A trace of penalty turns separation from a refusal into a huge standard error, and moves nothing else.
        model = ConditionalLogisticRegression(alpha=1e-6).fit(design.to_numpy(), cohort.y, cohort.sets)
        return model.coef_, model.standard_errors_, model.standard_errors_
    known = cohort.weights > 0
    terms = np.column_stack([np.ones(len(design)), design])[known]
    weights = cohort.weights[known]
    regression = GLM(cohort.y[known], terms, Binomial(), var_weights=weights / weights.mean())
    groups = group_codes(cohort.groups, len(known))[known]
    with warnings.catch_warnings(action="ignore"):  # separation is read from the standard errors
        plain = robust = regression.fit()
        if len(np.unique(groups)) < len(known):  # rows are grouped, or some stand in for the censored
            robust = regression.fit(plain.params, cov_type="cluster", cov_kwds={"groups": groups})
        return plain.params[1:], robust.bse[1:], plain.bse[1:]


def _has_small_count(term: pd.Series, column: pd.Series, y: np.ndarray) -> bool:
    if term.nunique() == 2:
        return bool(np.bincount(2 * (term == term.max()) + y, minlength=4).min() < SMALLEST_COUNT)
    return bool(np.bincount(y[column.notna()], minlength=2).min() < 2 * SMALLEST_COUNT)
