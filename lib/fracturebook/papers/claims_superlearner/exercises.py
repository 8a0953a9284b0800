"""The exercises' solutions, written as a student would. Their source is shown on the page."""

import numpy as np
import pandas as pd
from scipy.stats import chi2
from sklearn.metrics import brier_score_loss, roc_auc_score

from fracturebook.data import Cohort
from fracturebook.metrics import hosmer_lemeshow, prior_correction
from fracturebook.models import StepwiseLogisticRegression
from fracturebook.report import Answer


def wrong_prevalence(raw_risk: np.ndarray, thinned: Cohort, train: Cohort, validation: Cohort) -> Answer:
    right = prior_correction(raw_risk, thinned.y.mean(), train.y.mean())
    wrong = prior_correction(raw_risk, thinned.y.mean(), train.y.mean() / 2)
    brier = brier_score_loss(validation.y, wrong)
    explanation = (
        f"The Brier score goes from {brier_score_loss(validation.y, right):.5f} to {brier:.5f}, and the average risk "
        f"from {right.mean():.1%} to {wrong.mean():.1%}. The AUC is {roc_auc_score(validation.y, right):.3f} before "
        f"and {roc_auc_score(validation.y, wrong):.3f} after: the correction keeps everyone's rank, and the AUC sees "
        f"only ranks. To judge the change, know that guessing the average risk scores {validation.y.var():.5f}."
    )
    return Answer(brier, explanation, tolerance=1e-5)


def more_people(broke: np.ndarray, too_high: np.ndarray) -> Answer:
    few = hosmer_lemeshow(broke, too_high)
    many = hosmer_lemeshow(np.tile(broke, 58), np.tile(too_high, 58))
    explanation = (
        f"The statistic grows 58-fold, from {few.statistic:.2f} to {many.statistic:.1f}, and p falls from "
        f"{few.p_value:.2f} to {many.p_value:.4f}. The risks are a tenth too high both times. The test gains power "
        "with numbers, so its p-value measures evidence, not harm."
    )
    return Answer(many.statistic, explanation, tolerance=0.05)


def noise_kept(X_thinned: pd.DataFrame, noise: pd.DataFrame, thinned: Cohort) -> Answer:
    model = StepwiseLogisticRegression("forward").fit(X_thinned.join(noise), thinned.y)
    kept = noise.columns.isin(model.terms_).sum()
    explanation = (
        f"It keeps {kept} here. AIC admits a term at about p < {chi2.sf(2, 1):.2f}, so on average it keeps one or two "
        "in ten, however large the cohort. The authors name no "
        "criterion, but themselves warn that forward selection exploits chance."
    )
    return Answer(int(kept), explanation)
