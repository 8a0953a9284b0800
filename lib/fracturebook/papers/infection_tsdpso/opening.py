"""The chapter's first screen."""

import pandas as pd

from fracturebook.data import published_table
from fracturebook.papers.infection_tsdpso.claims import Evidence
from fracturebook.papers.infection_tsdpso.protocol import PAPERS_RIVALS, TSDPSO_SVM
from fracturebook.report import Summary
from fracturebook.report.verdicts import CANNOT_TELL, NOT_SUPPORTED, SUPPORTED, across_seeds

OUTCOMES = {
    SUPPORTED: "The lead appeared here too.",
    NOT_SUPPORTED: "A lead of that size did not appear here.",
    CANNOT_TELL: "That does not settle whether the lead carries over.",
}


def summary(evidence: Evidence) -> Summary:
    """In counts from the first round of folds, in which everyone is tested once."""
    sizes = published_table("infection_tsdpso", "Text").loc["All ages"]
    found = "This run is too small, or lacks the surgical patients, so it judges nothing."
    how_sure = "Not sure. That needs the standard profile, and the public data downloaded."
    if evidence.decides:
        answer, _ = across_seeds(evidence.answers_on_the_lead())
        found = f"{_counts(evidence)} {OUTCOMES[answer]}"
        how_sure = (
            "This neither confirms nor refutes the paper's own result. These were operations of any kind, with five "
            "facts about each patient to the paper's 22. With so few, perhaps no model could lead by 5%."
        )
    return Summary(
        f"{sizes['Cases']:,.0f} with infection after a long-bone fracture and {sizes['Controls']:,.0f} without, at one "
        "Nanjing hospital. We lack their records.",
        "In those patients, a new computer model recognised infection at least 5% better than standard ones.",
        found,
        how_sure,
        "All five models are told about pus, a sinus and cultured bacteria, so they may partly repeat the diagnosis. "
        "That would not explain the lead.",
    )


def _counts(evidence: Evidence) -> str:
    trial = evidence.trials[0]
    flags = trial.flags().risks.astype(int)
    y = trial.result.y
    caught = flags[y == 1].sum()
    alarms = flags[y == 0].sum()
    return (
        f"Among {len(y):,} other surgical patients, the method flagged {caught[TSDPSO_SVM]:,} of {y.sum():,} "
        f"infections, with {alarms[TSDPSO_SVM]:,} false alarms. Four standard models flagged "
        f"{_among_rivals(caught)}, with {_among_rivals(alarms)} false alarms."
    )


def _among_rivals(counts: pd.Series) -> str:
    rivals = counts[list(PAPERS_RIVALS)]
    return f"{rivals.min():,} to {rivals.max():,}"
