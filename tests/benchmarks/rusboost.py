from harness import continuous, no_worse, race, timed
from imblearn.ensemble import RUSBoostClassifier as SammeRUSBoost
from sklearn.svm import LinearSVC

from fracturebook.metrics import auc
from fracturebook.models import RUSBoostClassifier


def compare(rows):
    X, y = continuous(rows + 20_000, 26, 0.025)
    peer = SammeRUSBoost(LinearSVC(dual=False), n_estimators=50, random_state=0)
    fitted, reached = timed(lambda: peer.fit(X[:rows], y[:rows])), len(peer.estimators_)
    for rounds in (50, reached):
        yield from race(
            f"RUSBoost, {rows:,} x 26, 2.5% events, {rounds} rounds",
            lambda rounds=rounds: RUSBoostClassifier(rounds).fit(X[:rows], y[:rows]),
            {f"imbalanced-learn, which stopped at {reached} of 50": (fitted, 2)},
            no_worse(lambda model: auc(y[rows:], model.decision_function(X[rows:]))),
        )


def lines():
    yield from compare(2000)
    yield from compare(50_000)
