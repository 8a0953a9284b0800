"""Whether clinical factors add to bone density, among people in NHANES who had a scan."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline

from fracturebook.data import Cohort, nhanes
from fracturebook.evaluation import OutOfFold, cross_validate, prepared
from fracturebook.papers.matched_ann.screen import CutAndScreen
from fracturebook.report import Exhibit, Table, scales

DENSITY = "Femoral neck BMD"
CONTROLS = 10
CUT = "Cut, as in the paper"
UNCUT = "Uncut, as in a clinic"
ALONE = "Density alone"
COMBINED = "With clinical factors"
GAIN = "Gain"
TABLE = "What clinical factors add"


@dataclass(frozen=True)
class Scanned:
    """One draw of controls, and the four regressions on it."""

    cohort: Cohort
    result: OutOfFold

    def estimates(self) -> pd.DataFrame:
        """For each coding, the AUC of density alone and with the factors, and the gain."""
        areas = self.result.summary(["AUC"]).droplevel("measure")
        lines = {}
        for coding in (CUT, UNCUT):
            alone, combined = (f"{model}: {coding}" for model in (ALONE, COMBINED))
            lines[coding, ALONE] = areas.loc[alone]
            lines[coding, COMBINED] = areas.loc[combined]
            lines[coding, GAIN] = self.result.compare(alone, rivals=[combined]).iloc[0]
        index = pd.MultiIndex.from_tuples(list(lines), names=["row", "measure"])
        return pd.DataFrame(list(lines.values()), index=index)


def matched(everyone: Cohort, controls: int, seed: int) -> Cohort:
    """Each scanned case with up to `controls` of the same age and sex, none of whom serves twice."""
    people = everyone.X.assign(case=everyone.y).dropna(subset=DENSITY).sample(frac=1, random_state=seed)
    strata = people.groupby(["Age", "Male"])
    cases = strata["case"].transform("sum")
    turn = people.groupby(["Age", "Male", "case"]).cumcount()
    people = people.assign(set=turn % cases.clip(lower=1))[turn < controls * cases]  # dealt like cards
    people = people[people.groupby(["Age", "Male", "set"])["case"].transform("nunique") == 2]
    sets = people.groupby(["Age", "Male", "set"]).ngroup().to_numpy()
    X = people.drop(columns=["Age", "Male", "set", "case"]).reset_index(drop=True)
    return Cohort("NHANES, with a scan", X, np.asarray(people["case"]), sets=sets, sampled_on_outcome=True)


def one_draw(regression: BaseEstimator, cohort: Cohort, repeats: int, seed: int) -> Scanned:
    models = {
        f"{ALONE}: {CUT}": make_pipeline(CutAndScreen(keep=[DENSITY]), regression),
        f"{COMBINED}: {CUT}": make_pipeline(CutAndScreen(), regression),
        f"{ALONE}: {UNCUT}": make_pipeline(make_column_transformer(("passthrough", [DENSITY])), regression),
        f"{COMBINED}: {UNCUT}": prepared(regression),
    }
    return Scanned(cohort, cross_validate(models, cohort, n_repeats=repeats, seed=seed))


def run(regression: BaseEstimator, downloaded: bool, rows: int, repeats: int, seeds: Sequence[int]) -> list[Scanned]:
    """A fresh draw of controls and folds at each seed. Nothing, if NHANES has not been `downloaded`."""
    if not downloaded:
        return []
    everyone = nhanes.hip_fractures(DENSITY)
    return [one_draw(regression, matched(everyone, CONTROLS, seed).sample(rows, seed), repeats, seed) for seed in seeds]


def exhibits(draws: Sequence[Scanned]) -> list[Exhibit]:
    """The first draw's AUCs."""
    if not draws:
        return ["This test needs NHANES."]
    cohort = draws[0].cohort
    caption = (
        f"CLR's AUC, for {cohort.y.sum()} cases and {(cohort.y == 0).sum():,} controls of the same age and sex. "
        "The uncut setting is ours, and has no screen. A cut can weaken density, leaving the factors more to add."
    )
    estimates = draws[0].estimates()[["ours", "low", "high", "answer"]]
    return [Table(TABLE, estimates, caption, cohort, scales={ALONE: scales.SHARE, COMBINED: scales.SHARE})]
