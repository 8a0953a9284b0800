"""Solutions to the chapter's exercises."""

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.metrics import f1_score, recall_score

from fracturebook.data import Cohort
from fracturebook.evaluation import cross_validate, prepared
from fracturebook.models import PCVMClassifier
from fracturebook.report import Answer


def lower_threshold(test: Cohort, risk: np.ndarray) -> Answer:
    f1 = f1_score(test.y, risk > 0.1, average="weighted")
    f1_before = f1_score(test.y, risk > 0.5, average="weighted")
    found = recall_score(test.y, risk > 0.1)
    found_before = recall_score(test.y, risk > 0.5)
    return Answer(
        f1,
        f"Weighted F1 is {f1:.3f} at 10%, and {f1_before:.3f} at 50%. The share of fractures found is {found:.0%} at "
        f"10%, and {found_before:.0%} at 50%. The fracture class has {test.y.mean():.0%} of the weight, so this "
        "score can fall while more fractures are found.",
    )


def among_the_frail(frail: Cohort, patients: Cohort, logistic: BaseEstimator, seed: int) -> Answer:
    model = {"LR": prepared(logistic)}
    among = cross_validate(model, frail, seed=seed).by_fold("LR", "AUC").mean()
    everyone = cross_validate(model, patients, seed=seed).by_fold("LR", "AUC").mean()
    return Answer(
        among,
        f"It is {among:.3f}, against {everyone:.3f} with the {len(patients.y) - len(frail.y)} others put back. In the "
        "paper's Table 2, patients with neither condition have much denser bones, so they are the easiest to tell "
        "from those with a fracture. An AUC depends on who is in the cohort, as well as on the model.",
    )


def vectors_kept(X_train: np.ndarray, train: Cohort) -> Answer:
    gentle = PCVMClassifier(sparsity=0.05).fit(X_train, train.y)
    firm = PCVMClassifier(sparsity=0.5).fit(X_train, train.y)
    return Answer(
        len(gentle.support_),
        f"It keeps {len(gentle.support_)} of {len(train.y)} patients, and {len(firm.support_)} with a sparsity of 0.5. "
        "A higher sparsity pushes weights harder toward zero. Fewer vectors are easier to inspect, but each then "
        "passes more of its own noise into the risks.",
        tolerance=0,
    )
