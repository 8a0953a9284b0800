"""The paper's claims, and a question of ours. Each takes its numbers from the results and its answer from `rules`."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from fracturebook.data import Cohort
from fracturebook.evaluation.answers import people_needed
from fracturebook.papers.claims_superlearner import bounds, coefficients, paper, real_people, rules
from fracturebook.papers.claims_superlearner.paper import FORWARD, MACHINE_LEARNING, SUPER_LEARNER
from fracturebook.papers.claims_superlearner.real_people import Contest
from fracturebook.papers.claims_superlearner.undersampling import BASELINE
from fracturebook.report import ARITHMETIC, Claim, Source, Table
from fracturebook.report.verdicts import CANNOT_TELL, NOT_SUPPORTED, SUPPORTED

FINDINGS = {
    SUPPORTED: "The authors' own figures bear out their frank conclusion: machine learning gave no useful gain over "
    "ordinary regression.",
    NOT_SUPPORTED: "The authors' own figures show a gain from machine learning that they did not claim.",
    CANNOT_TELL: "The authors' own figures leave open whether machine learning gave a useful gain.",
}
PAIRED_TEST = "A paired test on the authors' own validation set."


def no_benefit(table_2: Table) -> Claim:
    gaps = bounds.gaps()
    gains = gaps.xs(bounds.ALIKE, level="measure").loc[MACHINE_LEARNING]
    answer = rules.no_benefit(list(gains["low"]), list(gains["high"]))
    evidence = (
        f"Its own patients decide. The super learner gains {gains.loc[SUPER_LEARNER, 'ours']:+.3f} in AUC, and at most "
        f"{gains.loc[SUPER_LEARNER, 'high']:+.4f}. The highest limit is {gains['high'].idxmax()}'s, "
        f"{gains['high'].max():+.4f}. Smaller gains remain possible. The AUCs that we match are simulated."
    )
    return Claim(
        "Machine learning predicts hip fracture from insurance records no better than ordinary regression",
        answer,
        rules.NO_BENEFIT,
        evidence,
        see=bounds.NAME,
        on=ARITHMETIC,
        numbers=[_validation_aucs(table_2, [FORWARD, *MACHINE_LEARNING])],
        to_settle=PAIRED_TEST,
        finding=FINDINGS[answer],
    )


def all_similar(table_2: Table) -> Claim:
    gaps = bounds.gaps()
    alike = gaps.xs(bounds.ALIKE, level="measure")
    anyhow = gaps.xs(bounds.ANYHOW, level="measure")
    last = anyhow["high"].idxmin()
    evidence = (
        f"The {last} trails by {-anyhow.loc[last, 'ours']:.3f}, and by at least {-anyhow.loc[last, 'high']:.3f}; no "
        f"other by more than {-anyhow['ours'].drop(last).min():.3f}. The margin is ours. The authors print this "
        "spread themselves, and favour the simpler models."
    )
    return Claim(
        "All nine models perform similarly, so any of them may be used",
        rules.all_similar(list(alike["low"]), list(anyhow["high"])),
        rules.ALL_SIMILAR,
        evidence,
        see=bounds.NAME,
        on=ARITHMETIC,
        numbers=[_validation_aucs(table_2, list(paper.table(2).index))],
        to_settle=PAIRED_TEST,
    )


def moderate_auc(table_2: Table, refits: pd.DataFrame, at_other_seeds: Sequence[pd.DataFrame] = ()) -> Claim:
    """`refits` are from `coefficients.refitted`, and empty for a user's file."""
    published = paper.table(2)["Validation AUC"][FORWARD]
    claim = Claim(
        f"Age, sex, past fractures and prescriptions predict hip fracture moderately well (AUC {published})",
        CANNOT_TELL,
        rules.AUC_FOLLOWS,
        "Other people's AUC says nothing about the paper's.",
        see=table_2.name,
        on=table_2.on,
        numbers=[_validation_aucs(table_2, [FORWARD])],
        to_settle="The paper's model, tested on another insurer's records.",
    )
    if refits.empty:
        return claim
    areas = [run.xs("AUC", level="measure") for run in (refits, *at_other_seeds)]
    answer, *others = (rules.auc_follows(area["low"][FORWARD], area["high"][FORWARD], published) for area in areas)
    evidence = (
        f"Cohorts drawn from its tables give {areas[0]['ours'][FORWARD]:.3f}, and {areas[0]['ours'][BASELINE]:.3f} "
        "from age and sex alone. The authors too credit a few predictors. This checks only that its tables agree."
    )
    return replace(claim, answer=answer, evidence=evidence, see=coefficients.MANY_COHORTS, at_other_seeds=others)


def no_gain_elsewhere(contests: Sequence[Contest], at_other_seeds: Sequence[Sequence[Contest]] = ()) -> Claim:
    claim = Claim(
        "Our own question: in other patients too, the super learner does no better than regression",
        CANNOT_TELL,
        rules.NO_GAIN_ELSEWHERE,
        "No public cohort is at hand.",
        see=bounds.NAME,
        on=Source("other-cohort"),
        to_settle="Run “fracturebook fetch” for NHANES and GLOW.",
    )
    if not contests:
        return claim
    gains = [real_people.pooled(run).loc[SUPER_LEARNER].iloc[0] for run in (contests, *at_other_seeds)]
    answer, *others = (rules.no_gain_elsewhere(gain["low"], gain["high"]) for gain in gains)
    gain = gains[0]
    return replace(
        claim,
        answer=answer,
        evidence=f"It gains {gain['ours']:+.3f} in AUC ({gain['low']:+.3f} to {gain['high']:+.3f}).",
        see=real_people.GAINS,
        on=real_people.source(contests),
        to_settle=_cohort_needed([contest.cohort for contest in contests], gain["detectable"]),
        at_other_seeds=others,
    )


def _cohort_needed(cohorts: Sequence[Cohort], detectable: float) -> str:
    fractures = sum(int(cohort.y.sum()) for cohort in cohorts)
    needed = people_needed(fractures, detectable, gain=0.01)
    return f"A cohort followed forward in time. About {needed:,} people with a fracture would show a gain of 0.01."


def _validation_aucs(table_2: Table, rows: Sequence[str]) -> Table:
    wanted = table_2.estimates.index.isin([(row, "Validation AUC") for row in rows])
    return replace(table_2, estimates=table_2.estimates[wanted])
