"""A random forest whose risks keep their level when rows are weighted."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.ensemble import RandomForestClassifier
from sklearn.utils.validation import validate_data

from fracturebook.metrics import prior_correction
from fracturebook.models.base import checked_weights, two_classes


class LevelledForest(RandomForestClassifier):
    """scikit-learn's forest, with its risks corrected if `fit` is given `sample_weight`. It then needs two classes.

    A light row takes up as much room in a small leaf as a heavy one, so a weighted forest leans towards the lighter
    class. Under censoring that is the cases. The correction moves the mean out-of-bag risk to the weighted prevalence.
    """

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        super().fit(X, y, sample_weight)
        self.levels_ = None
        if sample_weight is not None:
            outcome = two_classes(y)[1]
            weights = checked_weights(sample_weight, len(outcome))
            self.levels_ = self._out_of_bag_mean(X, weights), float(np.average(outcome, weights=weights))
        return self

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """The probability of each class in `classes_`."""
        votes = super().predict_proba(X)
        if self.levels_ is None or not 0 < self.levels_[0] < 1:
            return votes
        risk = prior_correction(votes[:, 1], *self.levels_)
        return np.column_stack([1 - risk, risk])

    def _out_of_bag_mean(self, X: ArrayLike, weights: np.ndarray) -> float:
        """NaN if every tree drew every row. `oob_score` would give a risk of 0 to a heavy row that all trees drew."""
        values = validate_data(self, X, reset=False, dtype=np.float32, ensure_all_finite=False)
        totals = np.zeros(len(values))
        trees = np.zeros(len(values))
        for tree, drawn in zip(self.estimators_, self.estimators_samples_, strict=True):
            unseen = np.bincount(drawn, minlength=len(values)) == 0
            totals[unseen] += tree.predict_proba(values[unseen], check_input=False)[:, 1]
            trees[unseen] += 1
        judged = (trees > 0) & (weights > 0)
        return float(np.average(totals[judged] / trees[judged], weights=weights[judged])) if judged.any() else np.nan
