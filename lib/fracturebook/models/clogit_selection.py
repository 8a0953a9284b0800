"""Choosing variables for conditional logistic regression. Do it inside the folds, or the result will flatter."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import chdtrc

from fracturebook.models.clogit import ConditionalLogisticRegression
from fracturebook.models.terms import aliased, wald_table


def univariate_screen(X: Any, y: ArrayLike, groups: ArrayLike, pos_label: Any = None) -> pd.DataFrame:
    """Each column on its own: a row per term, with its `column`, odds ratio and interval, and the column's `p_value`.

    The p-value is the score test's, which stays valid under separation. An odds ratio that cannot be estimated is
    NaN, and `note` says why.

    Parameters
    ----------
    X, y
        As in `ConditionalLogisticRegression.fit`.
    groups : array of labels
        Each row's matched set.
    pos_label : a value of the outcome, optional
        The event. Needed unless the labels are plain, as 0/1, yes/no and case/control are.

    Returns
    -------
    DataFrame
    """
    model = ConditionalLogisticRegression(pos_label=pos_label)
    data = model._arrange(X, y, groups)[1]
    terms = model.encoding_
    model._require_event()
    owners = terms.owners
    size = len(data.scale)
    _, score, information = data.derivatives(np.zeros(size))
    coef = np.full(size, np.nan)
    errors = np.full(size, np.nan)
    p_values = np.ones(size)
    notes = np.full(size, "", "O")
    for column in range(len(terms.columns)):
        own = np.flatnonzero(owners == column)
        p_values[own] = _score_test(score[own], information[np.ix_(own, own)])[0]
        if aliased(information[np.ix_(own, own)]).any():
            notes[own] = "does not vary within sets"
        else:
            best = data.select(own).fit()
            notes[own[best.runaway]] = "separation"
            coef[own] = np.where(best.runaway, np.nan, best.coef) / data.scale[own]
            errors[own] = np.sqrt(np.diag(np.linalg.pinv(best.information))) / data.scale[own]
    table = wald_table(terms.names, coef, np.where(np.isnan(coef), np.nan, errors), 0.95, model.event_)
    return table.assign(p_value=p_values, column=np.array(terms.columns)[owners], note=notes)


def forward_stepwise(
    X: Any, y: ArrayLike, groups: ArrayLike, p_enter: float = 0.05, p_remove: float = 0.1
) -> list[str]:
    """The columns that SPSS's forward selection keeps, in order of entry.

    A column enters by its score test and leaves by its likelihood ratio test. Its levels move together. The
    choice is the same whichever class is the event.

    Parameters
    ----------
    X, y
        As in `ConditionalLogisticRegression.fit`.
    groups : array of labels
        Each row's matched set.
    p_enter, p_remove : float
        A column enters with a p-value under the first, and leaves with one above the second.

    Returns
    -------
    list of str
    """
    if not 0 < p_enter <= p_remove < 1:
        raise ValueError("p_enter must be above 0 and no more than p_remove, which must be under 1.")
    model = ConditionalLogisticRegression()
    data = model._arrange(X, y, groups)[1]
    terms = model.encoding_
    owners = terms.owners

    def fit(columns: list[int]) -> tuple[np.ndarray, Any]:
        used = np.flatnonzero(np.isin(owners, columns))
        return used, data.select(used).fit()

    chosen: list[int] = []
    seen = set()
    while frozenset(chosen) not in seen:  # also ends a cycle of entering and leaving
        seen.add(frozenset(chosen))
        used, best = fit(chosen)
        coef = np.zeros(len(owners))
        coef[used] = best.coef
        _, score, information = data.derivatives(coef)
        explained = information[:, used] @ np.linalg.pinv(best.information) @ information[used]
        left = information - explained
        novel = np.diag(left) > 1e-9 * np.diag(information)
        tests = {
            column: _score_test(score[own], left[np.ix_(own, own)])
            for column in range(len(terms.columns))
            if column not in chosen and len(own := np.flatnonzero((owners == column) & novel))
        }
        if not tests or min(tests.values())[0] >= p_enter:
            break
        chosen.append(min(tests, key=tests.__getitem__))
        while chosen:
            full = fit(chosen)[1].log_likelihood
            losses = [full - fit([c for c in chosen if c != column])[1].log_likelihood for column in chosen]
            p_values = chdtrc(np.bincount(owners)[chosen], 2 * np.maximum(losses, 0))
            if p_values.max() <= p_remove:
                break
            chosen.pop(p_values.argmax())
    return [terms.columns[column] for column in chosen]


def _score_test(score: np.ndarray, information: np.ndarray) -> tuple[float, float]:
    """The p-value, then minus the statistic, to order p-values that have underflowed."""
    solution, _, rank, _ = np.linalg.lstsq(information, score, rcond=1e-10)
    statistic = max(score @ solution, 0)
    return (float(chdtrc(rank, statistic)) if rank else 1.0), -statistic
