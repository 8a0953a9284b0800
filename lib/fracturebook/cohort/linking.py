"""Rows that must stay in one fold."""

from collections.abc import Iterable

import numpy as np
import pandas as pd


def copies(X: pd.DataFrame) -> np.ndarray:
    """One label for rows whose predictors are all equal, unless so many people could share them by chance.

    The outcome plays no part: grouping on it would itself tell a model the answer.
    """
    codes = pd.DataFrame({n: pd.factorize(X[name], use_na_sentinel=False)[0] for n, name in enumerate(X)})
    log_chance = sum(np.log(np.maximum(np.bincount(column) - 1, 1) / len(X))[column] for _, column in codes.items())
    pattern = codes.groupby(list(codes), sort=False).ngroup().to_numpy()
    expected_twins = (len(X) - 1) * np.exp(log_chance)
    return np.where(expected_twins < 1, pattern, len(X) + np.arange(len(X)))


def link(labellings: Iterable[pd.Series | np.ndarray]) -> np.ndarray:
    """Join rows that share any label, directly or through other rows. A missing label joins nothing."""
    from scipy.sparse import coo_array, csgraph  # slow to import, and `predict` links no rows

    starts = []
    ends = []
    for labels in labellings:
        codes = pd.factorize(labels)[0]
        rows = np.flatnonzero(codes >= 0)
        first = rows[np.unique(codes[rows], return_index=True)[1]]
        starts.append(rows)
        ends.append(first[codes[rows]])
    edges = np.concatenate(starts), np.concatenate(ends)
    graph = coo_array((np.ones(len(edges[0])), edges), shape=(len(codes),) * 2)
    return csgraph.connected_components(graph, directed=False)[1]
