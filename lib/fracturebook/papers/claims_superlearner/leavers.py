"""Ways to count those who died or left before the horizon without a fracture, and what each does to a model."""

from dataclasses import replace

import numpy as np
import pandas as pd

from fracturebook.data import Cohort, FollowUp
from fracturebook.evaluation import OutOfFold, cross_validate, prepared
from fracturebook.models import StepwiseLogisticRegression
from fracturebook.numerics.follow_up import CENSORED, COMPETING, EVENT
from fracturebook.papers.claims_superlearner import paper
from fracturebook.papers.claims_superlearner.paper import LOGISTIC
from fracturebook.report import Exhibit, Table, point_values, scales

THRESHOLD = 0.2

OURS = "Ours"
PAPERS = "The paper's"
KAPLAN_MEIER = "Censor the dead"
LEFT_OUT = "Drop dead and lost"

RISK = "Risk"
ABOVE = f"Over {THRESHOLD:.0%}"
MOVED = "Moved"


def ways(follow_up: FollowUp) -> dict[str, FollowUp]:
    """The same people's follow-up as each way records it. Who had a fracture is the same in all."""
    time = follow_up.time
    status = follow_up.status
    horizon = follow_up.horizon
    # A competing event makes someone a non-case with full weight, and censoring on the first day gives no weight.
    case_or_not = np.where(follow_up.y == 1, EVENT, COMPETING)
    left = (follow_up.y == 0) & (time < horizon)
    return {
        OURS: follow_up,
        PAPERS: FollowUp(time, np.where(status == CENSORED, COMPETING, status), horizon),
        KAPLAN_MEIER: FollowUp(time, np.where(status == COMPETING, CENSORED, status), horizon),
        LEFT_OUT: FollowUp(np.where(left, 0, horizon), np.where(left, CENSORED, case_or_not), horizon),
    }


def trained(cohort: Cohort, repeats: int, seed: int) -> OutOfFold:
    """Logistic regression trained in each way, on the same folds, and always judged by what really happened."""
    model = {LOGISTIC: prepared(StepwiseLogisticRegression("none"))}
    results = {
        way: cross_validate(model, replace(cohort, follow_up=follow_up), n_repeats=repeats, seed=seed)
        for way, follow_up in ways(_follow_up(cohort)).items()
    }
    return replace(results[OURS], predictions={way: result.predictions[LOGISTIC] for way, result in results.items()})


def exhibits(cohort: Cohort, result: OutOfFold) -> list[Exhibit]:
    above = result.risks > THRESHOLD
    cells = pd.DataFrame(
        {
            RISK: {way: follow_up.risk for way, follow_up in ways(_follow_up(cohort)).items()},
            "AUC": result.summary(["AUC"])["ours"].droplevel("measure"),
            ABOVE: above.sum(),
            MOVED: above.ne(above[OURS], axis="index").sum(),
        }
    ).loc[list(above)]
    caption = (
        f"The cohort's risk, and a logistic regression trained in each way. It puts some people over a "
        f"{THRESHOLD:.0%} treatment threshold; “{MOVED}” are on the other side from ours."
    )
    count = scales.Scale(0, decimals=0)
    shown_as: dict[str | tuple[str, str], scales.Scale] = {RISK: scales.SHARE, ABOVE: count, MOVED: count}
    largest = (cells["AUC"] - cells["AUC"][OURS]).abs().max()
    return [
        Table("Four ways to count them", point_values(cells), caption, cohort, scales=shown_as),
        f"The AUC, which sees only ranks, moves by at most {largest:.3f}. The paper's way moves "
        f"{cells[MOVED][PAPERS]} people across the threshold; censoring the dead moves {cells[MOVED][KAPLAN_MEIER]}.",
    ]


def details(cohort: Cohort, result: OutOfFold) -> list[Exhibit]:
    caption = "Each logistic regression is judged by what really happened, with death competing."
    lost = _follow_up(cohort).censored
    age = cohort.X["Age"]
    return [
        f"Those lost alive were {age[lost].mean():.1f} years old on average, and the rest {age[~lost].mean():.1f}. Our "
        "weights take no account of such differences.",
        Table("The four ways in full", result.summary(result.measures), caption, cohort),
        Table("The four ways: ranking", result.compare(OURS), "Each AUC less that of our way.", cohort),
    ]


def in_the_paper() -> str:
    """How far counting the lost as fracture-free can lower the paper's risk, by its Table 1."""
    people = paper.table(1)["Number"]
    died = people["Died within four years"] / people["People"]
    lost = people["Lost to follow-up"] / people["People"] - died
    return (
        f"In the paper {died:.1%} died, and only {lost:.1%} left alive. If these were like the rest, its risk of "
        f"{people['Hip fracture'] / people['People']:.2%} should be at most about "
        f"{people['Hip fracture'] / people['People'] / (1 - lost):.2%}."
    )


def _follow_up(cohort: Cohort) -> FollowUp:
    if cohort.follow_up is None:
        raise ValueError(f"{cohort.name} has no follow-up times. Give a cohort such as `dubbo()`.")
    return cohort.follow_up
