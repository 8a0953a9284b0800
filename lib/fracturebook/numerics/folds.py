"""Stratified folds that keep groups whole, and samples that keep both classes."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

Split = tuple[np.ndarray, np.ndarray]


def group_codes(groups: ArrayLike | None, size: int) -> np.ndarray:
    """Any labels as 0, 1, 2, ... in order of appearance. With no groups, each row is its own."""
    if groups is None:
        return np.arange(size)
    codes = pd.factorize(pd.Series(groups) if isinstance(groups, list | tuple | range) else groups)[0]
    if len(codes) != size or (codes < 0).any():
        raise ValueError(f"groups must give a label for each of the {size} rows, with none missing.")
    return codes


def make_folds(
    y: ArrayLike, groups: ArrayLike | None = None, n_splits: int = 5, n_repeats: int = 1, random_state: Any = 0
) -> list[Split]:
    """(train, test) positions for a two-class outcome. Every test fold holds both classes, and no group is divided.

    Groups are dealt out like cards, sorted by kind and size. scikit-learn's StratifiedGroupKFold loops over groups in
    Python, which takes most of a minute on a claims cohort.

    Parameters
    ----------
    y : array of two values
        The outcome, by which folds are stratified.
    groups : array of labels, optional
        Rows that share one stay in one fold.
    n_splits, n_repeats : int
        The folds, and how many times they are drawn.
    random_state : int, RandomState or None

    Returns
    -------
    list of (train, test)
        Arrays of row positions, repeat after repeat.
    """
    labels = np.asarray(y)
    event = labels == np.unique(labels)[-1]
    codes = group_codes(groups, len(event))
    if n_splits < 2 or n_repeats < 1:
        raise ValueError("Cross-validation needs at least 2 folds and 1 repeat.")
    if (scarcest := _scarcest(event, codes)) < n_splits:
        unit = "rows" if groups is None else "groups"
        raise ValueError(f"One class is in only {scarcest} {unit}, too few for {n_splits} folds. Use fewer folds.")
    generator = _generator(random_state)
    splits = []
    for _ in range(n_repeats):
        fold = _places_in_deck(event, codes, generator) % n_splits
        splits += [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(n_splits)]
    return splits


def stratified_split(y: ArrayLike, groups: ArrayLike | None, test_share: float, random_state: Any = 0) -> Split:
    """One (train, test) split. With a share of one in k, it is the first of `make_folds`' k folds."""
    if not 0 < test_share < 1:
        raise ValueError("test_share must lie between 0 and 1, such as 0.2.")
    labels = np.asarray(y)
    event = labels == np.unique(labels)[-1]
    places = _places_in_deck(event, group_codes(groups, len(event)), _generator(random_state))
    tested = np.ceil(np.round((places + 1) * test_share, 9)) > np.ceil(np.round(places * test_share, 9))
    if len(set(zip(tested.tolist(), event.tolist(), strict=True))) < 4:
        raise ValueError("One side of the split would lack cases or non-cases. Choose a test_share nearer to a half.")
    return np.flatnonzero(~tested), np.flatnonzero(tested)


def _places_in_deck(event: np.ndarray, codes: np.ndarray, generator: np.random.RandomState) -> np.ndarray:
    """For each row, where its group comes once the groups are sorted by kind and size, and otherwise shuffled."""
    sizes = np.bincount(codes)
    cases = np.bincount(codes, event)
    kind = (cases < sizes).astype(int) + (cases == 0)  # cases only, mixed, controls only
    # Sizes count only to within a factor of two, so that groups of similar size are still shuffled.
    order = np.lexsort((generator.random_sample(len(sizes)), -np.log2(sizes).round(), kind))
    return np.argsort(order)[codes]


def inner_folds(
    y: ArrayLike, groups: ArrayLike | None, n_splits: int, n_repeats: int = 1, random_state: Any = 0
) -> list[Split]:
    """As `make_folds`, but with fewer folds where the rarer class cannot fill them all."""
    labels = np.asarray(y)
    scarcest = _scarcest(labels == np.unique(labels)[-1], group_codes(groups, len(labels)))
    return make_folds(y, groups, min(n_splits, max(scarcest, 2)), n_repeats, random_state)


def balanced_sample(y: np.ndarray, size: int, generator: np.random.RandomState) -> np.ndarray:
    """The positions of at most `size` rows, of which the rarer class has up to half."""
    rare, common = _shuffled_classes(y, generator)
    return np.concatenate([rare[: size // 2], common])[:size] if size < len(y) else np.concatenate([rare, common])


def stratified_sample(y: np.ndarray, size: int, generator: np.random.RandomState) -> np.ndarray:
    """The positions of about `size` rows, in proportion, except that a rare class gets up to a twentieth."""
    rare, common = _shuffled_classes(y, generator)
    rare = rare[: max(round(size * len(rare) / len(y)), size // 20, 2)]
    return np.sort(np.concatenate([rare, common[: size - len(rare)]]))


def _shuffled_classes(y: np.ndarray, generator: np.random.RandomState) -> list[np.ndarray]:
    return sorted((generator.permutation(np.flatnonzero(y == side)) for side in (1, 0)), key=len)


def _scarcest(event: np.ndarray, codes: np.ndarray) -> int:
    return min(group_count(codes[side]) for side in (event, ~event))


def _generator(random_state: Any) -> np.random.RandomState:
    from sklearn.utils import check_random_state  # slow to import, and reading a file needs only `group_codes`

    generator: np.random.RandomState = check_random_state(random_state)
    return generator


def group_count(codes: np.ndarray) -> int:
    """How many groups there are among codes from 0. On a large cohort `np.unique` takes as long as a regression."""
    return int(np.count_nonzero(np.bincount(codes)))
