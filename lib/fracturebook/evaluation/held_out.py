"""The measures for one held-out set, where DeLong's intervals are valid."""

import numpy as np
import pandas as pd
from statsmodels.stats.multitest import multipletests

from fracturebook import metrics
from fracturebook.evaluation.out_of_fold import BASE_RATE, estimates_table


def held_out_summary(
    y: np.ndarray, risks: pd.DataFrame, reference: str, threshold: float | None = None
) -> pd.DataFrame:
    """Each column's measures, and its AUC less that of `reference` with a Holm-adjusted p-value.

    Net benefit is given if there is a `threshold`.
    """
    lines: dict[tuple[str, str], tuple[float, ...]] = {}
    unknown = np.nan, np.nan, np.nan
    for name, risk in risks.items():
        area, squares = metrics.auc_interval(y, risk), (np.asarray(risk) - y) ** 2
        margin, line = 1.96 * squares.std(ddof=1) / np.sqrt(len(y)), metrics.calibration_line(y, risk)
        lines[name, "AUC"] = *area, np.nan
        lines[name, "Brier score"] = squares.mean(), squares.mean() - margin, squares.mean() + margin, np.nan
        lines[name, "Calibration slope"] = line.slope, *unknown
        lines[name, "Calibration intercept"] = line.intercept, *unknown
        if threshold is not None:
            lines[name, "Net benefit"] = metrics.net_benefit(y, risk, threshold).model[0], *unknown
        if name not in (reference, BASE_RATE):
            gap, test = area.auc - metrics.auc(y, risks[reference]), metrics.compare_auc(y, risk, risks[reference])
            margin = 1.96 * gap / test.z if test.z else 0
            lines[name, "AUC difference"] = gap, gap - margin, gap + margin, test.p_value
    table = estimates_table(lines, ["ours", "low", "high", "p_value"])
    if (tested := table["p_value"].notna()).any():
        table.loc[tested, "p_value"] = multipletests(table.loc[tested, "p_value"], method="holm")[1]
    return table
