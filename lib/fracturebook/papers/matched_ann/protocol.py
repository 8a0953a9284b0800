"""The paper's own protocol: fit on nine folds, score on those and on the tenth, and compare by Wilcoxon's test."""

import warnings
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from scipy.stats import wilcoxon
from sklearn.base import BaseEstimator, clone
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline

from fracturebook.data import Cohort
from fracturebook.evaluation import fit_for_risk
from fracturebook.metrics import auc, hosmer_lemeshow, icc, risk_groups, youden
from fracturebook.models import ConditionalLogisticRegression
from fracturebook.numerics.folds import Split

PARTS = ("modelling", "testing")  # the paper's names for the two sides of a split

Models = Mapping[str, BaseEstimator]
Risks = Sequence[pd.DataFrame]  # for each fold: a row for everyone, and a column for each model


def sets_of(cohort: Cohort) -> np.ndarray:
    """Each row's matched set. Without matching, everyone forms a single set."""
    return np.zeros(len(cohort.y)) if cohort.sets is None else cohort.sets


def is_conditional(model: BaseEstimator) -> bool:
    """Whether it is conditional logistic regression, or a pipeline that ends in it."""
    return isinstance(model[-1] if isinstance(model, Pipeline) else model, ConditionalLogisticRegression)


def reseeded(model: BaseEstimator, seed: int) -> BaseEstimator:
    """Independent studies would not share their random starts."""
    return clone(model).set_params(**{name: seed for name in model.get_params() if name.endswith("random_state")})


def predict_folds(models: Models, X: pd.DataFrame, cohort: Cohort, splits: Sequence[Split], seed: int) -> Risks:
    """Everyone's risks, from models fitted on each modelling set in turn. `X` is the cohort's coded variables."""
    return [
        pd.DataFrame({name: _risks(model, X, cohort, train, seed) for name, model in models.items()})
        for train, _ in splits
    ]


def _risks(model: BaseEstimator, X: pd.DataFrame, cohort: Cohort, train: np.ndarray, seed: int) -> np.ndarray:
    if not is_conditional(model):
        groups = None if cohort.groups is None else cohort.groups[train]
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Found unknown categories")  # a rare level that only the test fold has
            return fit_for_risk(model, X.iloc[train], cohort.y[train], groups, seed).predict_proba(X)[:, 1]
    indicators = pd.get_dummies(X, drop_first=True)
    fitted = fit_for_risk(model, indicators.iloc[train], cohort.y[train], sets_of(cohort)[train], seed)
    # It gives only a score, and calibration needs probabilities.
    score = fitted.decision_function(indicators)[:, None]
    return LogisticRegression(C=np.inf).fit(score[train], cohort.y[train]).predict_proba(score)[:, 1]


def scores(y: np.ndarray, risk: np.ndarray, seed: int) -> dict[str, float]:
    """The paper's six measures. The cut-off is chosen on the very people who are scored."""
    cut = youden(y, risk)
    # Few distinct risks cannot fill ten groups, so ties are split at random.
    untied = (risk + np.random.default_rng(seed).uniform(-1e-9, 1e-9, len(y))).clip(1e-9, 1 - 1e-9)
    return {
        "AUROC": auc(y, risk),
        "Sensitivity": cut.sensitivity,
        "Specificity": cut.specificity,
        "Accuracy": float(np.mean((risk > cut.threshold) == y)),
        "HL": hosmer_lemeshow(y, untied).statistic,
        "ICC": icc(risk_groups(y, untied)[["observed", "expected"]]).absolute_agreement,
    }


def score_folds(y: np.ndarray, splits: Sequence[Split], risks: Risks, seed: int) -> pd.DataFrame:
    """The six measures, indexed by fold, part and model."""
    lines = {}
    for number, (split, table) in enumerate(zip(splits, risks, strict=True)):
        for part, rows in zip(PARTS, split, strict=True):
            for model, risk in table.items():
                lines[number, part, model] = scores(y[rows], risk.to_numpy()[rows], seed)
    return pd.DataFrame.from_dict(lines, orient="index").rename_axis(["fold", "part", "model"])


def signed_rank_p(differences: pd.Series) -> float:
    """Wilcoxon's p-value by the normal approximation, or 1 if the models never differ."""
    return float(wilcoxon(differences, method="approx").pvalue) if np.any(differences) else 1.0
