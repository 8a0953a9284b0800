"""Do the fair protocol's intervals hold the truth when many people leave or die?"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

from fracturebook.evaluation import cross_validate
from fracturebook.evaluation.answers import BETTER
from fracturebook.metrics import auc
from fracturebook.models.base import one_blas_thread
from fracturebook.models.fitting import fit_for_risk
from fracturebook.papers.horizon.worlds import World
from fracturebook.report import shares

PEOPLE = 1000
FOLDS = 5
NEW_PEOPLE = 5000
WORLDS = {"No gain": World(), "Real gain": World(bend=0.3)}
LINEAR = "Logistic"
QUADRATIC = "Quadratic"
MODELS = {
    LINEAR: LogisticRegression(solver="newton-cholesky"),
    QUADRATIC: make_pipeline(PolynomialFeatures(include_bias=False), LogisticRegression(solver="newton-cholesky")),
}
MEASURES = ["AUC", "Brier score"]
GAIN = "Gain in AUC"
CALLED_BETTER = "Called better"


def truth(world: World, draws: int, seed: int) -> pd.Series:
    """Mean performance over `draws` trainings on a training fold's worth of censored people.

    The new people who score them never leave, so their outcomes are known and need no weights.
    """
    generator = np.random.default_rng([seed, 0])
    lines = []
    with one_blas_thread():
        for _ in range(draws):
            train = world.draw(PEOPLE * (FOLDS - 1) // FOLDS, generator)
            assert train.follow_up is not None
            weights = train.follow_up.weights
            new = replace(world, leaving=0).draw(NEW_PEOPLE, generator)
            line = {}
            for name, model in MODELS.items():
                fitted = fit_for_risk(model, train.X.to_numpy(), train.y, None, seed, sample_weight=weights)
                risk = fitted.predict_proba(new.X.to_numpy())[:, 1]
                line[f"{name} AUC"] = auc(new.y, risk)
                line[f"{name} Brier score"] = np.mean((new.y - risk) ** 2)
            line[GAIN] = line[f"{QUADRATIC} AUC"] - line[f"{LINEAR} AUC"]
            lines.append(line)
    return pd.DataFrame(lines).mean()


def trials(world: World, true_values: pd.Series, cohorts: int, seed: int) -> pd.DataFrame:
    """A line for each cohort: whether each interval held its true value, and whether the quadratic model won."""
    generator = np.random.default_rng([seed, 1])
    lines = []
    for number in range(cohorts):
        result = cross_validate(MODELS, world.draw(PEOPLE, generator), n_splits=FOLDS, seed=number, n_jobs=1)
        summary = result.summary(MEASURES)
        intervals = {f"{name} {measure}": summary.loc[name].loc[measure] for name in MODELS for measure in MEASURES}
        intervals[GAIN] = result.compare(LINEAR).iloc[0]
        line = {name: each["low"] <= true_values[name] <= each["high"] for name, each in intervals.items()}
        line[CALLED_BETTER] = intervals[GAIN]["answer"] == BETTER
        lines.append(line)
    return pd.DataFrame(lines)


def coverage(worlds: Mapping[str, World], truths: pd.DataFrame, cohorts: int, seed: int) -> pd.DataFrame:
    """The share of cohorts in which each of `trials` held. `truths` has a column for each world."""
    held = {name: trials(world, truths[name], cohorts, seed).stack() for name, world in worlds.items()}
    return shares(pd.DataFrame(held).rename_axis(["repeat", "row"]))
