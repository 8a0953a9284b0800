"""The paper's two models on real matched cohorts, pooled."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import ndtri
from sklearn.pipeline import Pipeline

from fracturebook.data import Cohort
from fracturebook.evaluation import OutOfFold, cross_validate, pool
from fracturebook.papers.matched_ann.cohorts import DATA_SETS, VETERANS
from fracturebook.papers.matched_ann.fair import main_contrast
from fracturebook.papers.matched_ann.gaps import HideGaps
from fracturebook.papers.matched_ann.protocol import reseeded, scores
from fracturebook.report import Exhibit, Picture, Source, Table, figures, point_values, scales

RIVALS = ("CLR", "ANN")
POOLED = "Pooled"
GAIN = "AUC difference"
NEARER = "ANN nearer 1 by"
SLOPE = "Calibration slope"
DISCRIMINATION = "Discrimination on real people"
CALIBRATION = "Calibration on real people"
LIMITS = ["ours", "low", "high"]

Pipelines = Mapping[str, Pipeline]
Scales = dict[str | tuple[str, str], scales.Scale]


@dataclass(frozen=True)
class Contest:
    """The cohorts and their cross-validations at one seed, each by its short name."""

    cohorts: Mapping[str, Cohort]
    results: Mapping[str, OutOfFold]
    seed: int

    @property
    def is_complete(self) -> bool:
        return len(self.cohorts) == len(DATA_SETS) and self.source.whole

    @property
    def source(self) -> Source:
        return Source("other-cohort", ", ".join(self.cohorts), all(each.whole for each in self.cohorts.values()))

    def gains(self) -> pd.DataFrame:
        """The ANN's AUC less CLR's, in each cohort and pooled."""
        return _with_pooled({name: main_contrast(result) for name, result in self.results.items()}, GAIN)

    def slope_gains(self) -> pd.DataFrame:
        """How much nearer 1 the ANN's calibration slope is, in each cohort and pooled."""
        lines = {name: nearer_one(result) for name, result in self.results.items()}
        return _with_pooled(lines, NEARER)[LIMITS]

    def of_each(self, measure: str, label: str) -> pd.DataFrame:
        """Both models' own values in each cohort."""
        lines = {}
        for name, result in self.results.items():
            summary = result.summary([measure])
            for model in RIVALS:
                lines[name, f"{model} {label}"] = summary.loc[model].iloc[0]
        return pd.DataFrame(lines).T.rename_axis(["row", "measure"])

    def hosmer_lemeshow(self) -> pd.DataFrame:
        """The paper's measure of calibration. It takes a whole round of folds, since one fold is too small for it."""
        lines = {
            name: {f"{model} HL": scores(result.y, result.risks[model].to_numpy(), self.seed)["HL"] for model in RIVALS}
            for name, result in self.results.items()
        }
        return pd.DataFrame(lines).T

    def better_fits(self) -> int:
        """The number of cohorts in which the ANN's HL is the lower."""
        statistics = self.hosmer_lemeshow()
        return int((statistics["ANN HL"] < statistics["CLR HL"]).sum())


def run(pipelines: Pipelines, cohorts: Mapping[str, Cohort], repeats: int, seed: int) -> Contest:
    """The paper's two models alone, with their random starts drawn from `seed` too."""
    rivals = {name: reseeded(pipelines[name], seed) for name in RIVALS}
    results = {name: cross_validate(rivals, cohort, n_repeats=repeats, seed=seed) for name, cohort in cohorts.items()}
    return Contest(cohorts, results, seed)


def with_gaps_hidden(contest: Contest, pipelines: Pipelines, repeats: int) -> Contest:
    """The same contest, but the veterans' models cannot see who had a gap."""
    if VETERANS not in contest.cohorts:
        return contest
    blind = {name: Pipeline([("hide", HideGaps()), *pipelines[name].steps]) for name in RIVALS}
    again = run(blind, {VETERANS: contest.cohorts[VETERANS]}, repeats, contest.seed)
    return replace(contest, results={**contest.results, **again.results})


def nearer_one(result: OutOfFold) -> pd.Series:
    """CLR's distance from a slope of 1 less the ANN's, with its interval."""
    slopes = result.summary([SLOPE]).droplevel("measure").loc[list(RIVALS)]
    misses = slopes["ours"] - 1
    gain = abs(misses["CLR"]) - abs(misses["ANN"])
    if misses.prod() > 0:  # on one side of 1, the gain is the slopes' own difference
        difference = main_contrast(result, SLOPE)
        margin = difference["high"] - difference["ours"]
    else:  # it is their sum, whose margin is at most the sum of theirs
        margin = (slopes["high"] - slopes["ours"]).sum(skipna=False)
    return pd.Series(
        {"ours": gain, "low": gain - margin, "high": gain + margin, "standard_error": margin / ndtri(0.975)}
    )


def _with_pooled(lines: Mapping[str, pd.Series], measure: str) -> pd.DataFrame:
    index = pd.MultiIndex.from_tuples([(POOLED, measure)], names=["row", "measure"])
    frames = {name: pd.DataFrame([line], index=index) for name, line in lines.items()}
    # A model that separates a cohort completely, or gives everyone one risk, has no slope.
    finite = {name: frame for name, frame in frames.items() if np.isfinite(lines[name]["standard_error"])}
    pooled = pool(finite) if finite else pd.DataFrame(np.nan, index, LIMITS)
    return pd.concat([*(frame.rename({POOLED: name}) for name, frame in frames.items()), pooled])


def _hidden_rows(estimates: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    return estimates.loc[names].rename(lambda name: f"{name}, gaps hidden", level="row")


def discrimination(contest: Contest, hidden: Contest) -> list[Exhibit]:
    """Each cohort's AUCs, and the pooled difference, with the veterans' gaps seen and hidden."""
    if not contest.cohorts:
        return ["This contest needs the real cohorts."]
    parts = [contest.of_each("AUC", "AUC"), contest.gains()]
    if VETERANS in contest.cohorts:
        parts.append(_hidden_rows(hidden.of_each("AUC", "AUC"), [VETERANS]))
        parts.append(_hidden_rows(hidden.gains(), [VETERANS, POOLED]))
    caption = "The ANN less CLR. Age and sex are matched, so alone they score one half."
    shares: Scales = dict.fromkeys(["CLR AUC", "ANN AUC"], scales.SHARE)
    return [Table(DISCRIMINATION, pd.concat(parts)[[*LIMITS, "answer"]], caption, contest.source, scales=shares)]


def calibration(contest: Contest, hidden: Contest) -> list[Exhibit]:
    """Each cohort's slopes and HL, and how much nearer 1 the ANN's slope is."""
    if not contest.cohorts:
        return []
    slopes = contest.of_each(SLOPE, "slope")
    parts = [slopes, contest.slope_gains(), point_values(contest.hosmer_lemeshow())]
    if VETERANS in contest.cohorts:
        parts.append(_hidden_rows(hidden.slope_gains(), [POOLED]))
    caption = (
        "HL is the paper's Hosmer-Lemeshow statistic: lower is better, and one confident mistake can inflate it. The "
        "slope is our measure: under 1 means overconfident risks. Early stopping and averaging temper the ANN's "
        "risks; as in the paper, CLR has no such help."
    )
    positive: Scales = dict.fromkeys(["CLR HL", "ANN HL"], scales.POSITIVE)
    return [Table(CALIBRATION, pd.concat(parts), caption, contest.source, scales=positive)]


def picture(contest: Contest, nested: OutOfFold, pairs: Cohort) -> Picture:
    """The ANN's lead in the real cohorts or, without them, in the lesson's own."""
    shown = contest if contest.cohorts else Contest({"This cohort": pairs}, {"This cohort": nested}, contest.seed)
    gains = shown.gains()[LIMITS] * 100
    if len(shown.cohorts) == 1:
        gains = gains.drop(POOLED, level="row")
    panel = figures.intervals(gains, "Network against regression", "Extra right picks in 100", guide=0)
    caption = "Right of the line, the network picks the patient more often. Bars show the uncertainty."
    return Picture("The finding", [panel], caption, contest.source if contest.cohorts else pairs)
