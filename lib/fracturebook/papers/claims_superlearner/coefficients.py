"""The paper's Table 3, refitted on many simulated cohorts, and the size of its training set."""

from typing import Any

import numpy as np
import pandas as pd

from fracturebook.data import Cohort
from fracturebook.evaluation import repeat
from fracturebook.models import StepwiseLogisticRegression
from fracturebook.papers.claims_superlearner import paper, protocol, simulator
from fracturebook.report import Table, over_repeats, scales, with_errors

TRAINING_SET = "Training set"
MEASURES = {"coef": "Coefficient", "standard_error": "SE", "p_value": "p"}
SCALES: dict[Any, scales.Scale] = {"SE": scales.POSITIVE, "p": scales.P_VALUE, "Selected": scales.SHARE}
Lines = dict[Any, dict[Any, float]]


def table_3(
    cohort: Cohort,
    thinned: Cohort,
    forward: StepwiseLogisticRegression,
    fixed: simulator.Assumed,
    repeats: int,
    seed: int,
) -> list[Table]:
    """The paper's terms over `repeats` cohorts like this one. A user's file gets the terms of `forward`."""
    if not simulator.is_simulated(cohort):
        estimates = over_repeats(pd.concat({0: _terms(forward)}, names=["repeat", "row"]))
        caption = "The terms that it chose in your file. There is one file, so nothing is repeated."
        terms = Table("Forward selection", estimates, caption, cohort, scales=SCALES)
        return [terms, _training_set(len(thinned.y), cohort, thinned)]
    refits = over_repeats(repeat(refit, repeats, seed, fixed=fixed, people=len(cohort.y)))
    refits.loc[refits.index.get_level_values("measure") == "Selected", ["low", "high"]] = np.nan
    caption = "The coefficients fed the simulator, so they are not testable."
    terms = Table("Table 3", refits.drop(TRAINING_SET), caption, cohort, scales=SCALES)
    return [terms, _training_set(refits.loc[(TRAINING_SET, "People"), "ours"], cohort, thinned)]


def refit(seed: int, fixed: simulator.Assumed, people: int) -> Lines:
    """On a new cohort: the paper's 19 terms, whether forward selection finds each, and the training set's size."""
    parts = protocol.split_and_thin(simulator.simulate(seed, fixed, people), seed)
    X = parts.X_thinned
    y = parts.thinned.y
    chosen = StepwiseLogisticRegression("forward").fit(X, y).terms_
    table = _terms(StepwiseLogisticRegression("none").fit(X[paper.table(3).index.drop("Intercept")], y))
    table["Selected"] = table.index.isin(["Intercept", *chosen]).astype(float)
    return table.to_dict("index") | {TRAINING_SET: {"People": len(y)}}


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
