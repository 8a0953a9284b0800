"""The paper's protocol, repeated over cohorts: its Table 3."""

import tracemalloc
from collections.abc import Mapping
from dataclasses import dataclass, replace
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.metrics import precision_recall_fscore_support

from fracturebook.data import Cohort
from fracturebook.evaluation import fit_for_risk, prepared, repeat
from fracturebook.papers.diabetes_pcvm.cohorts import Population
from fracturebook.papers.diabetes_pcvm.simulator import diagnoses
from fracturebook.report import Table, over_repeats, point_values, scales

Models = Mapping[str, BaseEstimator]
RIVALS = ["DT", "GBDT", "LR", "RF", "SVM", "XGBoost"]
PCVM = "PCVM"
OUR_PCVM = "Our PCVM"
SCORES = ["Precision", "Recall", "F1"]


def start_weight(cohort: Cohort) -> float:
    """Where PCVM's weights start. Every row votes at first, so a cohort larger than the paper's needs smaller votes."""
    return 0.1 * min(1, 775 / len(cohort.y))


def target(name: str, cohort: Cohort) -> np.ndarray:
    """What the paper asks of a model: fracture or not of PCVM, and the diagnosis of any other."""
    return cohort.y if name in (PCVM, OUR_PCVM) else diagnoses(cohort)


@dataclass(frozen=True)
class Trial:
    """One split of a cohort, with its predictors filled and scaled as learned from the training set."""

    train: Cohort
    test: Cohort
    X_train: np.ndarray
    X_test: np.ndarray
    seed: int

    @classmethod
    def of(cls, cohort: Cohort, test_share: float, seed: int) -> "Trial":
        return cls.between(*cohort.split(test_share, seed), seed)

    @classmethod
    def between(cls, train: Cohort, test: Cohort, seed: int) -> "Trial":
        preparation = prepared().fit(train.X)
        return cls(train, test, preparation.transform(train.X), preparation.transform(test.X), seed)

    def only(self, columns: np.ndarray) -> "Trial":
        return replace(self, X_train=self.X_train[:, columns], X_test=self.X_test[:, columns])

    def fit(self, model: BaseEstimator, y: np.ndarray) -> Any:
        return fit_for_risk(model, self.X_train, y, self.train.groups, self.seed, calibrate=False)


def repeated(models: Models, population: Population, test_share: float, repeats: int, seed: int) -> pd.DataFrame:
    """Each model's scores and time on the task that the paper gives it, with a new cohort and split each repeat."""
    return repeat(_scores, repeats, seed, models=models, population=population, test_share=test_share)


def table_3(runs: pd.DataFrame, patients: Cohort) -> Table:
    caption = f"Weighted by class size. The mean of {len(runs.index.unique('repeat'))} repeats."
    return Table(
        "Table 3",
        over_repeats(runs[SCORES]),
        caption,
        patients,
        scales=dict.fromkeys(SCORES, scales.SHARE),
        pictured=["F1"],
    )


def costs(runs: pd.DataFrame, models: Models, patients: Cohort, test_share: float, seed: int) -> Table:
    """The rest of Table 3."""
    memory = _peak_memory(models, Trial.of(patients, test_share, seed))
    return Table(
        "Time and memory",
        pd.concat([over_repeats(runs[["Seconds"]]), point_values(memory)]),
        "The rest of Table 3, on other hardware. Memory is the peak that Python can see.",
        patients,
        published_as="Table 3",
        scales={"Seconds": scales.POSITIVE, "MiB": scales.POSITIVE},
    )


def _scores(seed: int, models: Models, population: Population, test_share: float) -> dict[str, dict[str, float]]:
    trial = Trial.of(population.draw(seed), test_share, seed)
    table = {}
    for name, model in models.items():
        start = perf_counter()
        predicted = trial.fit(model, target(name, trial.train)).predict(trial.X_test)
        seconds = perf_counter() - start
        precision, recall, f1, _ = precision_recall_fscore_support(
            target(name, trial.test), predicted, average="weighted", zero_division=0
        )
        table[name] = {"Precision": precision, "Recall": recall, "F1": f1, "Seconds": seconds}
    return table


def _peak_memory(models: Models, trial: Trial) -> dict[str, dict[str, float]]:
    """Measured apart from the time, which tracing would slow."""
    memory = {}
    for name, model in models.items():
        tracemalloc.start()
        try:
            trial.fit(model, target(name, trial.train))
            memory[name] = {"MiB": tracemalloc.get_traced_memory()[1] / 2**20}
        finally:
            tracemalloc.stop()
    return memory
