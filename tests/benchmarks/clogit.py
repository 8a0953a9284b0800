import numpy as np
import pandas as pd
from harness import in_r, race, same, timed
from statsmodels.discrete.conditional_models import ConditionalLogit

from fracturebook.models import ConditionalLogisticRegression


def compare(label, n_sets, size, cases, columns, target, binary=False):
    generator = np.random.default_rng(2027)
    X = generator.normal(size=(n_sets * size, columns))
    X = (X > 0.5).astype(float) if binary else X
    liability = (X @ generator.normal(0, 0.3, columns) + generator.logistic(size=len(X))).reshape(n_sets, size)
    y, sets = (liability.argsort().argsort() >= size - cases).ravel().astype(int), np.arange(len(X)) // size
    table = pd.DataFrame(X).add_prefix("x")
    # With one case a set, Breslow's method is exact, and is R's fastest.
    method = "breslow" if cases == 1 else "exact"
    call = f"clogit(y ~ {' + '.join(table)} + strata(s), d, method = '{method}')"
    peers = {"R clogit": (in_r(table.assign(y=y, s=sets), "library(survival)", call, "coef(fit)"), target)}
    if n_sets <= 1000:
        fit = timed(lambda: ConditionalLogit(y, X, groups=sets).fit(method="newton", disp=False).params)
        peers["statsmodels"] = fit, 2
    yield from race(
        f"Conditional logistic, {label} x {columns}",
        lambda: ConditionalLogisticRegression().fit(table, y, groups=sets).coef_,
        peers,
        same(),
    )


def lines():
    yield from compare("217 pairs, binary", 217, 2, 1, 16, 4, binary=True)
    yield from compare("10,000 sets of 1:4", 10_000, 5, 1, 10, 10)
    yield from compare("100,000 pairs", 100_000, 2, 1, 20, 10)
    yield from compare("200 sets of 10 in 50", 200, 50, 10, 5, 2)
