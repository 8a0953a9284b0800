"""The solutions to the chapter's exercises. A student can unfold their source."""

import numpy as np
import pandas as pd
from scipy.stats import wilcoxon
from sklearn.metrics import roc_auc_score

from fracturebook.data import Cohort
from fracturebook.evaluation import cross_validate
from fracturebook.models import ConditionalLogisticRegression
from fracturebook.report import Answer


def missing_as_a_number(gappy: Cohort, levels: pd.DataFrame) -> Answer:
    numbers = levels.astype(int)
    line = ConditionalLogisticRegression().fit(numbers, gappy.y, groups=gappy.sets)
    as_number = roc_auc_score(gappy.y, line.decision_function(numbers))

    steps = ConditionalLogisticRegression().fit(levels, gappy.y, groups=gappy.sets)
    as_category = roc_auc_score(gappy.y, steps.decision_function(levels))
    return Answer(
        as_number,
        f"AUROC is {as_number:.3f} as a number, and {as_category:.3f} as a category. A straight line must keep 0, 1 "
        "and 2 in order, so it cannot put “missing” between “normal” and “low”, where it belongs. A network can bend. "
        "Coding alone could hand an ANN a win. But the paper describes a “Missing” category, so its CLR may well have "
        "avoided this.",
    )


def chosen_on_noise(noise: Cohort, lucky: pd.DataFrame) -> Answer:
    regression = {"CLR": ConditionalLogisticRegression(alpha=1e-3)}
    result = cross_validate(regression, lucky, noise.y, sets=noise.sets)
    area = result.by_fold("CLR", "AUC").mean()
    return Answer(
        area,
        f"With {lucky.shape[1]} of the variables kept, the “test” AUC is {area:.3f}. The truth is 0.5. Each test fold "
        "helped to pick the variables that suit it, and no later cross-validation can undo that.",
    )


def a_tiny_lead(leads: np.ndarray) -> Answer:
    p_value = wilcoxon(leads, method="approx").pvalue
    return Answer(
        p_value,
        f"p = {p_value:.4f}. The test sees only signs and ranks, not whether a lead matters. Modelling sets share most "
        "of their people, so a lead in one tends to appear in all ten.",
        tolerance=0.0005,
    )
