"""Whether the headline scores depend on our assumption about bone density, or on how gaps were filled."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

from fracturebook.data import Cohort
from fracturebook.evaluation import repeat
from fracturebook.metrics import auc
from fracturebook.papers.diabetes_pcvm.cohorts import NEEDS_SIMULATOR, Population
from fracturebook.papers.diabetes_pcvm.protocol import Models, Trial, target
from fracturebook.papers.diabetes_pcvm.simulator import PILED_UP, diagnoses
from fracturebook.report import Exhibit, Table, over_repeats, scales

CORRELATIONS = (0.0, 0.4, 0.8, 0.95)
F1 = "F1 on its task"
AUC = "Fracture AUC"
FROM_TRAINING = "filled from the training set"
BY_GROUP = "filled by group"
Scores = dict[str, dict[str, float]]


def by_correlation(models: Models, population: Population, test_share: float, repeats: int, seed: int) -> list[Exhibit]:
    """The models' scores with the correlation between bone densities fixed at each of several values."""
    if population.own:
        return [NEEDS_SIMULATOR]
    runs = {}
    for value in CORRELATIONS:
        changed = replace(population, assumed={**population.assumed, "bmd_correlation": value})
        runs[f"correlation {value}"] = repeat(
            _as_drawn, repeats, seed, models=models, population=changed, test_share=test_share
        )
    caption = "The same cohorts, with only that assumption changed."
    return [_table("Correlation of bone densities", runs, caption, population.draw(seed))]


def by_filling(
    models: Models, population: Population, gap_share: float, test_share: float, repeats: int, seed: int
) -> list[Exhibit]:
    """The models' scores when gaps are filled fairly, and when they are filled with each group's own mean."""
    if population.own:
        return [NEEDS_SIMULATOR]
    runs = {
        filling: repeat(
            _after_gaps,
            repeats,
            seed,
            models=models,
            population=population,
            test_share=test_share,
            gap_share=gap_share,
            by_group=by_group,
        )
        for filling, by_group in ((FROM_TRAINING, False), (BY_GROUP, True))
    }
    caption = f"With {gap_share:.0%} of those three measurements missing."
    gains = (runs[BY_GROUP] - runs[FROM_TRAINING]).groupby("row", sort=False).mean()
    sentences = [
        f"For {name} the leak changes weighted F1 by {gain[F1]:+z.3f} and AUC by {gain[AUC]:+z.3f}."
        for name, gain in gains.iterrows()
    ]
    return [_table("A possible leak", runs, caption, population.draw(seed)), " ".join(sentences)]


def with_gaps(cohort: Cohort, gap_share: float, by_group: bool, seed: int) -> Cohort:
    """A copy with gaps in insulin, C-peptide and PTH. They stay open, or are filled `by_group` with its mean."""
    columns = cohort.X[PILED_UP]
    columns = columns.mask(np.random.default_rng(seed).random(columns.shape) < gap_share)
    if by_group:
        columns = columns.fillna(columns.groupby(diagnoses(cohort)).transform("mean"))
    return replace(cohort, X=cohort.X.assign(**columns))


def _as_drawn(seed: int, models: Models, population: Population, test_share: float) -> Scores:
    return _scores(models, Trial.of(population.draw(seed), test_share, seed))


def _after_gaps(
    seed: int, models: Models, population: Population, test_share: float, gap_share: float, by_group: bool
) -> Scores:
    cohort = with_gaps(population.draw(seed), gap_share, by_group, seed + 1)  # not the stream that drew the patients
    return _scores(models, Trial.of(cohort, test_share, seed))


def _scores(models: Models, trial: Trial) -> Scores:
    table = {}
    for name, model in models.items():
        task = target(name, trial.train)
        on_its_task = trial.fit(model, task)
        on_fracture = on_its_task if np.array_equal(task, trial.train.y) else trial.fit(model, trial.train.y)
        table[name] = {
            F1: f1_score(target(name, trial.test), on_its_task.predict(trial.X_test), average="weighted"),
            AUC: auc(trial.test.y, on_fracture.predict_proba(trial.X_test)[:, 1]),
        }
    return table


def _table(name: str, runs: Mapping[str, pd.DataFrame], caption: str, patients: Cohort) -> Table:
    """A row for each model under each setting."""
    parts = []
    for setting, run in runs.items():
        rows = {model: f"{model}, {setting}" for model in run.index.unique("row")}
        parts.append(over_repeats(run.rename(rows, level="row")))
    estimates = pd.concat(parts).sort_index(level="row", sort_remaining=False)
    caption += " F1 is weighted by class size."
    return Table(name, estimates, caption, patients, scales={F1: scales.SHARE, AUC: scales.SHARE})
