"""The chapter's first screen, in words and counts."""

import pandas as pd

from fracturebook.data import Cohort
from fracturebook.data.cohort import escape_markdown
from fracturebook.evaluation import BASE_RATE
from fracturebook.papers.osteoporosis_fuzzy import screening
from fracturebook.papers.osteoporosis_fuzzy.paper import PATIENTS, headline
from fracturebook.papers.osteoporosis_fuzzy.questions import CIRCULAR, DIAGNOSED, NORMAL, Asked, best
from fracturebook.report import Picture, Summary, figures


def summary(patients: Cohort, asked: Asked, survey: screening.Screening | None, full_size: bool) -> Summary:
    who = f"{PATIENTS:,} records from Kaggle, a website for sharing data. The paper does not say who the people were."
    sure = "Sure of the counts. That the paper scored its models against its own label is our reading; it does not say."
    if patients.basis == "assumed":
        who += " That file was not downloaded, so this run uses made-up people."
        sure = "Made-up people say nothing about the paper's file."
    elif patients.basis != "own-data":
        who += f" This run uses {len(patients.y):,} rows of {escape_markdown(patients.name)} instead."
        sure = "Results on your file do not judge the paper's."
    elif not full_size:
        sure = "This small run judges nothing."
    claimed = (
        "Six lifestyle answers, merged into two “fuzzy” scores, predict osteoporosis risk correctly in "
        f"{100 * float(headline('Table 5')):.0f} of 100 people."
    )
    found = (
        "The authors' rules, with three gaps filled by us, label each person “at risk” or not from those scores. "
        "The best model matches that label in "
        f"{100 * best(asked, CIRCULAR):.0f} of 100 people, and the diagnosis in {100 * best(asked, DIAGNOSED):.0f}. "
        f"Guessing gets {100 * _guessing(asked):.0f}."
    )
    if survey:
        flags = screening.flags(survey.people)
        flagged = flags[screening.FLAGGED][screening.RULES]
        cases = flags[screening.FOUND]
        found += (
            f" In our own test on {len(survey.people.y):,} people with a hip scan, using rough equivalents of the "
            f"six answers, the rules flag {flagged:,} and find "
            f"{cases[screening.RULES]} of {survey.people.y.sum()} cases. Flagging as many at random finds "
            f"{flagged * survey.people.y.mean():.0f}, and by age and weight {cases[screening.OST]}."
        )
    bias = "The outcome behind the high accuracy appears to be calculated from the very answers that predict it."
    return Summary(who, claimed, found, sure, bias)


def _guessing(asked: Asked) -> float:
    return float(asked.table.estimates["ours"][BASE_RATE, NORMAL])


def picture(asked: Asked) -> Picture:
    accuracy = {
        "The paper reports": float(headline("Table 5")),
        "Its own label, from the scores": best(asked, CIRCULAR),
        "Diagnosis, from the scores": best(asked, DIAGNOSED),
        "Diagnosis, from the answers": best(asked, NORMAL),
        "Diagnosis, by guessing": _guessing(asked),
    }
    panel = figures.bars(100 * pd.Series(accuracy), "What is predicted?", "Right, of 100 people")
    caption = "The best of the paper's models on each task. Guessing gives everyone the commoner diagnosis."
    return Picture("The finding", [panel], caption, asked.table.on)
