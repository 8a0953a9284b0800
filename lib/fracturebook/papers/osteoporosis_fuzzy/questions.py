"""What is being predicted? Three questions to the same classifiers, on a file and on coin flips."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone

from fracturebook.data import Cohort
from fracturebook.evaluation import BASE_RATE, cross_validate
from fracturebook.models import FuzzyRuleClassifier, FuzzyTransformer
from fracturebook.report import Table, scales

NORMAL = "Factors → diagnosis"
CIRCULAR = "Fuzzy scores → the rules' output"
DIAGNOSED = "Fuzzy scores → diagnosis"
LABELS = (NORMAL, CIRCULAR, DIAGNOSED)


class Questions(NamedTuple):
    """The same people three times over, with the inputs and the target of each of `LABELS`."""

    normal: Cohort
    circular: Cohort
    diagnosed: Cohort


def from_factors(normal: Cohort, transform: FuzzyTransformer, rules: FuzzyRuleClassifier) -> Questions:
    """The three questions, for a cohort whose predictors are the coded factors."""
    scores = pd.DataFrame(clone(transform).fit_transform(normal.X))
    crisp = clone(rules).fit(scores).predict(scores)
    return Questions(normal, replace(normal, X=scores, y=crisp), replace(normal, X=scores))


def coin_flips(like: Cohort, seed: int) -> Cohort:
    """A cohort of the same shape, in which every factor and the diagnosis is a coin flip."""
    flips = np.random.default_rng(seed).integers(0, 2, (len(like.y), like.X.shape[1] + 1))
    return Cohort("Coin flips", pd.DataFrame(flips[:, 1:], columns=like.X.columns), flips[:, 0], "assumed")


def ask(name: str, models: Mapping[str, BaseEstimator], questions: Questions, seed: int) -> Table:
    """Each model's cross-validated accuracy on each question."""
    answers = []
    for label, cohort in zip(LABELS, questions, strict=True):
        result = cross_validate(models, np.asarray(cohort.X), cohort.y, cohort.groups, seed=seed)
        answers.append(result.summary(["Accuracy"]).rename({"Accuracy": label}))
    caption = "Accuracy with its 95% interval. Only the middle column omits the diagnosis."
    return Table(name, pd.concat(answers), caption, questions.normal, scales=dict.fromkeys(LABELS, scales.SHARE))


def best(asked: Table, question: str, column: str = "ours") -> float:
    """The highest accuracy, or limit of its interval, that a classifier reached."""
    return float(asked.estimates[column].xs(question, level="measure").drop(BASE_RATE, errors="ignore").max())


def in_words(asked: Table, on_coins: Table) -> str:
    return (
        f"The best classifier recovers the rules' output with accuracy {best(asked, CIRCULAR):.2f}, and does so on "
        f"coin flips with {best(on_coins, CIRCULAR):.2f}. Asked for the diagnosis, it reaches "
        f"{best(asked, DIAGNOSED):.2f} from the fuzzy scores and {best(asked, NORMAL):.2f} from the factors."
    )
