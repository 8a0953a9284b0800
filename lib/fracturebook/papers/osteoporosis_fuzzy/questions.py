"""What is being predicted? Three questions to the same classifiers, on a file and on coin flips."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone

from fracturebook.data import Cohort
from fracturebook.evaluation import BASE_RATE, OutOfFold, cross_validate
from fracturebook.models import FuzzyRuleClassifier, FuzzyTransformer
from fracturebook.papers.osteoporosis_fuzzy import ceilings
from fracturebook.papers.osteoporosis_fuzzy.method import check_outputs, filled
from fracturebook.papers.osteoporosis_fuzzy.paper import CLASSIFIERS, their_models
from fracturebook.papers.osteoporosis_fuzzy.splits import reseeded, shuffled
from fracturebook.report import Table, scales

NORMAL = "Factors → diagnosis"
CIRCULAR = "Fuzzy scores → the rules' output"
DIAGNOSED = "Fuzzy scores → diagnosis"
LABELS = (NORMAL, CIRCULAR, DIAGNOSED)
CEILING = "The ceiling"


@dataclass(frozen=True)
class Asked:
    """The three questions' `table`, and the `contest` behind the two that predict the diagnosis."""

    table: Table
    contest: OutOfFold


def transformed(name: str) -> str:
    """A model's label in a contest, when it takes the fuzzy scores."""
    return f"{name} on the scores"


def contest(
    models: Mapping[str, BaseEstimator], normal: Cohort, transform: FuzzyTransformer, rounds: int, seed: int
) -> OutOfFold:
    """Each model on the diagnosis, with and without the transform. Gaps are filled inside the folds."""
    entrants = {}
    for name, model in models.items():
        entrants[name] = filled(reseeded(model, seed))
        entrants[transformed(name)] = filled(transform, reseeded(model, seed))
    people = shuffled(normal, seed)
    return cross_validate(entrants, people.X, people.y, people.groups, n_repeats=rounds, seed=seed)


def again(
    models: Mapping[str, BaseEstimator], normal: Cohort, transform: FuzzyTransformer, rounds: int, seeds: list[int]
) -> list[OutOfFold]:
    """The contest that decides the claims, at further seeds."""
    return [contest(their_models(models), normal, transform, rounds, seed) for seed in seeds]


def circular(normal: Cohort, transform: FuzzyTransformer, rules: FuzzyRuleClassifier) -> Cohort:
    """The scores and the rules' output. People with a gap are left out, or filling it would decide their target."""
    complete = normal.take(np.flatnonzero(normal.X.notna().all(axis=1)))
    crisp = np.array([], dtype=int)
    scores = pd.DataFrame()
    if len(complete.y):
        scores = pd.DataFrame(clone(transform).fit_transform(complete.X))
        crisp = clone(rules).fit(scores).predict(scores)
    check_outputs(crisp)
    return replace(complete, X=scores, y=crisp, sets=None)


def coin_flips(like: Cohort, seed: int) -> Cohort:
    """A cohort of the same shape, in which every factor and the diagnosis is a coin flip."""
    flips = np.random.default_rng(seed).integers(0, 2, (len(like.y), like.X.shape[1] + 1))
    return Cohort("Coin flips", pd.DataFrame(flips[:, 1:], columns=like.X.columns), flips[:, 0], "assumed")


def ask(
    name: str,
    models: Mapping[str, BaseEstimator],
    normal: Cohort,
    transform: FuzzyTransformer,
    rules: FuzzyRuleClassifier,
    rounds: int,
    seed: int,
) -> Asked:
    """Each model's cross-validated accuracy on each question, and the ceiling for the diagnosis."""
    # One round is enough here: the target is a fixed function of the inputs.
    of_rules = cross_validate(models, shuffled(circular(normal, transform, rules), seed), n_repeats=1, seed=seed)
    result = contest(models, normal, transform, rounds, seed)
    for_rules = _accuracies(of_rules)
    for_diagnosis = _accuracies(result)
    lines = {}
    for row in [BASE_RATE, *models]:
        lines[row, NORMAL] = for_diagnosis.loc[row].to_dict()
        lines[row, CIRCULAR] = for_rules.loc[row].to_dict()
        lines[row, DIAGNOSED] = for_diagnosis.loc[row if row == BASE_RATE else transformed(row)].to_dict()
    lines[CEILING, NORMAL] = ceilings.with_luck(normal.X, normal.y)
    lines[CEILING, DIAGNOSED] = ceilings.with_luck(pd.DataFrame(filled(transform).fit_transform(normal.X)), normal.y)
    estimates = pd.DataFrame(lines).T.rename_axis(["row", "measure"])
    caption = "Accuracy with its 95% interval. The ceiling's range allows for one lucky or unlucky test set."
    if normal.X.isna().any(axis=None):
        caption += " The middle column leaves out people with a gap."
    return Asked(Table(name, estimates, caption, normal, scales=dict.fromkeys(LABELS, scales.SHARE)), result)


def _accuracies(result: OutOfFold) -> pd.DataFrame:
    return result.summary(["Accuracy"]).droplevel("measure")


def of_classifiers(result: OutOfFold) -> pd.DataFrame:
    """For each of the paper's: limits of accuracy, plain and with the transform, and the `answer` on its gain."""
    accuracy = _accuracies(result)
    lines = {
        name: {
            "plain_low": accuracy["low"][name],
            "plain_high": accuracy["high"][name],
            "high": accuracy["high"][transformed(name)],
            "answer": _gain(result, name)["answer"].iloc[0],
        }
        for name in their_models(dict.fromkeys(result.predictions))
    }
    return pd.DataFrame.from_dict(lines, orient="index")


def _gain(result: OutOfFold, name: str) -> pd.DataFrame:
    return result.compare(name, "Accuracy", rivals=[transformed(name)]).rename({transformed(name): name})


def gains(name: str, asked: Asked) -> Table:
    models = [model for model in asked.contest.predictions if transformed(model) in asked.contest.predictions]
    estimates = pd.concat([_gain(asked.contest, model) for model in models]).drop(columns="p_value")
    caption = "Accuracy for the diagnosis with the transform, less that without, on the same folds."
    return Table(name, estimates, caption, asked.table.on, scales={"Accuracy difference": scales.Scale(-1, 1)})


def best(asked: Asked, question: str) -> float:
    """The highest accuracy that one of the paper's classifiers reached."""
    accuracy = asked.table.estimates["ours"].xs(question, level="measure")
    return float(accuracy[accuracy.index.isin(CLASSIFIERS)].max())


def in_words(on_coins: Asked) -> str:
    return (
        "We also made a file in which every factor, and the diagnosis, is a coin flip. There the best classifier "
        f"still predicts the rules' output with accuracy {best(on_coins, CIRCULAR):.2f}."
    )
