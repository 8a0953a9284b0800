import numpy as np
from harness import continuous, peak_megabytes, timed
from sklearn.linear_model import LogisticRegression

from fracturebook import models

STEPWISE = models.StepwiseLogisticRegression()
# Each with its usual number of rows, and the growth that its method needs.
CASES = {
    "FuzzyTransformer": (lambda X, y: models.FuzzyTransformer().fit_transform(X > 0), 20_000, "linear"),
    "FuzzyRuleClassifier": (
        lambda X, y: models.FuzzyRuleClassifier().fit(X[:, :2]).predict(X[:, :2] > 0),
        20_000,
        "linear",
    ),
    "PCVMClassifier": (models.PCVMClassifier().fit, 1000, "quadratic, until candidates reach 1,000"),
    "PCVMClassifier, large": (models.PCVMClassifier().fit, 10_000, "linear"),
    "ConditionalLogisticRegression": (
        lambda X, y: models.ConditionalLogisticRegression().fit(X, y, np.arange(len(y)) // 4),
        20_000,
        "linear",
    ),
    "ANNEnsembleClassifier": (models.ANNEnsembleClassifier().fit, 400, "linear for each epoch"),
    "StepwiseLogisticRegression": (STEPWISE.fit, 20_000, "linear"),
    "SuperLearner": (models.SuperLearner([("a", STEPWISE), ("b", LogisticRegression())]).fit, 5000, "its candidates'"),
    "RUSBoostClassifier": (models.RUSBoostClassifier().fit, 5000, "linear"),
    "OneSidedUndersampler": (models.OneSidedUndersampler().fit, 5000, "quadratic in distinct rows"),
    "TSDPSOSVC": (models.TSDPSOSVC().fit, 1500, "the SVM's, about quadratic"),
}


def lines():
    for name, (fit, rows, needed) in CASES.items():
        seconds, megabytes = [], []
        for size in (rows, 10 * rows):
            data = continuous(size, 24, 0.2)
            seconds.append(timed(lambda fit=fit, data=data: fit(*data), budget=1).seconds)
            megabytes.append(peak_megabytes(lambda fit=fit, data=data: fit(*data)))
        yield {
            "Estimator, on 24 continuous columns": name,
            "Rows": f"{rows:,} to {10 * rows:,}",
            "Seconds": "{:.3g} to {:.3g}".format(*seconds),
            "Time grows": f"{seconds[1] / seconds[0]:.1f}",
            "Peak MB": "{:,.1f} to {:,.1f}".format(*megabytes),
            "The method needs": needed,
        }
