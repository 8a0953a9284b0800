from functools import partial

import numpy as np
from harness import no_worse, race, timed
from scipy.stats import loguniform
from sklearn.experimental import enable_halving_search_cv  # noqa: F401
from sklearn.model_selection import GridSearchCV, HalvingRandomSearchCV
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from fracturebook.data import available, nhanes, public
from fracturebook.evaluation import prepared
from fracturebook.metrics import auc
from fracturebook.models import TSDPSOSVC
from fracturebook.papers.infection_tsdpso import simulator
from fracturebook.papers.infection_tsdpso.estimators import Components

C, GAMMA = (0.01, 100), (1e-4, 1)
SEARCH = {"scoring": "roc_auc", "cv": 3, "n_jobs": -1}


def drawn(cohort, rows, seed):
    """(X, y) to train on, and (X, y) of everyone else."""
    order = np.random.default_rng(seed).permutation(len(cohort.y))
    train, test = order[:rows], order[rows:]
    X = prepared(Components(22), StandardScaler()).fit(cohort.X.iloc[train]).transform(cohort.X)
    return (X[train], cohort.y[train]), (X[test], cohort.y[test])


def swarm(class_weight, seed):
    return TSDPSOSVC(C, GAMMA, class_weight=class_weight, random_state=seed)


def halving(class_weight, seed, first_rows, **search):
    space = {"C": loguniform(*C), "gamma": loguniform(*GAMMA)}
    svm = SVC(class_weight=class_weight)
    return HalvingRandomSearchCV(svm, space, min_resources=first_rows, random_state=seed, **SEARCH | search)


def grid(class_weight, seed):
    space = {"C": np.geomspace(*C, 10), "gamma": np.geomspace(*GAMMA, 10)}
    return GridSearchCV(SVC(class_weight=class_weight, random_state=seed), space, **SEARCH)


def compare(cohort, rows, draws, class_weight, first_rows="smallest", with_grid=False):
    """Total time and mean held-out AUC over the draws."""
    splits = {seed: drawn(cohort, rows, seed) for seed in range(2027, 2027 + draws)}

    def fitted(search):
        return [search(class_weight, seed).fit(*train) for seed, (train, _) in splits.items()]

    def mean_auc(models):
        tests = [test for _, test in splits.values()]
        return np.mean([auc(y, model.decision_function(X)) for model, (X, y) in zip(models, tests, strict=True)])

    peers = {
        name: (timed(partial(fitted, partial(halving, first_rows=first_rows, cv=folds))), 2)
        for name, folds in [("halving search", 3), ("halving search, its default five folds", 5)]
    }
    if with_grid:
        peers["10 x 10 grid"] = timed(lambda: fitted(grid)), 20
    return race(
        f"TSDPSO-SVM, {draws} x {rows:,} rows, {cohort.name}, {class_weight or 'unweighted'}",
        lambda: fitted(swarm),
        peers,
        no_worse(mean_auc, 0.003),
    )


def rare_outcomes():
    """The halving search skips its first rounds here: its usual 20 rows may hold no case, and then it fails."""
    for class_weight in ("balanced", None):
        if available("bacteremia"):
            yield from compare(public.bacteremia(), 3000, 4, class_weight, first_rows=60)
        if available("nhanes"):
            yield from compare(nhanes.hip_fractures(), 3000, 4, class_weight, first_rows=180)


def lines():
    yield from compare(simulator.simulate(2027, 2), 7618, 1, None, with_grid=True)
    yield from rare_outcomes()
