import multiprocessing
from time import perf_counter

from fastrvm import RVC
from harness import Timed, continuous, race
from sklearn_rvm import EMRVC

from fracturebook.metrics import auc
from fracturebook.models import PCVMClassifier

PATIENCE = 300


def fit_and_score(peer, train, test):
    start = perf_counter()
    peer.fit(*train)
    return Timed(perf_counter() - start, auc(test[1], peer.predict_proba(test[0])[:, 1]))


def within_patience(*task):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        try:
            return pool.apply_async(fit_and_score, task).get(PATIENCE)
        except multiprocessing.TimeoutError:
            return Timed(PATIENCE, None)


def compare(rows, prevalence, with_slowest):
    X, y = continuous(rows + 5000, 37, prevalence)
    train, test = (X[:rows], y[:rows]), (X[rows:], y[rows:])

    def check(model, theirs):
        ours = auc(test[1], model.predict_proba(test[0])[:, 1])
        return (
            (True, f"AUC {ours:.3f}; peer stopped")
            if theirs is None
            else (ours >= theirs, f"AUC {ours:.3f} against {theirs:.3f}")
        )

    peers = {"fastrvm": RVC(fit_intercept=True)} | ({"sklearn-rvm": EMRVC(gamma="scale")} if with_slowest else {})
    timings = {name: (within_patience(peer, train, test), 20) for name, peer in peers.items()}
    return race(f"PCVM, {rows:,} x 37, {prevalence:.0%} events", lambda: PCVMClassifier().fit(*train), timings, check)


def lines():
    yield from compare(620, 0.05, True)
    yield from compare(620, 0.5, True)
    yield from compare(3000, 0.05, False)
