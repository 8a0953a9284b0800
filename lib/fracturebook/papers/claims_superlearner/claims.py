"""The paper's claims. Each takes its numbers from the results and its answer from `rules`."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from fracturebook.papers.claims_superlearner import bounds, coefficients, paper, rules
from fracturebook.papers.claims_superlearner.paper import FORWARD, MACHINE_LEARNING, SUPER_LEARNER
from fracturebook.papers.claims_superlearner.undersampling import BASELINE
from fracturebook.report import ARITHMETIC, Claim, Table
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
        "Its own patients decide, against the best of its four regressions. "
        f"The super learner gains {gains.loc[SUPER_LEARNER, 'ours']:+z.3f} in AUC, and at most "
        f"{gains.loc[SUPER_LEARNER, 'high']:+z.4f}. The highest limit is {gains['high'].idxmax()}'s, "
        f"{gains['high'].max():+z.4f}: a narrow pass, though by a cautious bound. Smaller gains remain possible. The "
        "AUCs that we match are simulated."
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


def moderate_auc(table_2: Table, refits: pd.DataFrame, at_other_seeds: Sequence[pd.DataFrame] = ()) -> Claim:
    """`refits` are from `coefficients.refitted`, and empty for a user's file."""
    published = paper.table(2)["Validation AUC"][FORWARD]
    claim = Claim(
        f"Its regression on age, sex, past fractures and prescriptions reaches a moderate AUC, {published}",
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
        "from age and sex alone. The authors too credit a few predictors. This checks only that its tables agree, "
        "not that the model works elsewhere."
    )
    return replace(claim, answer=answer, evidence=evidence, see=coefficients.MANY_COHORTS, at_other_seeds=others)


def _validation_aucs(table_2: Table, rows: Sequence[str]) -> Table:
    wanted = table_2.estimates.index.isin([(row, "Validation AUC") for row in rows])
    return replace(table_2, estimates=table_2.estimates[wanted])
