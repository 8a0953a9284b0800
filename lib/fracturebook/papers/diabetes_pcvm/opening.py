"""The chapter's first screen, for a surgeon."""

import pandas as pd

from fracturebook.evaluation import BASE_RATE, OutOfFold
from fracturebook.evaluation.answers import BETTER, CANNOT_TELL, NO_USEFUL_GAIN, WORSE
from fracturebook.papers.diabetes_pcvm import arithmetic
from fracturebook.papers.diabetes_pcvm.contest import FALSE_ALARMS, FLAGGED, Contest
from fracturebook.papers.diabetes_pcvm.one_task import BASELINE
from fracturebook.papers.diabetes_pcvm.protocol import OUR_PCVM, PCVM, RIVALS
from fracturebook.papers.diabetes_pcvm.simulator import SimulatedCohort
from fracturebook.report import Picture, Summary, figures

IN_WORDS = {
    PCVM: "PCVM, the paper's best",
    "DT": "Decision tree",
    "GBDT": "Gradient boosting",
    "LR": "Logistic regression",
    "RF": "Random forest",
    "SVM": "Support vector machine",
}
AGAINST_BASELINE = {
    BETTER: "better than",
    WORSE: "worse than",
    NO_USEFUL_GAIN: "no better than",
    CANNOT_TELL: "not clearly better than",
}


def summary(contest: Contest, real: OutOfFold) -> Summary:
    cases, others = arithmetic.group_sizes()
    simulated = isinstance(contest.patients, SimulatedCohort)
    counts = _counts(contest).round().astype(int)
    where = "In simulated patients like theirs" if simulated else "In your file"
    favoured = ", which our simulation may favour," if simulated else ""
    found = (
        f"{where}, our rebuild of it flags **{counts[FLAGGED][PCVM]:,} of {contest.patients.y.sum():,} "
        f"{'fractures' if simulated else 'cases'}, with {_alarms(counts[FALSE_ALARMS][PCVM])}**. Ordinary logistic "
        f"regression{favoured} flags {counts[FLAGGED]['LR']:,}, with {counts[FALSE_ALARMS]['LR']:,}."
    )
    if BASELINE in real.predictions:
        outcome = AGAINST_BASELINE[real.compare(BASELINE, rivals=[PCVM])["answer"].iloc[0]]
        rivals = real.compare(PCVM, rivals=RIVALS)["answer"]
        found += (
            f" In {len(real.y):,} Americans with diabetes, without the paper's top measurement, it is {outcome} age, "
            "sex and bone density at spotting fractures from any time in life. There it clearly beats "
            f"{(rivals == WORSE).sum() or 'none'} of its 6 rivals, and loses to {(rivals == BETTER).sum() or 'none'}."
        )
    return Summary(
        patients=f"{cases + others} inpatients with diabetes at one Chinese hospital; {cases} had a fracture.",
        claimed="A computer model, PCVM, predicts fracture with high power, and better than six others.",
        found=found,
        how_sure="We have neither the authors' records nor their own model, which may do better than ours. Simulated "
        "fractures may be easier to spot than real ones.",
        main_bias="PCVM had only to say fracture or not, while its rivals also had to spot osteoporosis. Nobody was "
        "followed up to see who would fracture. The authors disclose both.",
    )


def picture(contest: Contest) -> Picture:
    counts = _counts(contest).drop([BASE_RATE, OUR_PCVM], errors="ignore")
    counts = counts.loc[[PCVM, *counts.index.drop(PCVM)]].rename(IN_WORDS)
    cases = contest.patients.y.sum()
    noun = "fractures" if isinstance(contest.patients, SimulatedCohort) else "cases"
    counts = counts.rename(columns={FLAGGED: f"{noun.capitalize()} flagged"})
    figure = figures.bars(counts, f"Of {cases:,} {noun}", "Patients")
    figure.axes[0].axvline(cases, **figures.GUIDE)
    caption = f"Every model is asked the same question, and flags a risk above one half. The line marks all {cases:,}."
    return Picture("Who is flagged?", [figure], caption, contest.patients)


def _counts(contest: Contest) -> pd.DataFrame:
    table = contest.scores["ours"].unstack()
    return table.loc[contest.scores.index.unique("row"), [FLAGGED, FALSE_ALARMS]]


def _alarms(count: int) -> str:
    return "1 false alarm" if count == 1 else f"{count:,} false alarms"
