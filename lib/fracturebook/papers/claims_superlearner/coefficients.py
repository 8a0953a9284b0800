"""The paper's regression, refitted on many simulated cohorts: its Table 3, its AUC and its training set's size."""

from typing import Any

import numpy as np
import pandas as pd

from fracturebook.data import Cohort
from fracturebook.evaluation import repeat
from fracturebook.metrics import auc
from fracturebook.models import StepwiseLogisticRegression
from fracturebook.papers.claims_superlearner import paper, protocol, simulator
from fracturebook.papers.claims_superlearner.paper import FORWARD
from fracturebook.papers.claims_superlearner.undersampling import BASELINE
from fracturebook.report import Table, over_repeats, scales, with_errors

TRAINING_SET = "Training set"
MANY_COHORTS = "Over many cohorts"
MEASURES = {"coef": "Coefficient", "standard_error": "SE", "p_value": "p"}
SCALES: dict[Any, scales.Scale] = {"SE": scales.POSITIVE, "p": scales.P_VALUE, "Selected": scales.SHARE}
Lines = dict[Any, dict[Any, float]]


def refitted(cohort: Cohort, fixed: simulator.Assumed, repeats: int, seed: int) -> pd.DataFrame:
    """`refit` over `repeats` cohorts like this one. Empty for a user's file, which we cannot redraw."""
    if not simulator.is_simulated(cohort):
        return pd.DataFrame()
    refits = over_repeats(repeat(refit, repeats, seed, fixed=fixed, people=len(cohort.y)))
    refits.loc[refits.index.get_level_values("measure") == "Selected", ["low", "high"]] = np.nan
    return refits


def areas(cohort: Cohort, refits: pd.DataFrame) -> list[Table]:
    if refits.empty:
        return []
    caption = "The mean validation AUC in fresh cohorts, beside the clinician's baseline."
    return [Table(MANY_COHORTS, refits.loc[[FORWARD, BASELINE]], caption, cohort)]


def table_3(cohort: Cohort, thinned: Cohort, forward: StepwiseLogisticRegression, refits: pd.DataFrame) -> list[Table]:
    """The paper's terms in `refits`. A user's file gets the terms of `forward`."""
    if refits.empty:
        estimates = over_repeats(pd.concat({0: _terms(forward)}, names=["repeat", "row"]))
        caption = "The terms that it chose in your file. There is one file, so nothing is repeated."
        terms = Table("Forward selection", estimates, caption, cohort, scales=SCALES)
        return [terms, _training_set(len(thinned.y), cohort, thinned)]
    caption = "The coefficients fed the simulator, so they are not testable. SE is the standard error."
    estimates = refits.drop([TRAINING_SET, FORWARD, BASELINE])
    terms = Table("Table 3", estimates, caption, cohort, scales=SCALES, pictured=["SE"])
    return [terms, _training_set(refits.loc[(TRAINING_SET, "People"), "ours"], cohort, thinned)]


def refit(seed: int, fixed: simulator.Assumed, people: int) -> Lines:
    """On a new cohort: the paper's 19 terms, whether forward selection finds each, two AUCs and the training size."""
    parts = protocol.split_and_thin(simulator.simulate(seed, fixed, people), seed)
    X = parts.X_thinned
    y = parts.thinned.y
    forward = StepwiseLogisticRegression("forward").fit(X, y)
    baseline = StepwiseLogisticRegression("none").fit(X[["Age", "Female"]], y)
    table = _terms(StepwiseLogisticRegression("none").fit(X[paper.table(3).index.drop("Intercept")], y))
    table["Selected"] = table.index.isin(["Intercept", *forward.terms_]).astype(float)
    risks = {
        FORWARD: forward.predict_proba(parts.X_validation)[:, 1],
        BASELINE: baseline.predict_proba(parts.X_validation[["Age", "Female"]])[:, 1],
    }
    scores = {name: {"AUC": auc(parts.validation.y, risk)} for name, risk in risks.items()}
    return table.to_dict("index") | scores | {TRAINING_SET: {"People": len(y)}}


def _terms(model: StepwiseLogisticRegression) -> pd.DataFrame:
    return model.summary()[list(MEASURES)].rename(columns=MEASURES)


def _training_set(size: float, cohort: Cohort, thinned: Cohort) -> Table:
    # How far an unstratified split would move it. Only the paper's run has that error, so it is not counted twice.
    fractures_moved = np.sqrt(cohort.y.sum() * paper.VALIDATION_SHARE * (1 - paper.VALIDATION_SHARE))
    error = fractures_moved / thinned.y.mean() / np.sqrt(2)
    caption = (
        "Our split is stratified, so it always trains on the same number of fractures; the paper's varies by chance."
    )
    estimates = with_errors({TRAINING_SET: {"People": (size, error)}})
    return Table("The training set's size", estimates, caption, cohort, "Text", scales={"People": scales.POSITIVE})
