"""Tests of whether TSDPSO-SVM is right more often than each other model."""

import numpy as np
import pandas as pd
from scipy.stats import chi2_contingency
from sklearn.metrics import confusion_matrix
from statsmodels.stats.contingency_tables import mcnemar

from fracturebook.data import Cohort
from fracturebook.papers.infection_tsdpso.protocol import TSDPSO_SVM, Run
from fracturebook.papers.infection_tsdpso.scores import Scales
from fracturebook.report import Table, point_values, scales

P_VALUES: Scales = dict.fromkeys(["Accuracy p", "Recall p", "Specificity p", "Precision p"], scales.P_VALUE)


def chi_square(first: pd.Series, second: pd.Series) -> tuple[float, float]:
    """The statistic and p-value for two lists of right and wrong answers, as if from different people."""
    table = np.array([[right.sum(), len(right) - right.sum()] for right in (first, second)])
    if not (table.sum(axis=0).all() and table.sum(axis=1).all()):
        return 0, 1
    test = chi2_contingency(table, correction=False)
    return test.statistic, test.pvalue


def paired_p(first: pd.Series, second: pd.Series) -> float:
    """McNemar's exact p-value for two lists of right and wrong answers about the same people."""
    return float(mcnemar(confusion_matrix(first, second, labels=[False, True]), exact=True).pvalue)


def tables(run: Run, cohort: Cohort) -> list[Table]:
    """The ordinary χ² tests beside the paper's, and McNemar's."""
    flagged = run.test_risks > 0.5
    right = flagged.eq(run.y_test, axis=0)
    subsets = {"Accuracy": right, "Recall": right[run.y_test == 1], "Specificity": right[run.y_test == 0]}
    unpaired: dict[str, dict[str, float]] = {}
    paired: dict[str, dict[str, float]] = {}
    for name in right.columns.drop(TSDPSO_SVM):
        unpaired[name] = {}
        paired[name] = {}
        for measure, subset in subsets.items():
            statistic, p_value = chi_square(subset[TSDPSO_SVM], subset[name])
            unpaired[name] |= {f"{measure} χ²": statistic, f"{measure} p": p_value}
            paired[name][f"{measure} p"] = paired_p(subset[TSDPSO_SVM], subset[name])
        _, p_value = chi_square(right.loc[flagged[TSDPSO_SVM], TSDPSO_SVM], right.loc[flagged[name], name])
        unpaired[name]["Precision p"] = p_value
    assigned = (
        f"{TSDPSO_SVM} against each model. The paper names three models for its four statistics; we assign them to RF, "
        "BP, SVM and XGBoost in that order."
    )
    same_people = "The same comparisons, paired. No such test exists for precision."
    return [
        Table("Chi-square tests", point_values(unpaired), assigned, cohort, published_as="Text", scales=P_VALUES),
        Table("McNemar's tests", point_values(paired), same_people, cohort, scales=P_VALUES),
    ]
