"""The paper's main claim and two questions of ours, each with the answer from its rule and the evidence."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pandas as pd

from fracturebook.evaluation.answers import people_needed
from fracturebook.papers.infection_tsdpso import leads, rules
from fracturebook.papers.infection_tsdpso.fair import Trial
from fracturebook.report import Claim, Table
from fracturebook.report.verdicts import CANNOT_TELL, NOT_SUPPORTED, SUPPORTED, across_seeds

FINDINGS = {
    SUPPORTED: "The lead also appeared in other surgical patients, with only five predictors",
    NOT_SUPPORTED: "That lead did not appear in other surgical patients, with only five predictors",
    CANNOT_TELL: "Other surgical patients, with only five predictors, could not show whether that lead is real",
}
BEYOND_US = (
    "this neither confirms nor refutes the paper's own result, whose inputs include signs that confirm infection"
)
RICHER_DATA = "The authors' records, or fracture patients with predictors as rich as theirs."
REPLIES = {SUPPORTED: "Yes", NOT_SUPPORTED: "No, or not by a useful margin", CANNOT_TELL: "We cannot tell"}


@dataclass(frozen=True)
class Evidence:
    """The fair test at each seed. It `decides` only at full size, and on patients with infection after surgery."""

    trials: Sequence[Trial]
    decides: bool

    def answers(self, rule: Callable[[Trial], str]) -> list[str]:
        return [rule(trial) if self.decides else CANNOT_TELL for trial in self.trials]

    def answers_on_the_lead(self) -> list[str]:
        """Our own rivals run at the first seed only, so that trial says what these predictors allow."""
        first = self.trials[0]
        best_auc = float(first.aucs(list(first.result.predictions)).max())
        return self.answers(lambda each: rules.leads_in_auc(each.auc_leads(), each.aucs(), best_auc))


def leads_in_auc(evidence: Evidence, as_published: Table) -> Claim:
    """The paper's main claim."""
    trial = evidence.trials[0]
    answers = evidence.answers_on_the_lead()
    claimed = rules.CLAIMED_LEAD * trial.aucs()
    return Claim(
        "Its new model recognises infection at least 5% better than standard ones (tried here on other patients)",
        answers[0],
        rules.LEADS_IN_AUC,
        f"Its lead in AUC {_span(trial.auc_leads())}. The paper's lead would be {claimed.min():.3f} to "
        f"{claimed.max():.3f} here. The authors claimed it only for their own patients. This asks whether it carries "
        "over to five predictors, which may leave no room for it.",
        leads.AGAINST_THEIRS,
        trial.cohort,
        [as_published],
        RICHER_DATA if evidence.decides else _to_settle(evidence, trial.auc_leads()),
        answers[1:],
        f"{FINDINGS[across_seeds(answers)[0]]}; {BEYOND_US}.",
    )


def more_accurate(evidence: Evidence, as_published: Table) -> Claim:
    """The ranking that the paper reports for its own test set, tried on other patients."""
    trial = evidence.trials[0]
    answers = evidence.answers(lambda each: rules.more_accurate(each.accuracy_leads()))
    return Claim(
        "Is it right more often than each of the four, in these patients?",
        answers[0],
        rules.MORE_ACCURATE,
        f"Its lead in accuracy {_span(trial.accuracy_leads())}.",
        leads.AGAINST_THEIRS,
        trial.cohort,
        [as_published],
        _to_settle(evidence, trial.accuracy_leads()),
        answers[1:],
    )


def tuning_helps(evidence: Evidence, as_published: Table) -> Claim:
    """The paper says that tuning can help, which no one cohort could refute."""
    trial = evidence.trials[0]
    answers = evidence.answers(lambda each: rules.tuning_helps(*each.auc_leads(["SVM"]).loc["SVM", ["low", "high"]]))
    over_svm = trial.auc_leads(["SVM"])
    lead = over_svm.iloc[0]
    return Claim(
        "Does tuning by the swarm improve the SVM, in these patients?",
        answers[0],
        rules.TUNING_HELPS,
        f"Its lead in AUC is {lead['ours']:+z.3f} ({lead['low']:+z.3f} to {lead['high']:+z.3f}). Tuning may matter "
        "more with the authors' 22 features.",
        leads.AGAINST_THEIRS,
        trial.cohort,
        [as_published],
        _to_settle(evidence, over_svm),
        answers[1:],
    )


def of_ours(question: Claim) -> str:
    """As a finding of ours, which gets no verdict and stays off the scoreboard."""
    answers = [question.answer, *question.at_other_seeds]
    answer, _ = across_seeds(answers)
    seeds = ""
    if len(set(answers)) > 1:
        seeds = " The answer changes with the seed."
    elif len(answers) > 1:
        seeds = f" All {len(answers)} seeds agree."
    to_settle = f" To settle it: {question.to_settle}" if answer == CANNOT_TELL else ""
    return f"**{question.claim}** {REPLIES[answer]}.{seeds} {question.evidence} {question.rule}{to_settle}"


def _span(found: pd.DataFrame) -> str:
    lead = found["ours"]
    return f"runs from {lead.min():+z.3f} over {lead.idxmin()} to {lead.max():+z.3f} over {lead.idxmax()}"


def _to_settle(evidence: Evidence, found: pd.DataFrame) -> str:
    if not evidence.decides:
        return "The standard profile, with the postoperative cohort downloaded."
    people = len(evidence.trials[0].cohort.y)
    needed = people_needed(people, found["detectable"].max())
    if needed <= people:
        return "The authors' records, or a larger cohort: the lead here lies close to the rule's limit."
    return f"The authors' records, or about {needed:,} patients like these, who would show a lead of 0.02."
