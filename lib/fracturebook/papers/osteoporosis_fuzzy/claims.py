"""The paper's four claims, each with its evidence. Only the paper's own five classifiers count."""

from collections.abc import Mapping
from dataclasses import replace

from sklearn.base import BaseEstimator

from fracturebook.data import Cohort
from fracturebook.data.published import printed
from fracturebook.errors import InputError
from fracturebook.evaluation import OutOfFold
from fracturebook.papers.osteoporosis_fuzzy import diagnosis, rules, splits
from fracturebook.papers.osteoporosis_fuzzy.ceilings import ANY_FUNCTION
from fracturebook.papers.osteoporosis_fuzzy.paper import CHAPTER, CLASSIFIERS
from fracturebook.papers.osteoporosis_fuzzy.questions import CIRCULAR, DIAGNOSED, NORMAL, best
from fracturebook.report import Claim, Table
from fracturebook.report.sources import source_of

NO_CLASSIFIER = f"The claims are about the paper's classifiers. Keep one of {', '.join(CLASSIFIERS)} in `models`."


def raises_accuracy(published: Table, asked: Table, fair: OutOfFold) -> Claim:
    claim = f"The fuzzy transform raises accuracy for osteoporosis to {_headline(published)}"
    return _rise(claim, published, asked, fair)


def carries_over(published: Table, asked: Table, fair: OutOfFold) -> Claim:
    return _rise("The gain carries over to diabetes", published, asked, fair)


def _rise(claim: str, published: Table, asked: Table, fair: OutOfFold) -> Claim:
    theirs = _their_rows(asked)
    answer = rules.rise(
        diagnosis.fuzzy_gains(fair),
        best(theirs, DIAGNOSED, "high"),
        float(_headline(published)),
        source_of(asked.on).basis,
    )
    evidence = (
        f"Accuracy is {best(theirs, CIRCULAR):.2f} for the rules' own output. For the diagnosis it is at best "
        f"{best(theirs, DIAGNOSED):.2f} with the transform and {best(theirs, NORMAL):.2f} without."
    )
    return Claim(claim, answer, rules.RISE, evidence, asked.name, asked.on, [_column(published, "Fuzzy accuracy")])


def predicts_poorly(published: Table, asked: Table, fair: OutOfFold, ceiling: Table) -> Claim:
    theirs = _their_rows(asked)
    answer = rules.poor_prediction(
        best(theirs, NORMAL, "low"), best(theirs, NORMAL, "high"), float(fair.y.mean()), source_of(asked.on).basis
    )
    evidence = f"No function of them can pass {ceiling.estimates['ours'][ANY_FUNCTION, 'Accuracy']:.2f} on this file."
    if diagnosis.AGE in fair.predictions:
        evidence += f" One cut-off on age gives {fair.by_fold(diagnosis.AGE, 'Accuracy').mean():.2f}."
    claim = "The six factors alone predict osteoporosis poorly"
    numbers = [_column(published, "Normal accuracy")]
    return Claim(claim, answer, rules.POOR_PREDICTION, evidence, ceiling.name, asked.on, numbers)


def saves_time(
    models: Mapping[str, BaseEstimator], normal: Cohort, diagnosed: Cohort, repeats: int, seed: int
) -> Claim:
    theirs = {name: model for name, model in models.items() if name in CLASSIFIERS}
    if not theirs:
        raise InputError(NO_CLASSIFIER)
    saved = splits.time_saved(theirs, normal, diagnosed, repeats, seed)
    answer = rules.less_time(saved["low"], saved["high"], normal.basis)
    evidence = (
        f"Predicting the diagnosis from two columns instead of {normal.X.shape[1]} takes {1 - saved['ours']:.0%} of "
        "the time, not counting the transform itself."
    )
    return Claim("The transform saves computing time", answer, rules.LESS_TIME, evidence, "Table 5", normal)


def _headline(published: Table) -> str:
    return printed(CHAPTER, published.name, "RF", "Fuzzy accuracy")


def _their_rows(table: Table) -> Table:
    theirs = table.estimates[table.estimates.index.isin(CLASSIFIERS, level="row")]
    if theirs.empty:
        raise InputError(NO_CLASSIFIER)
    return replace(table, estimates=theirs)


def _column(table: Table, measure: str) -> Table:
    estimates = _their_rows(table).estimates
    return replace(table, estimates=estimates[estimates.index.isin([measure], level="measure")])
