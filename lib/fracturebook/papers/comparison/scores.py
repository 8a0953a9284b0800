"""A score that clinics already use, as a rival to the models."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline

from fracturebook.cohort.loading import UserCohort, counted
from fracturebook.data.cohort import escape_markdown
from fracturebook.evaluation import OutOfFold
from fracturebook.evaluation.answers import BETTER, CANNOT_TELL, NO_USEFUL_GAIN, WORSE
from fracturebook.report import Exhibit, Table

BEATS = {
    BETTER: "beats",
    WORSE: "does worse than",
    NO_USEFUL_GAIN: "has no useful gain over",
    CANNOT_TELL: "may or may not beat",
}
ADDS = {BETTER: "add", WORSE: "add nothing", NO_USEFUL_GAIN: "add nothing useful", CANNOT_TELL: "may or may not add"}


def with_scores(cohort: UserCohort) -> UserCohort:
    """The cohort with its scores beside its predictors, for `score_models` alone."""
    return replace(cohort, X=pd.concat([cohort.X, cohort.scores], axis=1))


def score_models(cohort: UserCohort, regression: BaseEstimator) -> dict[str, BaseEstimator]:
    """The regression on each score alone, which learns its direction and its scale, and on it with the predictors."""

    def on(columns: list[str]) -> BaseEstimator:
        chosen = make_column_transformer(("passthrough", columns), verbose_feature_names_out=False)
        return make_pipeline(chosen.set_output(transform="pandas"), clone(regression))

    models = {}
    for name in cohort.scores:
        models[name] = on([name])
        models[_combined(name)] = on([*cohort.X, name])
    return models


def joined(result: OutOfFold, scored: OutOfFold, cohort: UserCohort) -> OutOfFold:
    """`result` with each score as a rival. A score is judged only on the people who have it."""
    rivals = {}
    for name, values in cohort.scores.items():
        if name in scored.predictions:
            parts = zip(result.folds, scored.predictions[name], strict=True)
            rivals[name] = [np.where(values.iloc[test].notna(), risk, np.nan) for (_, test), risk in parts]
    return replace(result, predictions=result.predictions | rivals, failures=result.failures | scored.failures)


def against_scores(
    cohort: UserCohort, result: OutOfFold, scored: OutOfFold, reference: str, where: str = ""
) -> Iterator[Exhibit]:
    """Whether the regression beats each score, and whether its predictors add to it. `result` is from `joined`."""
    everyone = replace(result, predictions=scored.predictions | result.predictions)
    lines = {}
    for name, values in cohort.scores.items():
        if not {name, _combined(name), reference} <= set(everyone.predictions):
            continue
        beats = everyone.compare(name, rivals=[reference]).iloc[0]
        adds = everyone.compare(name, rivals=[_combined(name)]).iloc[0]
        lines[f"{reference}, less {name}", "AUC difference"] = beats
        lines[f"{_combined(name)}, less {name}", "AUC difference"] = adds
        gaps = f" People without it, left out of these: {counted(int(values.isna().sum()))}." if values.hasnans else ""
        yield (
            f"**The regression {BEATS[beats['answer']]} {escape_markdown(name)}**: {_gain(beats)} in AUC, from the "
            f"score's {everyone.interval(name, 'AUC').ours:.3f}. **The predictors {ADDS[adds['answer']]} to it**: "
            f"{_gain(adds)}.{gaps}"
        )
    if lines:
        table = pd.DataFrame(lines.values(), pd.MultiIndex.from_tuples(lines, names=["row", "measure"])).drop(
            columns="p_value"
        )
        caption = (
            "Each score is turned into a risk by a regression on it alone, fitted like the other models. So this "
            "judges "
            "how it ranks people, not its own calibration. Each contrast was named in advance, and is not corrected."
        )
        yield Table(f"Against the existing score{where}", table, caption, cohort)


def _combined(name: str) -> str:
    return f"{name} with the predictors"


def _gain(line: Mapping[str, float]) -> str:
    return f"{line['ours']:+z.3f} (95% interval {line['low']:+z.3f} to {line['high']:+z.3f})"
