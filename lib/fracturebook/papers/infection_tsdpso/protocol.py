"""The lesson's steps, so that they can be run again on other patients or with another reading of the paper."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.preprocessing import MinMaxScaler
from sklearn.utils.parallel import Parallel, delayed

from fracturebook.cohort.loading import UserCohort
from fracturebook.data import Cohort
from fracturebook.errors import InputError
from fracturebook.evaluation import fit_for_risk, prepared
from fracturebook.models import TSDPSOSVC
from fracturebook.papers.infection_tsdpso.estimators import INNER_FOLDS, Components
from fracturebook.papers.infection_tsdpso.network import BackPropagation
from fracturebook.papers.infection_tsdpso.simulator import simulate

TSDPSO_SVM = "TSDPSO-SVM"
PAPERS_RIVALS = ("RF", "BP", "SVM", "XGBoost")
PAPERS_MODELS = (*PAPERS_RIVALS, TSDPSO_SVM)
SIDE_UPDATES = 2000
Reading = Literal["components", "features"]


@dataclass(frozen=True)
class Run:
    """The outcomes, and each model's risks, on the two sides of one split."""

    y_train: np.ndarray
    train_risks: pd.DataFrame
    y_test: np.ndarray
    test_risks: pd.DataFrame


@dataclass(frozen=True)
class Protocol:
    """Split, clean, scale, reduce and fit.

    Attributes
    ----------
    models : by name
    test_share : the share of patients held back
    outlier_limit : in standard deviations
    width : how many components, or features, are kept
    seed : for each model that has none
    reading : whether the models see the components, or the features that weigh most in them
    without : features that the second reading leaves out
    """

    models: Mapping[str, BaseEstimator]
    test_share: float
    outlier_limit: float
    width: int
    seed: int
    reading: Reading = "components"
    without: Sequence[str] = ()

    def run(self, cohort: Cohort, split_seed: int) -> Run:
        train, test = cohort.split(self.test_share, split_seed)
        cleaned = without_outliers(train, self.outlier_limit)
        X_train, X_test = self.reduced(cleaned.X, test.X)
        fitted = {
            name: fit_for_risk(model, X_train, cleaned.y, cleaned.groups, self.seed)
            for name, model in self.models.items()
        }
        return Run(cleaned.y, risks(fitted, X_train), test.y, risks(fitted, X_test))

    def reduced(self, train: pd.DataFrame, test: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """Both sides' features, after steps that are learned on the training side."""
        scaler = prepared(scaler=MinMaxScaler()).fit(train)
        X_train = scaler.transform(train)
        X_test = scaler.transform(test)
        pca = Components(self.width).fit(X_train).pca_
        if self.reading == "components":
            return pca.transform(X_train), pca.transform(X_test)
        names = scaler.get_feature_names_out()
        heaviest = np.argsort(-(pca.explained_variance_ @ pca.components_**2))[: self.width]
        kept = [column for column in heaviest if names[column] not in self.without]
        return X_train[:, kept], X_test[:, kept]


def shortened(protocol: Protocol, search_rows: int, evaluations: int) -> Protocol:
    """The protocol for side experiments, with a shorter search and a network that trains for less long."""
    swarm = TSDPSOSVC(
        class_weight=None,
        cv=INNER_FOLDS,
        search_rows=search_rows or None,
        max_evaluations=evaluations,
        n_refinements=0,
        n_jobs=1,
        random_state=protocol.seed,
    )
    networks = {
        name: clone(model).set_params(updates=min(model.updates, SIDE_UPDATES))
        for name, model in protocol.models.items()
        if isinstance(model, BackPropagation)
    }
    return replace(protocol, models={**protocol.models, **networks, TSDPSO_SVM: swarm})


def risks(fitted: Mapping[str, BaseEstimator], X: np.ndarray) -> pd.DataFrame:
    """A column of risks for each fitted model."""
    return pd.DataFrame({name: model.predict_proba(X)[:, 1] for name, model in fitted.items()})


def beyond(numbers: pd.DataFrame, limit: float) -> np.ndarray:
    """Whether each row has a value more than `limit` standard deviations from its column's mean."""
    return ((numbers - numbers.mean()).abs() > limit * numbers.std()).any(axis=1).to_numpy()


def without_outliers(cohort: Cohort, limit: float) -> Cohort:
    """Drop the rows with a measurement beyond `limit` standard deviations. A yes/no finding is never an outlier."""
    numbers = cohort.X.select_dtypes("number")
    kept = cohort.take(np.flatnonzero(~beyond(numbers.loc[:, numbers.nunique() > 2], limit)))
    if np.bincount(kept.y, minlength=2).min() < 2:
        raise InputError(
            f"Cleaning at {limit:g} standard deviations leaves {len(kept.y)} of {len(cohort.y)} training rows, too few "
            "to learn both outcomes. Raise outlier_limit."
        )
    return kept


def redrawn(patients: Cohort, separation: float, rows: int, repeats: int, seed: int) -> list[Cohort]:
    """A cohort for each repeat: a new simulation or, from a user's file, a new sample."""
    seeds = range(seed, seed + repeats)
    if isinstance(patients, UserCohort):
        return [patients.sample(rows, each) for each in seeds]
    return [simulate(each, separation).sample(rows, each) for each in seeds]


def both_readings(protocol: Protocol, first: Run, cohorts: Sequence[Cohort]) -> dict[Reading, list[Run]]:
    """A run for each reading and cohort. `first` is the lesson's, on the first cohort's components, and is reused."""
    by_features = replace(protocol, reading="features")
    seeded = list(enumerate(cohorts, protocol.seed))
    tasks = [delayed(by_features.run)(cohort, seed) for seed, cohort in seeded]
    tasks += [delayed(protocol.run)(cohort, seed) for seed, cohort in seeded[1:]]
    runs = Parallel(-1 if len(tasks) > 1 else 1)(tasks)
    return {"components": [first, *runs[len(cohorts) :]], "features": runs[: len(cohorts)]}
