import numpy as np
from harness import no_worse, race, timed
from scipy.stats import loguniform
from sklearn.decomposition import PCA
from sklearn.experimental import enable_halving_search_cv  # noqa: F401
from sklearn.model_selection import GridSearchCV, HalvingRandomSearchCV
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from fracturebook.data import available, public
from fracturebook.evaluation import prepared
from fracturebook.metrics import auc
from fracturebook.models import TSDPSOSVC
from fracturebook.papers.infection_tsdpso import simulator

C, GAMMA = (0.01, 100), (1e-4, 1)


def compare(cohort, rows, with_grid=True, class_weight=None):
    order = np.random.default_rng(2027).permutation(len(cohort.y))
    train, test = order[:rows], order[rows:]
    X = prepared(PCA(22), StandardScaler()).fit(cohort.X.iloc[train]).transform(cohort.X)
    data, shared = (X[train], cohort.y[train]), {"scoring": "roc_auc", "cv": 5, "n_jobs": -1}
    svm = SVC(class_weight=class_weight)
    halving = HalvingRandomSearchCV(svm, {"C": loguniform(*C), "gamma": loguniform(*GAMMA)}, random_state=0, **shared)
    peers = {"halving search": (timed(lambda: halving.fit(*data)), 2)}
    if with_grid:
        grid = GridSearchCV(svm, {"C": np.geomspace(*C, 10), "gamma": np.geomspace(*GAMMA, 10)}, **shared)
        peers["10 x 10 grid"] = timed(lambda: grid.fit(*data)), 20
    return race(
        f"TSDPSO-SVM, {rows:,} x 22, {cohort.name.lower()}, {class_weight or 'unweighted'}",
        lambda: TSDPSOSVC(C, GAMMA, class_weight=class_weight).fit(*data),
        peers,
        no_worse(lambda model: auc(cohort.y[test], model.decision_function(X[test])), 0.003),
    )


def lines():
    yield from compare(simulator.simulate(2027, 2), 7618)
    if available("bacteremia"):
        for class_weight in (None, "balanced"):
            yield from compare(public.bacteremia(), 3000, class_weight=class_weight)
            yield from compare(public.bacteremia(), 7618, with_grid=False, class_weight=class_weight)
