"""The paper's Tables 5 and 6: its one random split, repeated, and the gains that it argues from."""

from collections.abc import Mapping
from dataclasses import dataclass
from time import perf_counter
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.model_selection import GroupShuffleSplit

from fracturebook.data import Cohort
from fracturebook.data.published import published_table
from fracturebook.evaluation import repeat
from fracturebook.models import FuzzyRuleClassifier, FuzzyTransformer
from fracturebook.papers.osteoporosis_fuzzy.method import filled
from fracturebook.papers.osteoporosis_fuzzy.paper import CHAPTER, CLASSIFIERS, TEST_SHARE
from fracturebook.report import Table, over_repeats, point_values, scales, verdict
from fracturebook.report.verdicts import HITS

ACCURACIES = ["Normal accuracy", "Fuzzy accuracy"]
SECONDS = ["Normal seconds", "Fuzzy seconds"]
PAPERS_GAIN = "The paper's gain"
RULES_GAIN = "Ours, for the rules' output"
DIAGNOSIS_GAIN = "Ours, for the diagnosis"


class Split(NamedTuple):
    """One split's inputs, and the seconds that the transform took to make the scores."""

    train: np.ndarray
    test: np.ndarray
    answers: np.ndarray
    scores: np.ndarray
    seconds: float


@dataclass(frozen=True)
class Runs:
    """Every split behind the paper's table `name`, indexed by repeat and model."""

    name: str
    values: pd.DataFrame
    on: Cohort


def shuffled(cohort: Cohort, seed: int) -> Cohort:
    """KNN settles ties by the order of the rows, and a file may list its cases first."""
    return cohort.take(np.random.default_rng(seed).permutation(len(cohort.y)))


def reseeded(model: BaseEstimator, seed: int) -> BaseEstimator:
    seeds = {name: seed for name in model.get_params() if name.endswith("random_state")}
    return clone(model).set_params(**seeds)


def draw(normal: Cohort, transform: FuzzyTransformer, groups: np.ndarray | None, seed: int) -> Split:
    """A random split with its training rows in random order. Only they decide how gaps are filled."""
    units = np.arange(len(normal.y)) if groups is None else groups
    train, test = next(GroupShuffleSplit(test_size=TEST_SHARE, random_state=seed).split(units, groups=units))
    answers = filled().fit(normal.X.iloc[train]).transform(normal.X)
    start = perf_counter()
    scores = clone(transform).fit_transform(answers)
    seconds = perf_counter() - start
    # As arrays, so that a model's time is its own and not that of pandas.
    return Split(np.random.default_rng(seed).permutation(train), test, np.asarray(answers), np.asarray(scores), seconds)


def one_split(
    seed: int,
    models: Mapping[str, BaseEstimator],
    normal: Cohort,
    transform: FuzzyTransformer,
    rules: FuzzyRuleClassifier,
    groups: np.ndarray | None,
) -> dict[str, dict[str, float]]:
    """Each model's accuracy and time on the paper's two forms of the data, and from the scores to the diagnosis."""
    split = draw(normal, transform, groups, seed)
    crisp = clone(rules).fit(split.scores).predict(split.scores)
    forms = {
        "Normal": (split.answers, normal.y, 0.0),
        "Fuzzy": (split.scores, crisp, split.seconds),
        "Diagnosed": (split.scores, normal.y, split.seconds),
    }
    table: dict[str, dict[str, float]] = {name: {} for name in models}
    for name, model in models.items():
        for form, (X, y, preparing) in forms.items():
            fresh = reseeded(model, seed)
            start = perf_counter()
            fresh.fit(X[split.train], y[split.train])
            table[name][f"{form} accuracy"] = fresh.score(X[split.test], y[split.test])
            table[name][f"{form} seconds"] = preparing + perf_counter() - start
    return table


def repeated(
    name: str,
    models: Mapping[str, BaseEstimator],
    normal: Cohort,
    transform: FuzzyTransformer,
    rules: FuzzyRuleClassifier,
    repeats: int,
    seed: int,
    groups: np.ndarray | None = None,
) -> Runs:
    """The paper's table `name`, over many splits. Each seeds the models anew, and keeps `groups` on one side."""
    values = repeat(
        one_split, repeats, seed, models=models, normal=normal, transform=transform, rules=rules, groups=groups
    )
    return Runs(name, values, normal)


def accuracies(runs: Runs) -> Table:
    caption = f"The mean of {len(runs.values.index.unique('repeat'))} splits, and the range of single splits."
    shares: dict[str | tuple[str, str], scales.Scale] = dict.fromkeys(ACCURACIES, scales.SHARE)
    return Table(runs.name, over_repeats(runs.values[ACCURACIES]), caption, runs.on, scales=shares, pictured=ACCURACIES)


def seconds(runs: Runs) -> Table:
    return Table(
        f"The times in {runs.name}",
        over_repeats(runs.values[SECONDS]),
        "Seconds to train and test. Our fuzzy times include the transform; the paper does not say whether its own do.",
        runs.on,
        published_as=runs.name,
        scales=dict.fromkeys(SECONDS, scales.POSITIVE),
    )


def gains(runs: Runs) -> Table:
    """Fuzzy less normal accuracy within each split, for either target, beside the difference of the printed values."""
    values = runs.values
    differences = pd.DataFrame(
        {
            RULES_GAIN: values["Fuzzy accuracy"] - values["Normal accuracy"],
            DIAGNOSIS_GAIN: values["Diagnosed accuracy"] - values["Normal accuracy"],
        }
    )
    ours = over_repeats(differences)
    printed = published_table(CHAPTER, runs.name)
    theirs = (printed["Fuzzy accuracy"] - printed["Normal accuracy"]).round(2).to_frame(PAPERS_GAIN)
    estimates = pd.concat([point_values(theirs), ours.assign(low=ours["run_low"], high=ours["run_high"])])
    caption = "Fuzzy accuracy less normal accuracy, with the range of single splits."
    limits: dict[str | tuple[str, str], scales.Scale] = dict.fromkeys(differences, scales.Scale(-1, 1, decimals=2))
    return Table(f"The gains in {runs.name}", estimates, caption, runs.on, scales=limits)


def gains_in_words(runs: Runs) -> list[str]:
    """How many of the paper's gains each reading of its target gives. Only its own whole file can say."""
    estimates = gains(runs).estimates
    if runs.on.basis != "own-data" or not runs.on.whole or estimates["low"].isna().all():
        return []
    names = [name for name in runs.values.index.unique("row") if name in CLASSIFIERS]
    matches = dict.fromkeys([RULES_GAIN, DIAGNOSIS_GAIN], 0)
    for reading in matches:
        for name in names:
            theirs = f"{estimates['ours'][name, PAPERS_GAIN]:.2f}"
            word = verdict(theirs, estimates["low"][name, reading], estimates["high"][name, reading], runs.on.basis)
            matches[reading] += word in HITS
    return [
        f"Of the paper's {len(names)} gains from normal to fuzzy, we reproduce {matches[RULES_GAIN]} by predicting the "
        f"rules' output, and {matches[DIAGNOSIS_GAIN]} by predicting the diagnosis."
    ]
