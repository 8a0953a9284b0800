"""Side experiments by AUC: both codings, the rules alone and age alone, all predicting the recorded diagnosis."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sklearn.base import BaseEstimator
from sklearn.tree import DecisionTreeClassifier

from fracturebook.data import Cohort, fuzzy
from fracturebook.evaluation import BASE_RATE, OutOfFold, cross_validate
from fracturebook.papers import shared
from fracturebook.papers.osteoporosis_fuzzy.files import has_age
from fracturebook.papers.osteoporosis_fuzzy.method import filled
from fracturebook.papers.osteoporosis_fuzzy.paper import CLASSIFIERS
from fracturebook.report import Exhibit, Table

LOGISTIC = "Logistic, factors"
REFERENCE = "Forest, factors"
FUZZY_FOREST = "Forest, fuzzy"
RULES_ALONE = "Rules alone"
AGE = "Age, one cut-off"
CODINGS = ("alphabetical", "described")
MEASURES = ["Accuracy", "AUC", "Brier score", "Calibration slope", "Calibration intercept"]


def under(coding: str, name: str) -> str:
    """The label of a model that was run under one of the codings."""
    return f"{name} ({coding})"


def added(models: Mapping[str, BaseEstimator]) -> dict[str, BaseEstimator]:
    """The models that are not the paper's, ready to take the factors."""
    return {name: filled(model) for name, model in models.items() if name not in CLASSIFIERS}


def under_both_codings(
    on_factors: Mapping[str, BaseEstimator],
    on_scores: Mapping[str, BaseEstimator],
    cohort: Cohort,
    names: Sequence[str],
    coding: str,
    cv_repeats: int,
    seed: int,
) -> OutOfFold:
    """Cross-validate `on_factors` under `coding`, `on_scores` under each coding, and one cut-off on age."""
    contests = [(on_factors, fuzzy.encode_factors(cohort.X, names, coding))]
    for each in CODINGS:
        labelled = {under(each, name): model for name, model in on_scores.items()}
        contests.append((labelled, fuzzy.encode_factors(cohort.X, names, each)))
    if has_age(cohort):
        contests.append(({AGE: filled(DecisionTreeClassifier(max_depth=1))}, cohort.X[["Age"]]))
    # The folds follow from the outcome, the groups and the seed, so every contest has the same ones.
    results = [
        cross_validate(models, X, cohort.y, cohort.groups, n_repeats=cv_repeats, seed=seed) for models, X in contests
    ]
    predictions = {name: risks for result in results for name, risks in result.predictions.items()}
    return replace(results[0], predictions=predictions)


def of_osteoporosis(result: OutOfFold, cohort: Cohort, coding: str) -> list[Exhibit]:
    other_coding = [under(each, name) for each in CODINGS if each != coding for name in (FUZZY_FOREST, RULES_ALONE)]
    drawn = result.risks.drop(columns=[BASE_RATE, LOGISTIC, *other_coding], errors="ignore")
    caption = "Each model's AUC less that of the forest on the factors."
    return [
        Table("Predicting the diagnosis", result.summary(MEASURES), "Cross-validated, with 95% intervals.", cohort),
        Table("Gain over the plain factors", result.compare(REFERENCE), caption, cohort),
        shared.curves("Osteoporosis curves", cohort, drawn),
    ]


def of_diabetes(result: OutOfFold, cohort: Cohort) -> list[Exhibit]:
    caption = "Each model's AUC less that of the forest on the symptoms."
    return [
        Table("Predicting diabetes", result.summary(MEASURES), "Cross-validated, with 95% intervals.", cohort),
        Table("Gain on diabetes", result.compare(REFERENCE), caption, cohort),
        shared.curves("Diabetes curves", cohort, result.risks.drop(columns=BASE_RATE)),
    ]
