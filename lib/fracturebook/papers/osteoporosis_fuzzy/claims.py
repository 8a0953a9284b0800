"""The paper's four claims, each with its evidence. Only the paper's own five classifiers count."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fracturebook.evaluation import OutOfFold
from fracturebook.evaluation.answers import USEFUL_GAIN, people_needed
from fracturebook.papers.osteoporosis_fuzzy import questions, rules, screening, splits
from fracturebook.papers.osteoporosis_fuzzy.paper import CLASSIFIERS, headline
from fracturebook.papers.osteoporosis_fuzzy.questions import CEILING, CIRCULAR, DIAGNOSED, NORMAL, Asked, best
from fracturebook.report import Claim, Source, Table
from fracturebook.report.sources import source_of
from fracturebook.report.verdicts import CANNOT_TELL, NOT_SUPPORTED, SUPPORTED, across_seeds

WHOLE_FILE = "A standard run on the whole of the paper's file"
FINDINGS = {
    SUPPORTED: "On the paper's own file, the fuzzy scores identify osteoporosis about as accurately as it reports.",
    NOT_SUPPORTED: (
        "The fuzzy scores cannot identify osteoporosis nearly as well as reported: on our reading, the models were "
        "scored against the authors' own rules and not the diagnosis."
    ),
    CANNOT_TELL: "This run cannot tell whether the fuzzy scores identify osteoporosis as accurately as reported.",
}


def other_seeds(seed: int, count: int) -> list[int]:
    """The further seeds that make `count` in all."""
    return (np.random.SeedSequence(seed).generate_state(count - 1) >> 1).tolist()


def raises_accuracy(runs: splits.Runs, asked: Asked, again: Sequence[OutOfFold], full_size: bool) -> Claim:
    words = (
        f"Fuzzy scores from six lifestyle answers predict osteoporosis risk with {float(headline(runs.name)):.0%} "
        "accuracy"
    )
    claim = _rise(words, runs, asked, again)
    return replace(claim, finding=FINDINGS[settled(claim, full_size)])


def settled(claim: Claim, full_size: bool) -> str:
    """The answer that the page gives."""
    return across_seeds([claim.answer, *claim.at_other_seeds])[0] if full_size else CANNOT_TELL


def carries_over(runs: splits.Runs, asked: Asked, again: Sequence[OutOfFold]) -> Claim:
    words = f"The gain carries over to diabetes, raising accuracy to {float(headline(runs.name)):.0%}"
    return _rise(words, runs, asked, again)


def _rise(words: str, runs: splits.Runs, asked: Asked, again: Sequence[OutOfFold]) -> Claim:
    table = asked.table
    ceiling = table.estimates.xs(DIAGNOSED, level="measure").loc[CEILING].to_dict()
    published = float(headline(runs.name))
    answer, *others = (
        rules.rise(questions.of_classifiers(result), ceiling["high"], published, source_of(table.on).basis)
        for result in [asked.contest, *again]
    )
    evidence = (
        f"The best accuracy is {best(asked, CIRCULAR):.2f} for the rules' output. For the diagnosis it is "
        f"{best(asked, DIAGNOSED):.2f} with the transform and {best(asked, NORMAL):.2f} without. The scores' ceiling "
        f"is {ceiling['ours']:.2f}, or {ceiling['high']:.2f} with luck."
    )
    to_settle = f"{WHOLE_FILE}, and the authors' code, which would show what their models predicted."
    numbers = [_column(runs, "Fuzzy accuracy")]
    return Claim(words, answer, rules.RISE, evidence, table.name, table.on, numbers, to_settle, others)


def predicts_poorly(runs: splits.Runs, asked: Asked, again: Sequence[OutOfFold]) -> Claim:
    table = asked.table
    answers = []
    for result in [asked.contest, *again]:
        limits = questions.of_classifiers(result)[["plain_low", "plain_high"]].max()
        answers.append(
            rules.poor_prediction(limits["plain_low"], limits["plain_high"], float(result.y.mean()), runs.on.basis)
        )
    evidence = (
        f"The best accuracy is {best(asked, NORMAL):.2f}, and the ceiling is "
        f"{table.estimates['ours'][CEILING, NORMAL]:.2f}."
    )
    words = "In the paper's file, the six factors alone predict osteoporosis poorly"
    numbers = [_column(runs, "Normal accuracy")]
    to_settle = f"{WHOLE_FILE}."
    return Claim(
        words, answers[0], rules.POOR_PREDICTION, evidence, table.name, table.on, numbers, to_settle, answers[1:]
    )


def helps_real_data(survey: screening.Screening | None, asked: Asked) -> Claim:
    """The paper says that its method "can be applied to the real-life dataset for the increase in accuracy"."""
    words = "The transform can be applied to real-life data to improve prediction"
    if survey is None:
        evidence = "The survey of real people has not been downloaded, so this was not tested."
        to_settle = "The NHANES files: run fracturebook fetch."
        nothing = Source("other-cohort", "NHANES, not downloaded")
        return Claim(words, CANNOT_TELL, rules.REAL_GAIN, evidence, asked.table.name, nothing, (), to_settle)
    gain, *others = (screening.gain(result).iloc[0] for result in [survey.result, *survey.again])
    aucs = survey.result.summary(["AUC"])["ours"].droplevel("measure")
    evidence = (
        f"For osteoporosis by scan, the forest's AUC is {aucs[screening.FUZZY]:.2f} with the transform and "
        f"{aucs[screening.PLAIN]:.2f} without: a change of {screening.signed(gain)}. The paper speaks of "
        "accuracy, which says little when cases are rare. This is one survey and one of its classifiers, with our "
        "rough equivalents of the factors."
    )
    needed = people_needed(len(survey.people.y), gain["detectable"])
    to_settle = f"A standard run on about {needed:,} scanned people, which would show a gain of {USEFUL_GAIN} in AUC."
    answer = rules.real_gain(gain["answer"])
    again = [rules.real_gain(each["answer"]) for each in others]
    return Claim(words, answer, rules.REAL_GAIN, evidence, screening.TABLE, survey.people, (), to_settle, again)


def _column(runs: splits.Runs, measure: str) -> Table:
    table = splits.accuracies(runs)
    index = table.estimates.index
    kept = index.isin(CLASSIFIERS, level="row") & index.isin([measure], level="measure")
    return replace(table, estimates=table.estimates[kept], pictured=())
