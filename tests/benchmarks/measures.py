import numpy as np
import pandas as pd
from harness import continuous, in_r, race, same, timed
from sklearn.metrics import brier_score_loss, confusion_matrix_at_thresholds, roc_auc_score
from statsmodels.api import GLM, add_constant, families

from fracturebook import metrics

THRESHOLDS = np.arange(1, 61) / 100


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

    def decision_curve():
        _, false, _, true, cuts = confusion_matrix_at_thresholds(y, risk)
        above = np.searchsorted(-cuts, -THRESHOLDS, side="right") - 1
        return (true[above] - false[above] * THRESHOLDS / (1 - THRESHOLDS)) / rows

    for what, ours, name, peer in [
        ("AUC", lambda: metrics.auc(y, risk), "scikit-learn", timed(lambda: roc_auc_score(y, risk))),
        ("Brier score", lambda: metrics.brier_score(y, risk), "scikit-learn", timed(lambda: brier_score_loss(y, risk))),
        ("Youden cut-off", lambda: metrics.youden(y, risk)[1:], "R pROC", in_r(table, "library(pROC)", best, "fit")),
        ("Net benefit", lambda: metrics.net_benefit(y, risk, THRESHOLDS).model, "scikit-learn", timed(decision_curve)),
        (
            "Calibration slope",
            lambda: metrics.calibration_line(y, risk).slope,
            "statsmodels",
            timed(lambda: GLM(y, add_constant(X[:, 0]), families.Binomial()).fit().params[1]),
        ),
    ]:
        yield from race(f"{what}, {rows:,} rows", ours, {name: (peer, 2)}, same())


def beside_r(rows):
    X, y = continuous(rows, 3, 0.3)
    risk, sets = 1 / (1 + np.exp(-X[:, 0])), np.arange(rows) // 4
    table = pd.DataFrame({"y": y, "risk": risk, "a": X[:, 0], "b": X[:, 1], "set": sets})
    for what, ours, package, call in [
        (
            "Hosmer-Lemeshow",
            lambda: metrics.hosmer_lemeshow(y, risk).statistic,
            "DescTools",
            "HosmerLemeshowTest(d$risk, d$y)$C$statistic",
        ),
        (
            "ICC",
            lambda: metrics.icc(X[:, :2]).absolute_agreement,
            "irr",
            'icc(d[c("a", "b")], "twoway", "agreement")$value',
        ),
        (
            "Concordance within sets",
            lambda: metrics.concordance(y, risk, sets),
            "survival",
            "concordance(y ~ risk + strata(set), d, keepstrata = 0)$concordance",
        ),
    ]:
        peer = in_r(table, f"library({package})", call, "fit")
        yield from race(f"{what}, {rows:,} rows", ours, {f"R {package}": (peer, 2)}, same())


def at_a_horizon(rows):
    generator = np.random.default_rng(2027)
    risk = generator.uniform(0.02, 0.6, rows)
    ends = generator.exponential([np.full(rows, 15), 6 / risk, np.full(rows, 30)])
    time, status = ends.min(axis=0), ends.argmin(axis=0)
    call = """Score(list(d$risk), Hist(time, status) ~ 1, d, times = 10, cause = 1, null.model = FALSE)"""
    table = pd.DataFrame({"time": time, "status": status, "risk": risk})
    answer = "c(fit$AUC$score$AUC, fit$Brier$score$Brier)"
    peer = in_r(table, "library(riskRegression); library(prodlim); library(survival)", call, answer)
    return race(
        f"AUC with its interval and Brier score at a horizon, {rows:,} rows",
        lambda: [metrics.auc_at(time, status, risk, 10).auc, metrics.brier_at(time, status, risk, 10)],
        {"R riskRegression": (peer, 5)},
        same(),
    )


def lines():
    for rows in (3000, 300_000):
        yield from at_a_horizon(rows)
    for rows in (57_618, 1_000_000):
        yield from delong(rows)
    for rows in (1000, 1_000_000):
        yield from other_metrics(rows)
    for rows in (1000, 100_000):
        yield from beside_r(rows)
