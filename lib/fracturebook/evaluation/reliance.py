"""Which predictors a model leans on: how far its AUC falls, on held-out rows, when each is shuffled."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.parallel import Parallel, delayed

from fracturebook.data.cohort import Cohort
from fracturebook.evaluation.out_of_fold import OutOfFold
from fracturebook.evaluation.prediction import Predictor
from fracturebook.numerics.folds import group_codes

MOST_ROWS = 5_000
FEWEST_CASES = 200
INTACT = "\0"  # no column has this name


def reliance(model: Any, cohort: Cohort, result: OutOfFold, seed: int = 0) -> pd.DataFrame:
    """The loss of AUC for each predictor, with its interval, from the greatest down.

    The model is fitted again on `result`'s first round of folds. A large cohort needs only some of them, and a sample.
    """
    generator = np.random.default_rng(seed)
    size = len(cohort.y)
    units = group_codes(cohort.sets, size)
    wanted = max(MOST_ROWS, FEWEST_CASES * size / np.bincount(cohort.y).min())
    folds = []
    for train, test in result.first_round:
        chosen = generator.random(units.max() + 1) < wanted / len(test)
        folds.append((train, test[chosen[units[test]]]))
        if sum(len(test) for _, test in folds) >= 0.9 * wanted:
            break
    predictor = Predictor(
        cohort.X, cohort.y, group_codes(cohort.groups, size), result.sets, folds, seed, cohort.follow_up
    )
    by_fold = Parallel(-1)(delayed(_shuffled)(predictor, model, number) for number in range(len(folds)))
    predictions = {name: [risks[name] for risks in by_fold] for name in by_fold[0]}
    tested = np.isin(np.arange(size), np.concatenate([test for _, test in folds]))
    change = replace(result, folds=folds, predictions=predictions).among(tested).compare(INTACT, rivals=list(cohort.X))
    loss = pd.DataFrame({"ours": -change["ours"], "low": -change["high"], "high": -change["low"]})
    return loss.rename({"AUC difference": "Loss of AUC"}, level="measure").sort_values("ours", ascending=False)


def _shuffled(predictor: Predictor, model: Any, number: int) -> dict[str, np.ndarray]:
    train, test = predictor.folds[number]
    fitted = predictor.fitted(model, train)
    people = predictor.X.iloc[test]
    order = np.random.default_rng([predictor.seed, number]).permutation(len(test))
    risks = {INTACT: predictor.risks(fitted, people, test)}
    # Asking a pipeline costs more than a few hundred rows do, so it is given many shuffled copies at once.
    at_once = max(MOST_ROWS // len(test), 1)
    for first in range(0, people.shape[1], at_once):
        names = people.columns[first : first + at_once]
        copies = pd.concat([_with_order(people, name, order) for name in names], ignore_index=True)
        risks.update(zip(names, np.split(predictor.risks(fitted, copies, test), len(names)), strict=True))
    return risks


def _with_order(people: pd.DataFrame, name: str, order: np.ndarray) -> pd.DataFrame:
    shuffled = people.copy(deep=False)
    shuffled[name] = people[name].array[order]
    return shuffled
