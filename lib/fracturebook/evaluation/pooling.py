"""One gain from several cohorts, by random-effects meta-analysis."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri
from statsmodels.stats.meta_analysis import combine_effects

from fracturebook.evaluation.answers import answer, detectable_gain
from fracturebook.metrics.multiplicity import holm

SMALLEST_ERROR = 1e-4  # two models that agree exactly in one cohort must not get all the weight


def pool(gains: Mapping[str, pd.DataFrame], studies: Mapping[str, str] | None = None) -> pd.DataFrame:
    """Each rival's gain in AUC, averaged over cohorts that may truly differ.

    Parameters
    ----------
    gains : dict of cohort name to the result of `OutOfFold.compare`
        A rival need not be in all of them.
    studies : dict of cohort name to study name, optional
        Cohorts of one study share people, so together they count once. By default each is its own study.

    Returns
    -------
    DataFrame
        As from `OutOfFold.compare`, with the number of `studies` too.
    """
    studies = studies or {}
    lines = pd.concat(gains, names=["cohort"]).reset_index()
    lines["study"] = [studies.get(name, name) for name in lines["cohort"]]
    lines["standard_error"] = lines["standard_error"].clip(lower=SMALLEST_ERROR)
    pooled = {key: _across_studies(part) for key, part in lines.groupby(["row", "measure"], sort=False)}
    table = pd.DataFrame(pooled, index=["ours", "standard_error", "studies"]).T.rename_axis(["row", "measure"])
    margin = ndtri(0.975) * table["standard_error"]
    table["low"] = table["ours"] - margin
    table["high"] = table["ours"] + margin
    table["p_value"] = holm(2 * ndtr(-abs(table["ours"] / table["standard_error"])))
    table["answer"] = [answer(line.ours, line.high, line.p_value) for line in table.itertuples()]
    table["detectable"] = [detectable_gain(error, len(table)) for error in table["standard_error"]]
    return table[["ours", "low", "high", "p_value", "answer", "standard_error", "detectable", "studies"]]


def _across_studies(lines: pd.DataFrame) -> tuple[float, float, int]:
    # Averaging the errors, not shrinking them, treats the cohorts of one study as perfectly correlated.
    effects, errors = np.transpose(
        [
            np.average(part[["ours", "standard_error"]], axis=0, weights=part["standard_error"] ** -2)
            for _, part in lines.groupby("study")
        ]
    )
    if len(effects) == 1:
        return effects[0], errors[0], 1
    with np.errstate(divide="ignore", invalid="ignore"):  # equal effects leave its I-squared undefined
        combined = combine_effects(effects, errors**2, method_re="iterated")  # Paule and Mandel's
    return combined.mean_effect_re, combined.sd_eff_w_re, len(effects)
