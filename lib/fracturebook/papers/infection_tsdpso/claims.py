"""The paper's three claims, each with the answer from its rule and the evidence."""

from collections.abc import Sequence

import pandas as pd

from fracturebook.data.landscapes import LANDSCAPES
from fracturebook.papers.infection_tsdpso import arithmetic, fair, optimisers, rules
from fracturebook.report import Claim, Table
from fracturebook.report.verdicts import CANNOT_TELL


def best_optimiser(record: pd.DataFrame) -> Claim:
    """From `optimisers.wins_and_losses`."""
    totals = record.groupby("rival").sum().loc[list(optimisers.RIVALS)]
    wins = totals[optimisers.WINS]
    losses = totals[optimisers.LOSSES]
    contests = 2 * len(LANDSCAPES)
    tally = "; ".join(f"{name} {wins[name]}–{losses[name]}" for name in totals.index)
    return Claim(
        "Its new optimiser, TSDPSO, is the best on six test functions",
        rules.best_optimiser(wins, losses, contests),
        rules.BEST_OPTIMISER,
        f"Wins to losses in {contests} contests, with its missing settings assumed: {tally}.",
        optimisers.RECORD,
        optimisers.ON_FUNCTIONS,
    )


def leads_in_auc(real: fair.Trial, further: Sequence[fair.Trial], as_published: Table) -> Claim:
    """`real` decides, and the `further` trials illustrate."""
    gaps = fair.gaps(real).droplevel("measure")
    leads = -gaps["ours"]
    best_rival_auc = max(real.result.by_fold(name, "AUC").mean() for name in gaps.index)
    answers = "; ".join(f"{name}, {answer}" for name, answer in gaps["answer"].items())
    elsewhere = max(-fair.gaps(trial)["ours"].max() for trial in further)
    where = "our simulations" if further[0].cohort.basis == "assumed" else "your file"
    evidence = (
        f"With equal tuning, on public data, its lead runs from {leads.min():+.3f} ({leads.idxmin()}) to "
        f"{leads.max():+.3f} ({leads.idxmax()}). Each rival against it: {answers}. Its lead over the best rival is at "
        f"most {elsewhere:+.3f} on {where}. None of these are the paper's patients."
    )
    return Claim(
        "TSDPSO-SVM leads the other models by at least 5% in AUC",
        rules.leads_in_auc(leads, -gaps["low"], best_rival_auc),
        rules.LEADS_IN_AUC,
        evidence,
        fair.table_name(real),
        real.cohort,
        [as_published],
    )


def accurate_at_every_age() -> Claim:
    """No result of ours bears on it."""
    return Claim(
        "It is over 95% accurate in every age group",
        CANNOT_TELL,
        rules.ACCURATE_AT_EVERY_AGE,
        "The patients are private and our copy lacks the tables. Some of the paper's counts and settings disagree with "
        "one another.",
        arithmetic.COUNTS,
        "assumed",
    )
