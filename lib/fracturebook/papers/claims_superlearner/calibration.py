"""The paper's Fig. 1, and its Hosmer-Lemeshow tests."""

import numpy as np
import pandas as pd
from scipy.stats import chi2

from fracturebook.data import Cohort
from fracturebook.metrics import hosmer_lemeshow
from fracturebook.papers.claims_superlearner.paper import FORWARD, SUPER_LEARNER
from fracturebook.report import Exhibit, Picture, Table, figures, scales, with_errors

GROUPS = 10
STATISTIC = "Hosmer-Lemeshow"
P_VALUE = "HL p"


def figure_1(validation: Cohort, risks: pd.DataFrame) -> Picture:
    panels = [figures.calibration(validation.y, risks[[name]], name, 20) for name in risks]
    caption = "The validation set in 20 groups. Points above the line are risks that were too low."
    return Picture("Fig. 1", panels, caption, validation)


def tests(validation: Cohort, risks: pd.DataFrame) -> Exhibit:
    """The test for the two models that the paper tested."""
    lines = {}
    for name in (FORWARD, SUPER_LEARNER):
        if risks[name].nunique() > GROUPS:
            statistic, df, _ = hosmer_lemeshow(validation.y, risks[name], GROUPS)
            deviation = np.sqrt(2 * df + 4 * max(statistic - df, 0))  # of a non-central chi-square
            lines[name] = {STATISTIC: (statistic, deviation)}
    if not lines:
        return "The risks take too few values to fill ten groups, so there is no Hosmer-Lemeshow test."
    statistics = with_errors(lines).clip(lower=0)
    # A high statistic is a low p-value, so the limits change places.
    swapped = {"low": "high", "high": "low", "run_low": "run_high", "run_high": "run_low"}
    p_values = statistics.apply(chi2.sf, args=(GROUPS - 2,)).rename(columns=swapped, index={STATISTIC: P_VALUE})
    caption = (
        "In ten groups, with the 8 degrees of freedom that the paper's p-value implies. A small p means poor "
        "calibration. The authors call their super learner's fit “only moderate”, perhaps partly because it did not "
        "estimate probabilities. Ours turns every candidate's score into a probability first, which may explain a "
        "difference."
    )
    return Table(
        "Hosmer-Lemeshow tests",
        pd.concat([statistics, p_values]),
        caption,
        validation,
        published_as="Text",
        scales={STATISTIC: scales.POSITIVE, P_VALUE: scales.P_VALUE},
    )
