import pandas as pd
from harness import continuous, in_r, no_worse, race, timed
from sklearn.ensemble import RandomForestClassifier
from stepwise import claims_like

from fracturebook.metrics import auc
from fracturebook.models import RiskForest

SETUP = "library(ranger); train <- d[d$train == 1, -1]; test <- d[d$train == 0, -1]"
CALL = """predict(ranger(factor(y) ~ ., train, 200, probability = TRUE, min.bucket = 8, num.threads = 1,
    oob.error = FALSE), test, num.threads = 1)$predictions[, 2]"""


def compare(label, X, y, rows):
    def risks(model):
        return model.fit(X[:rows], y[:rows]).predict_proba(X[rows:])[:, 1]

    table = pd.DataFrame(X).add_prefix("x").assign(y=y)
    table.insert(0, "train", 1 * (table.index < rows))
    theirs = RandomForestClassifier(200, min_samples_leaf=5, random_state=0)
    return race(
        f"Random forest, {rows:,} x {X.shape[1]}, {label}",
        lambda: risks(RiskForest()),
        {"scikit-learn": (timed(lambda: risks(theirs)), 2), "R ranger": (in_r(table, SETUP, CALL, "fit"), 2)},
        no_worse(lambda risk: auc(y[rows:], risk), 0.003),
    )


def lines():
    yield from compare("continuous", *continuous(3000, 20, 0.3), 1000)
    yield from compare("continuous", *continuous(14_000, 20, 0.3), 10_000)
    yield from compare("claims-like", *claims_like(20_000), 16_000)
