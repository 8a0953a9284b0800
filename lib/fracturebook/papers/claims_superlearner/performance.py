"""The paper's Table 2, and the figures of its supplement, from the notebook's fitted models."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.stats import sem
from sklearn.model_selection import GridSearchCV

from fracturebook.data import Cohort
from fracturebook.evaluation import BASE_RATE, fit_for_risk
from fracturebook.metrics import auc, auc_interval
from fracturebook.models import SuperLearner
from fracturebook.numerics.folds import Split
from fracturebook.papers.claims_superlearner.paper import SUPER_LEARNER
from fracturebook.report import Picture, Table, figures, point_values, scales, with_errors

AREAS = ["Validation AUC", "Training AUC"]
LIMITS = [f"{area}, {side} limit" for area in AREAS for side in ("lower", "upper")]
Cells = dict[str, tuple[float, float]]


def training_risks(
    fitted: Mapping[str, Any], X: pd.DataFrame, thinned: Cohort, folds: Sequence[Split], seed: int
) -> pd.DataFrame:
    """Each model's out-of-fold risks for the thinned set. The ensemble already holds its own and its candidates'."""
    ensemble = fitted[SUPER_LEARNER]
    risks = pd.DataFrame(ensemble.cv_predictions_, columns=[name for name, _ in ensemble.estimators])
    risks[SUPER_LEARNER] = risks.fillna(0) @ ensemble.weights_
    for name in [name for name in fitted if name not in risks]:
        model = fitted[name].best_estimator_ if isinstance(fitted[name], GridSearchCV) else fitted[name]
        risk = np.empty(len(X))
        for train, test in folds:
            part = thinned.take(train)
            copy = fit_for_risk(model, X.iloc[train], part.y, part.groups, seed)
            risk[test] = copy.predict_proba(X.iloc[test])[:, 1]
        risks[name] = risk
    return risks


def table_2(
    cohort: Cohort, validation: Cohort, risks: pd.DataFrame, thinned: Cohort, out_of_fold: pd.DataFrame
) -> tuple[Table, Table]:
    """The scores, and the limits of their intervals."""
    lines = {}
    for name in risks:
        lines[name] = _brier(validation.y, risks[name])
        lines[name] |= _area("Validation AUC", validation.y, risks[name])
        lines[name] |= _area("Training AUC", thinned.y, out_of_fold[name])
    lines[BASE_RATE] = _brier(validation.y, np.full(len(validation.y), cohort.y.mean()))
    estimates = with_errors(lines)
    is_limit = estimates.index.get_level_values("measure").isin(LIMITS)
    shares: dict[Any, scales.Scale] = dict.fromkeys([*AREAS, *LIMITS], scales.SHARE)
    caption = (
        "One run, with the range for a second. Our training AUCs are cross-validated, as most of the paper's seem "
        "to be. The Brier ranges are too wide for a match to say much."
    )
    scores = Table("Table 2", estimates[~is_limit], caption, cohort, scales=shares, pictured=["Validation AUC"])
    caption = "The limits of DeLong's 95% intervals."
    limits = Table("Table 2's intervals", estimates[is_limit], caption, cohort, "Table 2", scales=shares, folded=True)
    return scores, limits


def inside_the_ensemble(ensemble: SuperLearner, fitted: Mapping[str, Any], X: pd.DataFrame, thinned: Cohort) -> Table:
    own_rows = pd.Series({name: auc(thinned.y, model.predict_proba(X)[:, 1]) for name, model in fitted.items()})
    weights = ensemble.summary()["weight"].drop("(ensemble)")
    columns = {"AUC on its own training rows": own_rows, "Weight in the super learner": weights}
    estimates = pd.concat([point_values(values.to_frame(measure)) for measure, values in columns.items()])
    caption = (
        "A forest can memorise its training rows, so the paper's low training AUC for it looks out-of-fold. Its higher "
        "ones for the super learner and XGBoost may instead be on their own rows, as here."
    )
    shares: dict[Any, scales.Scale] = dict.fromkeys(columns, scales.SHARE)
    return Table("Inside the ensemble", estimates, caption, thinned, scales=shares)


def errors_by_threshold(validation: Cohort, risks: pd.DataFrame) -> Picture:
    cuts = np.linspace(0, min(6 * validation.y.mean(), 1), 31)
    counts = {}
    rates = {}
    for name, risk in risks.items():
        flagged = pd.DataFrame(risk.to_numpy()[:, None] >= cuts, columns=cuts)
        mistakes = {"false positives": flagged[validation.y == 0], "false negatives": ~flagged[validation.y == 1]}
        for kind, wrong in mistakes.items():
            counts[f"{name}, {kind}"] = wrong.sum()
            rates[f"{name}, {kind}"] = wrong.mean()
    panels = [
        figures.lines(counts, "Counts", "Risk threshold", "People"),
        figures.lines(rates, "Rates", "Risk threshold", "Share"),
    ]
    return Picture("Errors by threshold", panels, "Raising the threshold trades false alarms for misses.", validation)


def importance(search: GridSearchCV, columns: Sequence[str], cohort: Cohort) -> Picture:
    """The predictors with the most gain in a fitted search over `MergedRows(XGBClassifier())`."""
    trees = search.best_estimator_.estimator_.get_booster()
    gain = pd.Series(trees.get_score(importance_type="total_gain"), dtype=float)
    named = gain.rename({f"f{place}": name for place, name in enumerate(columns)})
    panel = figures.bars(named.nlargest(12) / gain.sum(), "XGBoost", "Share of the gain")
    return Picture("Importance", [panel], "The variables that its trees lean on most.", cohort)


def _area(measure: str, y: np.ndarray, risk: ArrayLike) -> Cells:
    area, low, high = auc_interval(y, risk)
    error = (high - low) / 2 / 1.96
    return {measure: (area, error), f"{measure}, lower limit": (low, error), f"{measure}, upper limit": (high, error)}


def _brier(y: np.ndarray, risk: ArrayLike) -> Cells:
    squares = (np.asarray(risk) - y) ** 2
    return {"Brier score": (squares.mean(), sem(squares, ddof=0))}
