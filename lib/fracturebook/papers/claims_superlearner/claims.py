"""The paper's claims: each takes its numbers from the results, and its answer from `rules`."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from fracturebook.data import Cohort
from fracturebook.evaluation import OutOfFold
from fracturebook.papers.claims_superlearner import arithmetic, paper, rules, simulator, worlds
from fracturebook.papers.claims_superlearner.paper import FORWARD, LOGISTIC, SUPER_LEARNER
from fracturebook.papers.claims_superlearner.real_people import Contest
from fracturebook.papers.claims_superlearner.undersampling import BASELINE
from fracturebook.report import ARITHMETIC, Claim, Table
from fracturebook.report.verdicts import CANNOT_TELL


def no_gain(table_2: Table, world: Table, contests: Sequence[Contest]) -> Claim:
    gains = pd.DataFrame([contest.gain() for contest in contests], columns=["ours", "high", "p_value"])
    found = [
        f"{gain:+.3f} in {contest.cohort.name.partition(',')[0]}"
        for gain, contest in zip(gains["ours"], contests, strict=True)
    ]
    evidence = (
        f"Its AUC less that of logistic regression is {worlds.gain(world)['ours']:+.3f} in our main cohort. "
        f"On public data: {'; '.join(found) or 'not run'}."
    )
    return Claim(
        "A blend of models does no better than logistic regression",
        rules.no_gain(gains),
        rules.NO_GAIN,
        evidence,
        see=contests[0].cohort.name if contests else table_2.name,
        on=contests[0].cohort if contests else table_2.on,
        numbers=[_validation_aucs(table_2, [FORWARD, SUPER_LEARNER])],
    )


def auc_follows(table_2: Table, fair: OutOfFold, cohort: Cohort) -> Claim:
    published = paper.table(2)
    theirs = published.loc[FORWARD]
    areas = fair.summary(["AUC"]).xs("AUC", level="measure")
    ours, low, high = areas.loc[LOGISTIC]
    answer = CANNOT_TELL  # other people's AUC says nothing about the paper's
    if simulator.is_simulated(cohort):
        limits = theirs[["Validation AUC, lower limit", "Validation AUC, upper limit"]]
        answer = rules.auc_follows(ours, low, high, *limits)
    baseline = f", and age and sex alone {areas.loc[BASELINE, 'ours']:.3f}" if BASELINE in areas.index else ""
    evidence = (
        f"Logistic regression reaches {ours:.3f}{baseline}. {arithmetic.worse_than_guessing()} of the "
        f"{len(published)} published Brier scores are worse than guessing the average risk."
    )
    return Claim(
        f"An AUC of {theirs['Validation AUC']} follows from its predictors and coefficients",
        answer,
        rules.AUC_FOLLOWS,
        evidence,
        see=table_2.name,
        on=cohort,
        numbers=[_validation_aucs(table_2, list(published.index))],
    )


def brier_gains() -> Claim:
    gains = arithmetic.brier_gains()
    stated = [paper.printed("Text", row, measure) for row, measure in gains.index]
    on_forest, on_rusboost = gains["ours"]
    evidence = (
        f"Its Table 2 gives {on_forest:+.1f}% and {on_rusboost:+.1f}%. Both would hold if its score were "
        f"{paper.printed('Table 2', 'SVM', 'Brier score')}, as on the SVM's row, so this may be a slip in the table. "
        "The authors' conclusion does not rest on it."
    )
    return Claim(
        "The super learner's Brier score improves on the forest's by 6%, and on RUSBoost's",
        rules.text_follows(stated, list(gains["run_low"]), list(gains["run_high"])),
        rules.TEXT_FOLLOWS,
        evidence,
        see=arithmetic.TEXT_AND_TABLES,
        on=ARITHMETIC,
        numbers=[Table(arithmetic.TEXT_AND_TABLES, gains, "", ARITHMETIC, published_as="Text")],
    )


def ensemble_pays(world: Table) -> Claim:
    low, ours, high = worlds.gain(world)[["low", "ours", "high"]]
    return Claim(
        "The ensemble may pay where effects are not linear",
        rules.ensemble_pays(low, high),
        rules.ENSEMBLE_PAYS,
        f"With two such effects of our own making, it gains {ours:+.3f} in AUC ({low:+.3f} to {high:+.3f}).",
        see=world.name,
        on=world.on,
    )


def _validation_aucs(table_2: Table, rows: Sequence[str]) -> Table:
    wanted = table_2.estimates.index.isin([(row, "Validation AUC") for row in rows])
    return replace(table_2, estimates=table_2.estimates[wanted])
