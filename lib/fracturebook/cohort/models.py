"""The models that `compare` offers, each with its preparation inside its own pipeline."""

from collections.abc import Sequence

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from fracturebook import models
from fracturebook.evaluation import prepared
from fracturebook.models.forest import RiskForest
from fracturebook.models.rivals import tuned_booster, tuned_forest, tuned_splines, tuned_svm
from fracturebook.models.svm import MatrixSVC
from fracturebook.models.undersampling import RowCap

MOST_STEPWISE_TERMS = 50


def strongest_terms(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """F statistics in which a constant column scores 0, not NaN."""
    return f_regression(X, y)[0]


def build_models(
    names: Sequence[str],
    seed: int,
    trees: int = 200,
    evaluations: int = 100,
    rows: int = 20_000,
    kernel_rows: int = 5_000,
) -> dict[str, BaseEstimator]:
    """Costly models train on at most `rows` or `kernel_rows`, and their risks are corrected for that."""

    def capped(estimator: BaseEstimator, limit: int) -> BaseEstimator:
        return prepared(models.UndersampledClassifier(estimator, RowCap(limit, seed), random_state=seed))

    # The super learner's candidates are not tuned: a search inside each of its folds would multiply its time.
    candidates = {
        "logistic": LogisticRegression(max_iter=1000),
        "stepwise": make_pipeline(
            SelectKBest(strongest_terms, k=MOST_STEPWISE_TERMS), models.StepwiseLogisticRegression()
        ),
        "forest": RiskForest(trees, random_state=seed),
        "svm": MatrixSVC(class_weight="balanced"),
        "rusboost": models.RUSBoostClassifier(random_state=seed),
    }
    ensemble = models.SuperLearner(list(candidates.items()), cv=5, n_jobs=1, random_state=seed)
    # Splines fill and scale numbers themselves, because they must see the gaps.
    spline = capped(tuned_splines(seed), rows).set_params(columntransformer__numbers="passthrough")
    everyone = {
        "conditional": prepared(models.ConditionalLogisticRegression(alpha=1)),
        "logistic": prepared(candidates["logistic"]),
        "cox": prepared(models.CauseSpecificCox(max_rows=rows, random_state=seed)),
        "spline": spline,
        "stepwise": capped(candidates["stepwise"], rows),
        "forest": capped(tuned_forest(trees, seed), rows),
        "xgboost": prepared(tuned_booster(trees, seed)),
        "svm": capped(tuned_svm(seed), kernel_rows),
        "pcvm": capped(models.PCVMClassifier(random_state=seed), kernel_rows),
        "ann": capped(models.ANNEnsembleClassifier(random_state=seed), kernel_rows),
        "rusboost": capped(candidates["rusboost"], rows),
        "superlearner": capped(ensemble, kernel_rows),
        "tsdpso_svm": capped(models.TSDPSOSVC(max_evaluations=evaluations, n_jobs=1, random_state=seed), kernel_rows),
    }
    return {name: everyone[name] for name in names}
