"""What a comparison on a user's cohort shows, in plain words. Each function returns Markdown."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from fracturebook.cohort.description import count_terms
from fracturebook.data.cohort import Cohort, escape_markdown
from fracturebook.evaluation import OutOfFold
from fracturebook.evaluation.answers import BETTER, CANNOT_TELL, USEFUL_GAIN, people_needed
from fracturebook.metrics import required_sample_size

REGRESSIONS = {"logistic": "logistic regression", "conditional": "conditional logistic regression"}


def conclusion(result: OutOfFold, reference: str) -> str:
    """Whether anything beats the reference, and how the reference itself does. Alone, it has only the second part."""
    paragraphs = [
        f"**{escape_markdown(name)} failed**, and is left out: {escape_markdown(why)}"
        for name, why in result.failures.items()
    ]
    if reference not in result.predictions:
        return "\n\n".join([f"**Cannot tell**, because {REGRESSIONS[reference]} did not run.", *paragraphs])
    gains = result.compare(reference).droplevel("measure")
    answer = [] if gains.empty else [_answer(gains, REGRESSIONS[reference], len(result.y))]
    return "\n\n".join([*answer, _performance(result, reference), *paragraphs])


def _answer(gains: pd.DataFrame, regression: str, rows: int) -> str:
    gains = gains.sort_values("ours", ascending=False)
    winners = gains[gains["answer"] == BETTER]
    undecided = gains[gains["answer"] == CANNOT_TELL]
    if len(winners):
        return (
            f"**Yes: {_names(winners.index)} beat {regression} by more than chance.** The largest gain in AUC is by "
            f"{_gain(winners.iloc[0])}."
        )
    if undecided.empty:
        return (
            f"**No. Nothing beats {regression} by a useful amount.** A gain of {USEFUL_GAIN} in AUC is ruled out for "
            f"every model. The nearest is {_gain(gains.iloc[0])}."
        )
    nearest = undecided.iloc[0]
    return (
        f"**Cannot tell whether anything beats {regression}.** No model is clearly better, but a gain of {USEFUL_GAIN} "
        f"in AUC is not ruled out for {_names(undecided.index)}. The nearest is {_gain(nearest)}. For that model, this "
        f"cohort could have shown a gain of {nearest['detectable']:.3f}; {_what_it_would_take(nearest, rows)}."
    )


def _what_it_would_take(gain: pd.Series, rows: int) -> str:
    """A gain near 0.02 is hard to rule in or out, so a cohort that could show 0.02 is asked about half of that."""
    wanted = USEFUL_GAIN if gain["detectable"] > USEFUL_GAIN else min(USEFUL_GAIN, gain["detectable"]) / 2
    return f"showing one of {wanted:.2g} would take about {people_needed(rows, gain['detectable'], wanted):,} people"


def _performance(result: OutOfFold, reference: str) -> str:
    own = result.summary().loc[reference]
    text = (
        f"**{REGRESSIONS[reference].capitalize()} has an AUC of {_interval(own.loc['AUC'])}**, where 0.5 is guessing "
        "and 1 is perfect."
    )
    if own.loc["Calibration slope"].notna().all():
        text += f" Its calibration slope is {_interval(own.loc['Calibration slope'], 2)}, and should be 1."
        if result.sets is None:  # within sets it is 0 by construction
            text += f" Its intercept is {_interval(own.loc['Calibration intercept'], 2)}, and should be 0."
    return text


def size_needed(cohort: Cohort, auc: float) -> str:
    """Riley's minimum for a regression on every predictor, beside the size of the cohort."""
    terms = count_terms(cohort)
    people = len(cohort.y) if cohort.sets is not None or cohort.groups is None else len(set(cohort.groups))
    if cohort.follow_up:  # only those whose outcome at the horizon is known
        people = round(people * np.mean(~cohort.follow_up.censored))
    if not auc >= 0.55:
        return "With an AUC so near guessing, no realistic number of people would give a reliable regression."
    needed = required_sample_size(terms, cohort.prevalence, auc=min(auc, 0.99))
    known = " whose outcome is known" if cohort.follow_up else ""
    verdict = "enough" if people >= needed.people else "too few, so expect a model that overfits"
    text = (
        f"A regression with these {terms} terms, this share of cases and an AUC of {auc:.2f} needs **about "
        f"{needed.people:,} people** by Riley's criteria ({needed.criterion}). "
        f"You have {people:,}{known}, which is {verdict}."
    )
    return f"{text} The criteria are for unmatched cohorts, so take this as rough." if cohort.sets is not None else text


def _names(models: Iterable[str]) -> str:
    return escape_markdown(", ".join(models))


def _gain(line: pd.Series) -> str:
    limits = f"95% interval {line['low']:+z.3f} to {line['high']:+z.3f}"
    return f"{_names([str(line.name)])}, at {line['ours']:+z.3f} ({limits})"


def _interval(line: pd.Series, decimals: int = 3) -> str:
    return f"{line['ours']:z.{decimals}f} ({line['low']:z.{decimals}f} to {line['high']:z.{decimals}f})"
