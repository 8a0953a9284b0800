"""The fair test: every model is asked the same question, fracture or not, in many cohorts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import ttest_1samp
from sklearn.base import BaseEstimator
from sklearn.dummy import DummyClassifier
from sklearn.metrics import f1_score

from fracturebook.data import Cohort
from fracturebook.errors import InputError
from fracturebook.evaluation import BASE_RATE, cross_validate, fit_for_risk, prepared, repeat
from fracturebook.evaluation.answers import USEFUL_GAIN, answer
from fracturebook.metrics import auc
from fracturebook.metrics.multiplicity import holm
from fracturebook.models import OriginalPCVMClassifier
from fracturebook.papers.diabetes_pcvm.cohorts import NEEDS_SIMULATOR, Population
from fracturebook.papers.diabetes_pcvm.protocol import PCVM, RIVALS, Models
from fracturebook.papers.diabetes_pcvm.rules import USEFUL_LEAD
from fracturebook.report import Table, over_repeats, point_values, scales

FLAGGED = "Cases flagged"
FALSE_ALARMS = "False alarms"
F1 = "Weighted F1"
STARTS = (0.03, 0.05, 0.07, 0.1, 0.15)
USEFUL = {F1: USEFUL_LEAD, "AUC": USEFUL_GAIN}


@dataclass(frozen=True)
class Contest:
    """The result of the fair test at one seed.

    Attributes
    ----------
    scores : each model's counts, weighted F1 and AUC
    leads : for F1 and for AUC, PCVM's lead over each of the paper's six rivals, with p-values corrected for those six
    patients : one of the cohorts
    design : how the models were trained and tested, in words
    """

    scores: pd.DataFrame
    leads: dict[str, pd.DataFrame]
    patients: Cohort
    design: str

    def score(self, model: str, measure: str) -> pd.Series:
        return self.scores.xs(model, level="row").loc[measure]

    def table(self) -> Table:
        caption = (
            f"{self.design} A risk above 0.5 is a flag. Counts are among {len(self.patients.y):,} patients, "
            f"{self.patients.y.sum():,} of them cases."
        )
        counts = scales.Scale(0, len(self.patients.y))
        return Table(
            "The same question", self.scores, caption, self.patients, scales={FLAGGED: counts, FALSE_ALARMS: counts}
        )

    def lead_table(self, measure: str = F1) -> Table:
        caption = "PCVM's score less each rival's. The p-values are corrected for these six."
        name = f"PCVM's lead: {measure}"
        return Table(name, self.leads[measure], caption, self.patients, scales={"Lead": scales.Scale(-1, 1, 3)})


def at_seeds(
    models: Models, population: Population, test_share: float, repeats: int, cv_repeats: int, seeds: Sequence[int]
) -> list[Contest]:
    """The fair test at each seed. Only the first has any model but the paper's seven."""
    if missing := [name for name in (*RIVALS, PCVM) if name not in models]:
        raise InputError(f"The claims are about all seven of the paper's models. Put {', '.join(missing)} back.")
    seven = {name: models[name] for name in (*RIVALS, PCVM)}
    first = _run(models, population, test_share, repeats, cv_repeats, seeds[0])
    return [first, *(_run(seven, population, test_share, repeats, cv_repeats, seed) for seed in seeds[1:])]


def pcvm_alone(
    pcvm: BaseEstimator, population: Population, test_share: float, repeats: int, cv_repeats: int, seeds: Sequence[int]
) -> list[Contest]:
    """The fair test without the rivals, which take most of its time."""
    return [_run({PCVM: pcvm}, population, test_share, repeats, cv_repeats, seed) for seed in seeds]


def by_start(population: Population, test_share: float, repeats: int, seed: int) -> Table | str:
    """The same test of PCVM from other starting weights."""
    if population.own:
        return NEEDS_SIMULATOR
    models = {f"PCVM from {start}": prepared(OriginalPCVMClassifier(start_weight=start)) for start in STARTS}
    runs = repeat(_scores, repeats, seed, models=models, population=population, test_share=test_share)
    caption = "The fair test's own cohorts. Elsewhere they start at 0.1."
    return Table(
        "PCVM's starting weights",
        over_repeats(runs),
        caption,
        population.draw(seed),
        scales={FLAGGED: scales.POSITIVE, FALSE_ALARMS: scales.POSITIVE},
    )


def leads_over_cohorts(scores: pd.DataFrame) -> pd.DataFrame:
    """PCVM's mean lead over each rival, from a row for each cohort and a column for each model."""
    leads = scores[RIVALS].rsub(scores[PCVM], axis=0)
    table = over_repeats(leads.stack().to_frame("Lead"))[["ours", "low", "high"]]
    p_values = [ttest_1samp(lead, 0).pvalue if lead.nunique() > 1 else 1.0 for _, lead in leads.items()]
    return table.assign(p_value=holm(p_values))


def _run(
    models: Models, population: Population, test_share: float, repeats: int, cv_repeats: int, seed: int
) -> Contest:
    if population.own:  # new splits of one file are not new cohorts, so they need cross-validation's intervals
        return _cross_validated(models, population.draw(seed), cv_repeats, seed)
    return _over_cohorts(models, population, test_share, repeats, seed)


def _contested(models: Models) -> list[str]:
    """The measures in which PCVM has a lead: none, if it runs alone."""
    return list(USEFUL) if len(models) > 1 else []


def _over_cohorts(models: Models, population: Population, test_share: float, repeats: int, seed: int) -> Contest:
    runs = repeat(_scores, repeats, seed, models=models, population=population, test_share=test_share)
    leads = {measure: _answered(leads_over_cohorts(runs[measure].unstack()), measure) for measure in _contested(models)}
    design = f"Means over {repeats} training sets, each tested on a whole new cohort."
    return Contest(over_repeats(runs), leads, population.draw(seed), design)


def _cross_validated(models: Models, cohort: Cohort, cv_repeats: int, seed: int) -> Contest:
    result = cross_validate(models, cohort, n_repeats=cv_repeats, seed=seed)
    counts = point_values({str(name): _counts(cohort.y, risk.to_numpy()) for name, risk in result.risks.items()})
    leads = {}
    for measure in _contested(models):
        gaps = result.compare(PCVM, measure, rivals=RIVALS).rename({f"{measure} difference": "Lead"})
        turned = {"ours": -gaps["ours"], "low": -gaps["high"], "high": -gaps["low"], "p_value": gaps["p_value"]}
        leads[measure] = _answered(pd.DataFrame(turned), measure)
    return Contest(pd.concat([counts, result.summary(list(USEFUL))]), leads, cohort, "Five-fold cross-validation.")


def _answered(leads: pd.DataFrame, measure: str) -> pd.DataFrame:
    lines = leads[["ours", "high", "p_value"]].to_numpy()
    return leads.assign(answer=[answer(lead, high, p_value, USEFUL[measure]) for lead, high, p_value in lines])


def _scores(seed: int, models: Models, population: Population, test_share: float) -> dict[str, dict[str, float]]:
    train, new = population.train_and_new(test_share, seed)
    table = {}
    for name, model in {BASE_RATE: DummyClassifier(), **models}.items():
        risk = fit_for_risk(model, train.X, train.y, None, seed).predict_proba(new.X)[:, 1]
        f1 = f1_score(new.y, risk > 0.5, average="weighted")
        table[name] = {**_counts(new.y, risk), F1: f1, "AUC": auc(new.y, risk)}
    return table


def _counts(y: np.ndarray, risk: np.ndarray) -> dict[str, float]:
    flagged = risk > 0.5
    return {FLAGGED: flagged[y == 1].sum(), FALSE_ALARMS: flagged[y == 0].sum()}
