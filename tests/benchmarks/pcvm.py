from fastrvm import RVC
from harness import continuous, no_worse, race, timed
from sklearn_rvm import EMRVC

from fracturebook.metrics import auc
from fracturebook.models import PCVMClassifier


def compare(rows, prevalence, with_slowest):
    X, y = continuous(rows + 5000, 37, prevalence)
    train = X[:rows], y[:rows]
    peers = {"fastrvm": RVC(fit_intercept=True)} | ({"sklearn-rvm": EMRVC(gamma="scale")} if with_slowest else {})
    return race(
        f"PCVM, {rows:,} x 37, {prevalence:.0%} events",
        lambda: PCVMClassifier().fit(*train),
        {name: (timed(lambda peer=peer: peer.fit(*train)), 20) for name, peer in peers.items()},
        no_worse(lambda model: auc(y[rows:], model.predict_proba(X[rows:])[:, 1])),
    )


def lines():
    yield from compare(620, 0.05, True)
    yield from compare(620, 0.5, False)
    yield from compare(3000, 0.05, False)
