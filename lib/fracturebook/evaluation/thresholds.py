"""What happens if everyone at or above a risk is flagged."""

import numpy as np
import pandas as pd
from statsmodels.stats.proportion import proportion_confint

from fracturebook.evaluation.out_of_fold import OVERLAP_OF_A_MODEL, OutOfFold

OF_THE_MODEL = ("Sensitivity", "Specificity")
OF_THE_POPULATION = ("Positive predictive value", "Negative predictive value", "Net benefit")
IN_A_THOUSAND = ("Flagged", "Cases flagged", "False alarms", "Cases missed", "Rightly cleared")


def at_threshold(result: OutOfFold, measures: tuple[str, ...]) -> pd.DataFrame:
    """As `summary`, over all folds together, as one fold may flag no one. Shares get Wilson's interval."""
    pooled = result.pooled()
    lines = {}
    for name in result.predictions:
        scored = pooled.scored_by(name)
        for measure in measures:
            found = scored.interval(name, measure)
            limits = found.low, found.high
            if measure != "Net benefit" and np.isfinite(found.ours):
                spread = found.ours * (1 - found.ours)
                people = spread / found.standard_error**2 if spread > 1e-12 else _people(scored, name, measure)
                limits = proportion_confint(found.ours * people, people, method="wilson")
            lines[name, measure] = [found.ours, *limits]
    table = pd.DataFrame.from_dict(lines, orient="index", columns=["ours", "low", "high"])
    return table.set_axis(pd.MultiIndex.from_tuples(table.index, names=["row", "measure"]))


def _people(result: OutOfFold, name: str, measure: str) -> float:
    """What a share of exactly 0 or 1 rests on. It has no spread from which to tell."""
    among = result.scorer(result.folds[0][1]).shares(result.predictions[name][0])[measure][1]
    return max(float(among.sum()), 1) / (OVERLAP_OF_A_MODEL if result.is_cross_validated else 1)
