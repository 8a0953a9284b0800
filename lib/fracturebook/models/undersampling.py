"""Train on fewer of the commoner class, and correct the risks afterwards."""

from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.neighbors import NearestNeighbors
from sklearn.utils import ClassifierTags, Tags, _safe_indexing, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from fracturebook.metrics import prior_correction
from fracturebook.models.base import BinaryClassifier, checked_columns, distinct_rows, two_classes
from fracturebook.models.fitting import fit_for_risk, labels_for, seeded
from fracturebook.models.grouping import fit_grouped
from fracturebook.models.weighting import take, weighted_rows
from fracturebook.numerics.folds import balanced_sample, group_codes


class OneSidedUndersampler(BaseEstimator):
    """One-sided selection, then random undersampling. It works as a sampler in an imbalanced-learn pipeline.

    One-sided selection drops rows of the commoner class in two steps: those nearer to one random row of their class
    than to any rare row, then those in a Tomek link, where two rows of different classes are each other's nearest. A
    tie in distance never drops a row. Distances are Euclidean on the columns as given.

    Parameters
    ----------
    ratio : float or None
        Rare rows for each common row afterwards. None skips the random step.
    one_sided : bool
        False skips one-sided selection.
    random_state : int or None

    Attributes
    ----------
    sample_indices_ : the rows that were kept, in their original order

    References
    ----------
    Kubat and Matwin (1997). Addressing the curse of imbalanced training sets: one-sided selection. *Proceedings of the
    14th International Conference on Machine Learning*, 179-186.
    """

    def __init__(self, ratio: float | None = 3 / 7, one_sided: bool = True, random_state: Any = 0) -> None:
        self.ratio = ratio
        self.one_sided = one_sided
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Choose the rows to keep.

        Parameters
        ----------
        X : DataFrame or array of shape (rows, columns)
            Numbers, with no missing values.
        y : array of shape (rows,)
            The outcome, with two labels.

        Returns
        -------
        self
        """
        if self.ratio is not None and not 0 < self.ratio <= 1:
            raise ValueError("ratio must be above 0 and at most 1, such as 3 / 7.")
        values, labels = validate_data(self, X, y, dtype=np.float64)
        outcome = two_classes(labels)[1]
        generator = check_random_state(self.random_state)
        rare = outcome == (outcome.mean() <= 0.5)
        kept = one_sided(values, rare, generator.choice(np.flatnonzero(~rare))) if self.one_sided else ~rare
        common = generator.permutation(np.flatnonzero(kept & ~rare if (kept & ~rare).any() else ~rare))
        common = common if self.ratio is None else common[: round(rare.sum() / self.ratio)]
        self.sample_indices_ = np.sort(np.concatenate([np.flatnonzero(rare), common]))
        return self

    def fit_resample(self, X: Any, y: Any) -> tuple[Any, Any]:
        """Choose the rows to keep, and return them.

        Parameters
        ----------
        X : DataFrame or array of shape (rows, columns)
            Numbers, with no missing values.
        y : array of shape (rows,)
            The outcome, with two labels.

        Returns
        -------
        X, y : as given
            Only the rows that were kept.
        """
        rows = self.fit(X, y).sample_indices_
        return _safe_indexing(X, rows), _safe_indexing(y, rows)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.classifier_tags = ClassifierTags(multi_class=False)
        return tags


def one_sided(values: np.ndarray, rare: np.ndarray, seed_row: int) -> np.ndarray:
    """Which rows one-sided selection keeps. Equal rows are handled once, and links are sought from rare rows."""
    first, code = distinct_rows(np.column_stack([values, rare]))
    points = values[first] - values[first].mean(axis=0)
    is_rare = rare[first]
    tie = 1e-6 * np.sqrt(np.mean(points**2) * points.shape[1])  # above the rounding error of a distance

    to_rare = NearestNeighbors(n_neighbors=1).fit(points[is_rare]).kneighbors(points)[0][:, 0]
    kept = is_rare | (to_rare <= np.linalg.norm(points - points[code[seed_row]], axis=1) + tie)
    kept[code[seed_row]] = True

    # Two copies of a row are as good as many: either way it ties with its twin.
    owner = np.repeat(np.flatnonzero(kept), np.bincount(code)[kept].clip(max=2))
    if len(owner) > 2:
        index = NearestNeighbors(n_neighbors=3).fit(points[owner])

        def only_nearest(rows: np.ndarray) -> np.ndarray:
            distances, found = index.kneighbors(points[owner[rows]])
            other = np.where(found[:, 0] == rows, found[:, 1], found[:, 0])
            return np.where(distances[:, 2] > distances[:, 1] + tie, other, -1)

        origins = np.flatnonzero(is_rare[owner])
        partners = only_nearest(origins)
        opposed = (partners >= 0) & ~is_rare[owner[partners]]
        if opposed.any():
            linked = partners[opposed][only_nearest(partners[opposed]) == origins[opposed]]
            kept[owner[linked]] = False
    return kept[code]


class RowCap(BaseEstimator):
    """A sampler that keeps at most `max_rows`, giving the rarer class up to half of them."""

    def __init__(self, max_rows: int, random_state: Any = 0) -> None:
        self.max_rows = max_rows
        self.random_state = random_state

    def fit(self, X: Any, y: np.ndarray) -> Self:
        outcome = two_classes(y)[1]
        self.sample_indices_ = np.sort(balanced_sample(outcome, self.max_rows, check_random_state(self.random_state)))
        return self


class UndersampledClassifier(BinaryClassifier):
    """Fit `estimator` on the rows that `sampler` keeps, and bring its risks back to the prevalence of all rows.

    Parameters
    ----------
    estimator : a classifier
    sampler : anything whose `fit_resample` or `fit` sets `sample_indices_`; by default, `OneSidedUndersampler()`
    correct : bool
        Apply Saerens' prior correction. Without it, risks are too high.
    random_state : int or None
        Seeds the default sampler, and `estimator` and `sampler` if they have no seed of their own.

    References
    ----------
    Saerens, Latinne and Decaestecker (2002). Adjusting the outputs of a classifier to new a priori probabilities: a
    simple procedure. *Neural Computation* 14, 21-41.
    """

    __metadata_request__fit: ClassVar = {"groups": True}

    def __init__(
        self, estimator: BaseEstimator, sampler: Any = None, correct: bool = True, random_state: Any = 0
    ) -> None:
        self.estimator = estimator
        self.sampler = sampler
        self.correct = correct
        self.random_state = random_state

    def fit(
        self, X: Any, y: ArrayLike, groups: ArrayLike | None = None, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Sample the rows, and fit a copy of `estimator` on them.

        Parameters
        ----------
        X : DataFrame or array of shape (rows, columns)
            Whatever the sampler and the estimator take.
        y : array of shape (rows,)
            The outcome, with two labels.
        groups : array of labels, optional
            Rows that share one stay together in every inner split.
        sample_weight : array of shape (rows,), optional
            For `estimator`, and for both prevalences of the correction. A row of weight 0 is left out; the sampler
            treats the others alike.

        Returns
        -------
        self
        """
        X = checked_columns(self, X, fitting=True)
        outcome = self._encode(y)
        kept, weights = weighted_rows(X, outcome, sample_weight)
        codes = group_codes(groups, len(outcome))[kept]
        X = take(X, kept)
        outcome = outcome[kept]
        seed = check_random_state(self.random_state).randint(2**31 - 1)
        sampler = seeded(self.sampler or OneSidedUndersampler(random_state=self.random_state), seed)
        fit_grouped(sampler, "fit_resample" if hasattr(sampler, "fit_resample") else "fit", X, outcome, codes, seed)
        rows = sampler.sample_indices_
        sampled = None if weights is None else weights[rows]
        labels = labels_for(self.estimator, self.classes_, outcome)
        self.estimator_ = fit_for_risk(
            self.estimator, _safe_indexing(X, rows), labels[rows], codes[rows], seed, sample_weight=sampled
        )
        self.sample_indices_ = kept[rows]
        self.sample_prevalence_ = np.average(outcome[rows], weights=sampled)
        self.prevalence_ = np.average(outcome, weights=weights)
        return self

    def _risk(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "estimator_")
        risk = self.estimator_.predict_proba(checked_columns(self, X))[:, 1]
        return prior_correction(risk, self.sample_prevalence_, self.prevalence_) if self.correct else risk
