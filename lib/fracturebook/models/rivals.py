"""The few settings that each general-purpose model may choose from. They are the same for every cohort."""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from xgboost import XGBClassifier

from fracturebook.models.forest import BINS, RiskForest
from fracturebook.models.splines import SplineTerms
from fracturebook.models.svm import MatrixSVC
from fracturebook.models.tuning import TunedClassifier

# Depth, and the number of trees times the learning rate: weak or strong additive effects, pairs, then deeper ones.
BOOSTERS = ((1, 8), (1, 30), (2, 6), (4, 8))


def tuned_booster(trees: int, seed: int) -> TunedClassifier:
    """The search takes fewer, longer steps over the same distance."""

    def boosters(count: int) -> list[XGBClassifier]:
        return [
            XGBClassifier(
                n_estimators=count, learning_rate=min(distance / count, 0.75), max_depth=depth, max_bin=BINS, n_jobs=1
            )
            for depth, distance in BOOSTERS
        ]

    return TunedClassifier(boosters(trees), boosters(_draft_trees(trees)), random_state=seed)


def tuned_forest(trees: int, seed: int) -> TunedClassifier:
    """Small or large leaves, and few or many columns to a split. Half the rows pay for the extra columns."""

    def forests(count: int) -> list[RiskForest]:
        return [
            RiskForest(count, leaf, columns, rows, random_state=None)
            for leaf in (8, 30)
            for columns, rows in ((None, 1.0), (1 / 3, 0.5))
        ]

    return TunedClassifier(forests(trees), forests(_draft_trees(trees)), random_state=seed)


def tuned_svm(seed: int) -> TunedClassifier:
    """The usual kernel, or one so wide that it is nearly linear, each with two penalties."""
    usual = [MatrixSVC(C=cost, class_weight="balanced") for cost in (1, 5)]
    wide = [
        make_pipeline(FunctionTransformer(_closer), MatrixSVC(C=cost, gamma="auto", class_weight="balanced"))
        for cost in (0.3, 3)
    ]
    return TunedClassifier([*usual, *wide], random_state=seed)


def tuned_splines(seed: int) -> TunedClassifier:
    """Lines and bends each have their own penalty, given as the prior variance of a coefficient."""
    candidates = [
        make_pipeline(SplineTerms((bends / lines) ** 0.5), LogisticRegression(C=lines, max_iter=1000))
        for lines in (0.03, 1)
        for bends in (0.001, 0.01, 0.1)
    ]
    return TunedClassifier(candidates, random_state=seed)


def _draft_trees(trees: int) -> int:
    return min(trees, 40)


def _closer(X: np.ndarray) -> np.ndarray:
    """The same as a tenth of the kernel's gamma, whatever the number of columns."""
    return X * 0.1**0.5
