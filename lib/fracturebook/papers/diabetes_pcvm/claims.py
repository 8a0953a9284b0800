"""The paper's claims, each with the numbers that its rule reads. Every list has an entry for each seed."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from fracturebook.data import Cohort
from fracturebook.evaluation import BASE_RATE
from fracturebook.evaluation.answers import BETTER, WORSE
from fracturebook.papers.diabetes_pcvm import arithmetic, factors, real_people, rules
from fracturebook.papers.diabetes_pcvm.contest import F1, Contest
from fracturebook.papers.diabetes_pcvm.order import printed_f1
from fracturebook.papers.diabetes_pcvm.protocol import PCVM, RIVALS
from fracturebook.papers.diabetes_pcvm.simulator import SimulatedCohort
from fracturebook.report import Claim, Table
from fracturebook.report.verdicts import NOT_SUPPORTED, SUPPORTED

ENOUGH_FRACTURES = 100  # the usual least for testing a model on new people
EASIER = "the paper's top score came from an easier question than its other models were asked"


def picks_out(contests: Sequence[Contest], real_aucs: Sequence[pd.Series], people: Cohort, table_3: Table) -> Claim:
    """The clinical claim. Without the survey there are no `real_aucs`, and it cannot be decided."""
    fair_aucs = [contest.score(PCVM, "AUC") for contest in contests]
    answers = [rules.picks_out(auc, real_aucs[n] if real_aucs else None) for n, auc in enumerate(fair_aucs)]
    if real_aucs:
        evidence = (
            f"In the fair test PCVM's AUC is {_against_the_bar(fair_aucs[0])} the bar. In NHANES, whose people and "
            f"fractures differ from the paper's, it is {_interval(real_aucs[0], 2)}."
        )
    else:
        evidence = f"In the fair test PCVM's AUC is {_interval(fair_aucs[0], 2)}. NHANES was not at hand."
    cases, others = arithmetic.group_sizes()
    needed = round(ENOUGH_FRACTURES * (cases + others) / cases, -2)
    return Claim(
        "A computer model picks out, with high power, the patients with diabetes who fracture",
        answers[0],
        rules.PICKS_OUT,
        evidence,
        see=real_people.NAME if real_aucs else contests[0].table().name,
        on=people if real_aucs else contests[0].patients,
        numbers=[_part(table_3, "row", PCVM)],
        to_settle=(
            f"The authors' model, tried on about {needed:,.0f} new hospital patients with diabetes, measured first "
            f"and then followed until {ENOUGH_FRACTURES} have a fracture."
        ),
        at_other_seeds=answers[1:],
        finding=_finding(answers, fair_aucs, real_aucs, isinstance(contests[0].patients, SimulatedCohort)),
    )


def f1_shows_power(contests: Sequence[Contest], table_3: Table) -> Claim:
    """That PCVM's score is that of a model whose calls are good."""
    answers = [rules.f1_shows_power(each.score(PCVM, F1), each.score(BASE_RATE, F1)["ours"]) for each in contests]
    first = contests[0]
    fewest, most = arithmetic.flagged_at_face_value()
    evidence = (
        f"Our rebuild scores {_interval(first.score(PCVM, F1), 3)}, and always answering “no fracture” "
        f"{first.score(BASE_RATE, F1)['ours']:.3f}. The paper's own F1 just clears the bar for its cohort. If weighted "
        f"by class size, its scores scale up to between {fewest} and {most} of {arithmetic.group_sizes()[0]} fractures "
        "flagged."
    )
    return Claim(
        f"PCVM's F1 of {printed_f1()[PCVM]} shows high power to predict fracture",
        answers[0],
        rules.F1_SHOWS_POWER,
        evidence,
        see=first.table().name,
        on=first.patients,
        numbers=[_part(table_3, "row", PCVM)],
        to_settle="The authors' counts of fractures flagged and false alarms, cross-validated over all their patients.",
        at_other_seeds=answers[1:],
    )


def pcvm_is_best(contests: Sequence[Contest], table_3: Table) -> Claim:
    """That PCVM leads its six rivals."""
    answers = [rules.pcvm_is_best(each.leads[F1]["answer"].droplevel("measure")) for each in contests]
    printed = printed_f1()
    leads = contests[0].leads[F1]["ours"].droplevel("measure").sort_values()
    closest = leads.drop("LR").index[0]
    in_auc = contests[0].leads["AUC"]["answer"]
    evidence = (
        f"PCVM had two classes and the others three. On the same two, our untuned rebuild's lead is "
        f"{leads[closest]:+z.3f} over {closest}, {leads['LR']:+z.3f} over LR, and at most {leads.max():+z.3f}. "
        f"In AUC it clearly beats {(in_auc == BETTER).sum() or 'none'} of the 6, and loses to "
        f"{(in_auc == WORSE).sum() or 'none'}."
    )
    return Claim(
        f"PCVM predicts fracture best, with F1 {printed[PCVM]} against at most {printed[RIVALS].max()}",
        answers[0],
        rules.PCVM_IS_BEST,
        evidence,
        see=contests[0].lead_table().name,
        on=contests[0].patients,
        numbers=[_part(table_3, "measure", "F1")],
        to_settle="The paper's own records, with all seven models asked the same question on the same folds.",
        at_other_seeds=answers[1:],
    )


def seventeen_suffice(tables: Sequence[Table], ranking: factors.Ranking) -> Claim | str:
    """That the other twenty factors add nothing to accuracy. A user's file gets a notice instead."""
    if not tables:
        return "The claim about the paper's 17 factors is not judged on your file."
    gains = [table.estimates.xs(factors.ADDED, level="row").loc["Accuracy"] for table in tables]
    answers = [rules.seventeen_suffice(gain) for gain in gains]
    evidence = (
        f"The other 20 add {_interval(gains[0], 3, lowest=-1)} to accuracy on the three diagnoses, which says little "
        "about fracture. Our own top 17 share "
        f"{ranking.in_common(factors.THREE_CLASSES)} with the paper's, or "
        f"{ranking.in_common(factors.FRACTURE_ALONE)} when ranked on fracture alone."
    )
    return Claim(
        "Seventeen of the 37 factors give all the accuracy",
        answers[0],
        rules.SEVENTEEN_SUFFICE,
        evidence,
        see=tables[0].name,
        on=tables[0].on,
        numbers=[ranking.table()],
        to_settle="The paper's own records, with the 17 chosen inside each training fold.",
        at_other_seeds=answers[1:],
    )


def _finding(
    answers: Sequence[str], fair_aucs: Sequence[pd.Series], real_aucs: Sequence[pd.Series], simulated: bool
) -> str:
    if set(answers) == {SUPPORTED}:
        return f"Our rebuild ranks patients well in both our tests, though {EASIER}."
    if set(answers) == {NOT_SUPPORTED}:
        return f"Our rebuild falls short of high power in both our tests, and {EASIER}."
    if simulated and real_aucs and all(map(rules.is_high, fair_aucs)) and all(map(rules.is_low, real_aucs)):
        return f"Our rebuild ranks simulated patients well, but not real people in a US survey; {EASIER}."
    return f"Our tests do not settle how well the model picks out fractures, and {EASIER}."


def _against_the_bar(auc: pd.Series) -> str:
    if rules.is_high(auc):
        return "above"
    return "below" if rules.is_low(auc) else "not clearly above or below"


def _interval(line: pd.Series, decimals: int, lowest: float = 0) -> str:
    ours, low, high = (f"{value:z.{decimals}f}" for value in line[["ours", "low", "high"]].clip(lowest, 1))
    return f"{ours} ({low} to {high})" if line["low"] < line["high"] else ours


def _part(table: Table, level: str, label: str) -> Table:
    return replace(table, estimates=table.estimates[table.estimates.index.get_level_values(level) == label])
