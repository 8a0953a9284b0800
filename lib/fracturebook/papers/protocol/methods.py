"""Five ways to judge one cohort: the book's, and four from the literature."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import stats
from scipy.special import ndtri, stdtrit
from sklearn.base import clone

from fracturebook.evaluation import OutOfFold, make_folds, within_sets
from fracturebook.evaluation.answers import BETTER, LEVEL
from fracturebook.metrics import auc, auc_interval, compare_auc
from fracturebook.metrics.calibration import log_odds
from fracturebook.papers.protocol.learners import Logistic, Tree
from fracturebook.papers.protocol.worlds import BASELINE, RIVAL, People, World

FOLDS = 5
OURS = "Ours"
CORRECTED = "Nadeau-Bengio"
T_TEST = "t test"
DELONG = "Pooled DeLong"
WILCOXON = "Wilcoxon"
GAIN = "Gain in AUC"
OWN = {BASELINE: "Baseline's AUC", RIVAL: "Rival's AUC"}


class Finding(NamedTuple):
    """A 95% interval, if the method gives one, and whether it calls the rival better."""

    method: str
    quantity: str
    low: float
    high: float
    win: bool = False


def risks(model: Logistic | Tree, people: People, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
    """A fitted model's risks, within sets if there are any."""
    risk = model.predict_proba(people.X[rows])[:, 1]
    return risk if people.sets is None else within_sets(log_odds(risk), people.y[rows], people.sets[rows])


def out_of_fold(world: World, people: People, seed: int, n_splits: int = FOLDS, n_repeats: int = 2) -> OutOfFold:
    """What `cross_validate` gives, without the checks and copies that would take most of a simulation's time."""
    folds = make_folds(people.y, people.groups, n_splits, n_repeats, seed)
    predictions = {}
    for name, model in clone(world.models).items():
        predictions[name] = [risks(model.fit(people.X[train], people.y[train]), people, test) for train, test in folds]
    return OutOfFold(people.y, folds, predictions, None, people.sets, groups=people.groups)


def findings(world: World, people: People, seed: int) -> list[Finding]:
    """Every method's findings on one cohort."""
    result = out_of_fold(world, people, seed)
    first = first_repeat(result)
    found = ours(result) + over_folds(first)
    if people.sets is None:  # pooling would compare people across sets, which is another measure
        found += pooled(first)
    return [*found, signed_ranks(out_of_fold(world, people, seed, n_splits=10, n_repeats=1))]


def first_repeat(result: OutOfFold) -> OutOfFold:
    predictions = {name: parts[:FOLDS] for name, parts in result.predictions.items()}
    return replace(result, folds=result.folds[:FOLDS], predictions=predictions)


def ours(result: OutOfFold) -> list[Finding]:
    gain = result.compare(BASELINE).iloc[0]
    found = [Finding(OURS, GAIN, gain["low"], gain["high"], gain["answer"] == BETTER)]
    for quantity, (_, low, high) in zip(OWN.values(), result.summary(["AUC"]).to_numpy(), strict=True):
        found.append(Finding(OURS, quantity, low, high))
    return found


def over_folds(result: OutOfFold) -> list[Finding]:
    """A t interval from the folds' values, with and without Nadeau and Bengio's allowance for shared training rows."""
    count = len(result.folds)
    values = {quantity: result.by_fold(name, "AUC") for name, quantity in OWN.items()}
    values[GAIN] = values[OWN[RIVAL]] - values[OWN[BASELINE]]
    found = []
    for method, factor in {CORRECTED: 1 / count + 1 / (count - 1), T_TEST: 1 / count}.items():
        for quantity, each in values.items():
            margin = stdtrit(count - 1, 1 - LEVEL / 2) * np.sqrt(factor * each.var(ddof=1))
            low = each.mean() - margin
            found.append(Finding(method, quantity, low, each.mean() + margin, quantity == GAIN and low > 0))
    return found


def pooled(result: OutOfFold) -> list[Finding]:
    """DeLong's method, as if the out-of-fold risks came from one model and from independent people."""
    risk = {name: column.to_numpy() for name, column in result.risks.items()}
    gain = auc(result.y, risk[RIVAL]) - auc(result.y, risk[BASELINE])
    z = compare_auc(result.y, risk[RIVAL], risk[BASELINE]).z
    margin = ndtri(1 - LEVEL / 2) * gain / z if z else np.nan  # a z of zero hides the standard error
    found = [Finding(DELONG, GAIN, gain - margin, gain + margin, gain > margin)]
    for name, quantity in OWN.items():
        interval = auc_interval(result.y, risk[name])
        found.append(Finding(DELONG, quantity, interval.low, interval.high))
    return found


def signed_ranks(result: OutOfFold) -> Finding:
    gains = result.by_fold(RIVAL, "AUC") - result.by_fold(BASELINE, "AUC")
    # "exact" reads the usual table. With ties, the default would run through every permutation.
    p_value = stats.wilcoxon(gains, alternative="greater", method="exact").pvalue
    return Finding(WILCOXON, GAIN, np.nan, np.nan, p_value < LEVEL / 2)
