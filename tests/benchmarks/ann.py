import numpy as np
from harness import binary, continuous, no_worse, race, timed
from sklearn.neural_network import MLPClassifier

from fracturebook.metrics import auc
from fracturebook.models import ANNEnsembleClassifier


def scikit_learn(X, y, X_test):
    def best_of_15(member):
        starts = [MLPClassifier((8,), "tanh", early_stopping=True, random_state=15 * member + n) for n in range(15)]
        return max((start.fit(X, y) for start in starts), key=lambda network: network.best_validation_score_)

    return np.mean([best_of_15(member).predict_proba(X_test)[:, 1] for member in range(20)], axis=0)


def compare(label, X, y, rows):
    return race(
        f"ANN ensemble, {rows:,} x {X.shape[1]}, {label}",
        lambda: ANNEnsembleClassifier().fit(X[:rows], y[:rows]).predict_proba(X[rows:])[:, 1],
        {"300 MLPClassifiers": (timed(lambda: scikit_learn(X[:rows], y[:rows], X[rows:])), 10)},
        no_worse(lambda risk: auc(y[rows:], risk)),
    )


def lines():
    yield from compare("binary", *binary(2390, 16), 390)
    yield from compare("continuous", *continuous(5000, 16, 0.2), 3000)
