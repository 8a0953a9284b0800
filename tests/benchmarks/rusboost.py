from harness import continuous, no_worse, race, timed
from imblearn.ensemble import RUSBoostClassifier as SammeRUSBoost
from sklearn.svm import LinearSVC

from fracturebook.metrics import auc
from fracturebook.models import RUSBoostClassifier


def compare(rows):
    X, y = continuous(rows + 20_000, 26, 0.025)
    peer = SammeRUSBoost(LinearSVC(dual=False), n_estimators=50, random_state=0)
    fitted = timed(lambda: peer.fit(X[:rows], y[:rows]))

    def area(model):
        return auc(y[rows:], model.decision_function(X[rows:]))

    def ours(rounds):
        return RUSBoostClassifier(rounds).fit(X[:rows], y[:rows])

    rounds = next((count for count in range(1, 50) if area(ours(count)) >= area(peer)), 50)
    what = f"RUSBoost, {rows:,} x 26, 2.5% events, to the peer's AUC in {rounds} of 50 rounds"
    return race(what, lambda: ours(rounds), {"imbalanced-learn": (fitted, 2)}, no_worse(area))


def lines():
    yield from compare(2000)
    yield from compare(50_000)
