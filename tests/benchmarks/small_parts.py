from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from harness import continuous, in_r, no_worse, race, same, timed
from imblearn.ensemble import RUSBoostClassifier as SammeRUSBoost
from sklearn.metrics import brier_score_loss, roc_auc_score
from sklearn.svm import LinearSVC
from statsmodels.api import GLM, add_constant, families

from fracturebook import metrics
from fracturebook.data import claims, read_table
from fracturebook.models import RUSBoostClassifier


def delong(rows):
    X, y = continuous(rows, 3, 0.026)
    a, b = X[:, 0], X[:, 0] + X[:, 1]
    call = """a <- roc(d$y, d$a, levels = 0:1, direction = "<"); b <- roc(d$y, d$b, levels = 0:1, direction = "<")
        c(ci.auc(a)[c(2, 1, 3)], roc.test(a, b)$statistic)"""
    peer = in_r(pd.DataFrame({"y": y, "a": a, "b": b}), "library(pROC)", call, "fit")
    what = f"DeLong interval and paired test, {rows:,} rows"
    return race(
        what, lambda: [*metrics.auc_interval(y, a), metrics.compare_auc(y, a, b).z], {"R pROC": (peer, 3)}, same()
    )


def other_metrics(rows):
    X, y = continuous(rows, 3, 0.3)
    risk, table = 1 / (1 + np.exp(-X[:, 0])), pd.DataFrame({"y": y, "a": X[:, 0]})
    curve = 'roc(d$y, d$a, levels = 0:1, direction = "<")'
    best = f'unlist(coords({curve}, "best", ret = c("sensitivity", "specificity"))[1, ])'
    for what, ours, name, peer in [
        ("AUC", lambda: metrics.auc(y, risk), "scikit-learn", timed(lambda: roc_auc_score(y, risk))),
        ("Brier score", lambda: metrics.brier_score(y, risk), "scikit-learn", timed(lambda: brier_score_loss(y, risk))),
        ("Youden cut-off", lambda: metrics.youden(y, risk)[1:], "R pROC", in_r(table, "library(pROC)", best, "fit")),
        (
            "Calibration slope",
            lambda: metrics.calibration_line(y, risk).slope,
            "statsmodels",
            timed(lambda: GLM(y, add_constant(X[:, 0]), families.Binomial()).fit().params[1]),
        ),
    ]:
        yield from race(f"{what}, {rows:,} rows", ours, {name: (peer, 2)}, same())


def rusboost(rows):
    X, y = continuous(rows + 20_000, 26, 0.025)
    peer = SammeRUSBoost(LinearSVC(dual=False), n_estimators=50, random_state=0)
    fitted = timed(lambda: peer.fit(X[:rows], y[:rows]))
    return race(
        f"RUSBoost, {rows:,} x 26, 2.5% events",
        lambda: RUSBoostClassifier().fit(X[:rows], y[:rows]),
        {f"imbalanced-learn, which stopped at {len(peer.estimators_)} of 50 rounds": (fitted, 2)},
        no_worse(lambda model: metrics.auc(y[rows:], model.decision_function(X[rows:]))),
    )


def reader(label, table):
    with TemporaryDirectory() as folder:
        table.to_csv(path := Path(folder, "cohort.csv"), index=False)
        peers = {"pandas.read_csv": (timed(lambda: pd.read_csv(path)), 2)}
        yield from race(
            f"read_table, {len(table):,} x {table.shape[1]}, {label}", lambda: read_table(path), peers, same()
        )


def lines():
    for rows in (57_618, 1_000_000):
        yield from delong(rows)
    for rows in (1000, 1_000_000):
        yield from other_metrics(rows)
    for rows in (2000, 50_000):
        yield from rusboost(rows)
    yield from reader("continuous", pd.DataFrame(continuous(1000, 30, 0.3)[0]).add_prefix("x").round(3))
    yield from reader("claims-like", claims.simulate(2027).X.astype(int))
