"""Solutions to the chapter's exercises. The page shows their source."""

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.metrics import accuracy_score, roc_auc_score

from fracturebook.data.landscapes import griewank
from fracturebook.models import tsdpso
from fracturebook.report import Answer


def more_rounds(
    booster: BaseEstimator, X_train: np.ndarray, y_train: np.ndarray, X_test: np.ndarray, y_test: np.ndarray
) -> Answer:
    shorter = clone(booster).fit(X_train, y_train)
    longer = clone(booster).set_params(n_estimators=200).fit(X_train, y_train)
    before = roc_auc_score(y_test, shorter.predict_proba(X_test)[:, 1])
    after = roc_auc_score(y_test, longer.predict_proba(X_test)[:, 1])
    explanation = (
        f"Its AUC goes from {before:.3f} to {after:.3f}. A few slow rounds give timid probabilities, but AUC sees only "
        "ranks. A setting that looks unfair may matter or may be harmless, and only trying others can tell."
    )
    return Answer(after, explanation, tolerance=0.001)


def higher_speed_limit(bounds: list[tuple[int, int]], iterations: int, seed: int) -> Answer:
    slow = tsdpso(griewank, bounds, max_iter=iterations, max_speed=4, random_state=seed)
    fast = tsdpso(griewank, bounds, max_iter=iterations, max_speed=48, random_state=seed)
    explanation = (
        f"The swarm reaches {fast.fun:.3g} with a limit of 48, and {slow.fun:.3g} with 4. A fixed limit means "
        "something different on each function. At a speed of 4 a particle needs 300 moves to cross this space, and it "
        f"has {iterations}."
    )
    return Answer(fast.fun, explanation, tolerance=0.01 * fast.fun)


def training_optimism(
    y_train: np.ndarray, train_risks: pd.DataFrame, y_test: np.ndarray, test_risks: pd.DataFrame
) -> Answer:
    seen = accuracy_score(y_train, train_risks["RF"] > 0.5)
    unseen = accuracy_score(y_test, test_risks["RF"] > 0.5)
    explanation = (
        f"Its accuracy is {seen:.3f} in training and {unseen:.3f} on the test set, a difference of "
        f"{seen - unseen:+z.3f}. A flexible model can fit the rows that it has seen, so only the second tells how it "
        "does on new patients."
    )
    return Answer(seen - unseen, explanation, tolerance=0.001)
