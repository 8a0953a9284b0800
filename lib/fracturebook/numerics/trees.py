"""Many classification trees, grown together a level at a time on columns that are cut into a few bins."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

LEAF = -1


class Trees(NamedTuple):
    """An entry for each node. The first nodes are the roots, and a right child follows its left."""

    column: np.ndarray
    cut: np.ndarray  # the highest bin that goes left
    left: np.ndarray
    risk: np.ndarray


def grow(
    bins: np.ndarray, y: np.ndarray, copies: np.ndarray, smallest: float, tried: int, generator: np.random.Generator
) -> Trees:
    """Split by Gini's impurity, on the best of `tried` random columns, while each side keeps `smallest` people.

    `bins` has a line for each column. `copies` has one for each tree, and says how often it drew each row.
    """
    node, row = np.nonzero(copies)
    people = copies[node, row].astype(float)
    count = len(copies)
    grown = 0
    levels = []
    while count:
        others, cases = np.bincount(y[row] * count + node, people, 2 * count).reshape(2, count)
        level = Trees(np.zeros(count, int), np.zeros(count, int), np.full(count, LEAF), cases / (cases + others))
        levels.append(level)
        grown += count
        mixed = (others > 0) & (cases > 0) & (others + cases >= 2 * smallest)
        node, row, people = _within(mixed, node, row, people)
        if not len(row):
            break
        columns = generator.random((mixed.sum(), len(bins)), np.float32).argsort(axis=1)[:, :tried]
        column, cut, found = _best_splits(bins, y[row], node, row, people, columns, smallest)
        split = np.flatnonzero(mixed)[found]
        count = 2 * len(split)
        level.column[split] = column[found]
        level.cut[split] = cut[found]
        level.left[split] = grown + np.arange(0, count, 2)
        node, row, people = _within(found, node, row, people)
        node = 2 * node + (bins.take(column[found][node] * bins.shape[1] + row) > cut[found][node])
    return Trees(*map(np.concatenate, zip(*levels, strict=True)))


def _within(kept: np.ndarray, node: np.ndarray, row: np.ndarray, people: np.ndarray) -> tuple[np.ndarray, ...]:
    """The rows of the kept nodes, which are numbered afresh."""
    if kept.all():
        return node, row, people
    inside = np.flatnonzero(kept[node])
    return (kept.cumsum() - 1)[node[inside]], row[inside], people[inside]


def _best_splits(
    bins: np.ndarray,
    y: np.ndarray,
    node: np.ndarray,
    row: np.ndarray,
    people: np.ndarray,
    columns: np.ndarray,
    smallest: float,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each node, the best of its `columns`, the cut, and whether any split was allowed."""
    count = len(columns)
    width = int(bins.max()) + 1
    place = y * count + node
    each = np.arange(count)
    gains = []
    cuts = []
    for column in columns.T:
        cell = bins.take((column * bins.shape[1]).take(node) + row) * np.intp(2 * count) + place
        tally = np.bincount(cell, people, width * 2 * count).astype(np.float32).reshape(width, 2, count)
        for below, above in pairwise(tally):  # far quicker than `cumsum` along this axis
            above += below
        cases = tally[:, 1]
        left = tally[:, 0] + cases
        right = left[-1] - left
        gain = (cases - left * (cases[-1] / left[-1])) ** 2 / (left * right + 1e-9)
        gain = (gain + 1e-12) * (np.minimum(left, right) >= smallest)
        cuts.append(gain.argmax(axis=0))
        gains.append(gain[cuts[-1], each])
    best = np.argmax(gains, axis=0)
    return columns[each, best], np.array(cuts)[best, each], np.max(gains, axis=0) > 0


def descend(trees: Trees, bins: np.ndarray, tree: np.ndarray, row: np.ndarray) -> np.ndarray:
    """The risk in the leaf that each of these rows reaches in its tree."""
    reached = tree.copy()
    moving = np.arange(len(row))
    node = tree
    offset = trees.column * bins.shape[1]
    while len(inner := np.flatnonzero(trees.left.take(node) != LEAF)):
        moving = moving.take(inner)
        row = row.take(inner)
        node = node.take(inner)
        node = trees.left.take(node) + (bins.take(offset.take(node) + row) > trees.cut.take(node))
        reached[moving] = node
    return np.asarray(trees.risk[reached])
