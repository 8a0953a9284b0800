import numpy as np
import pandas as pd
from harness import continuous, in_r, no_worse, race
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import PredefinedSplit
from stepwise import claims_like

from fracturebook.metrics import auc
from fracturebook.models import RiskForest, StepwiseLogisticRegression, SuperLearner

SETUP = """
    library(SuperLearner)
    train <- d[d$fold >= 0, ]; test <- d[d$fold < 0, ]; x <- grep("^x", names(d))
    forward <- function(Y, X, newX, family, ...) {
        fit <- step(glm(Y ~ 1, family, X), reformulate(names(X)), direction = "forward", trace = 0)
        list(pred = predict(fit, newX, type = "response"), fit = NULL)
    }
    forest <- function(...) SL.ranger(..., num.trees = 200, num.threads = 1)
    options(mc.cores = 2)
"""
CALL = """mcSuperLearner(train$y, train[x], test[x], binomial(), c("SL.mean", "SL.glm", "forward", "forest"),
    cvControl = list(V = 10, validRows = split(seq_len(nrow(train)), train$fold)))"""


def compare(label, X, y, rows):
    fold = np.where(np.arange(len(y)) < rows, np.arange(len(y)) % 10, -1)
    candidates = [
        ("mean", DummyClassifier()),
        ("logistic", StepwiseLogisticRegression("none")),
        ("forward", StepwiseLogisticRegression()),
        ("forest", RiskForest(200)),
    ]
    ours = SuperLearner(candidates, PredefinedSplit(fold[:rows]), n_jobs=2)
    table = pd.DataFrame(X).add_prefix("x").assign(y=y, fold=fold)
    return race(
        f"Super learner, {rows:,} x {X.shape[1]}, {label}",
        lambda: ours.fit(X[:rows], y[:rows]).predict_proba(X[rows:])[:, 1],
        {"R SuperLearner": (in_r(table, SETUP, CALL, "c(fit$SL.predict)"), 2)},
        no_worse(lambda risk: auc(y[rows:], risk), 0.003),
    )


def lines():
    yield from compare("continuous", *continuous(3000, 20, 0.3), 1000)
    yield from compare("claims-like", *claims_like(20_000), 16_000)
