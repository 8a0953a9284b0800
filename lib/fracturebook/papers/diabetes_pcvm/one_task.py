"""The fair test, in which every model is asked the same question: fracture or not."""

from sklearn.base import BaseEstimator, clone
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline

from fracturebook.data import Cohort
from fracturebook.evaluation import BASE_RATE, OutOfFold, prepared
from fracturebook.papers import shared
from fracturebook.papers.diabetes_pcvm.factors import papers_list
from fracturebook.papers.diabetes_pcvm.protocol import RIVALS
from fracturebook.report import Exhibit, Picture, Table

SHRUNK = "PCVM with shrinkage"
ALL_FACTORS = "LR, all factors"
PAPERS_FACTORS = "LR, the paper's 17"
BOOKS_MODELS = [*RIVALS, "PCVM", SHRUNK, ALL_FACTORS, PAPERS_FACTORS]
DRAWN = ["LR", "XGBoost", "PCVM", SHRUNK]  # more curves than these cannot be told apart


def tuned_for_auc(model: BaseEstimator) -> BaseEstimator:
    """A copy of a model. If it is a search over settings, it now chooses them by AUC."""
    copy = clone(model)
    return copy.set_params(scoring="roc_auc") if "scoring" in copy.get_params() else copy


def with_papers_factors(logistic: BaseEstimator, cohort: Cohort) -> dict[str, BaseEstimator]:
    """Logistic regression on just the paper's 17 factors, by name; or nothing, if the cohort lacks any of them."""
    factors = papers_list()
    if not set(factors) <= set(cohort.X):
        return {}
    return {PAPERS_FACTORS: make_pipeline(make_column_transformer((prepared()[0], factors)), logistic)}


def calls(fair: OutOfFold, patients: Cohort) -> Table:
    """How often each model's yes or no is right."""
    estimates = fair.summary(["Accuracy", "Weighted F1", "Recall", "Average precision"])
    caption = "Fracture or not. Compare each weighted F1 with that of no predictors."
    return Table("One task for all", estimates, caption, patients)


def risks(fair: OutOfFold, patients: Cohort) -> list[Exhibit]:
    """How good each model's risks are, and how they compare with PCVM's."""
    caption = "Means over folds."
    if "Net benefit" in fair.measures:
        caption += f" Net benefit is at a risk of {fair.threshold:.0%}, the share with the outcome."
    gaps = "Each model's AUC less PCVM's. A positive number favours the other model."
    return [
        Table("Ranking and calibration", fair.summary(fair.measures), caption, patients),
        Table("Against PCVM", fair.compare("PCVM"), gaps, patients),
        _curves("Curves on one task", fair, patients),
    ]


def on_real_people(real: OutOfFold, people: Cohort) -> list[Exhibit]:
    """The same tables and curves for a public cohort."""
    yes_or_no = real.summary(["Weighted F1", "Recall", "Average precision"])
    return [
        Table("Real people", real.summary(real.measures), "The same fair test.", people),
        Table("Real people, yes or no", yes_or_no, "Calls at a risk of 0.5, and average precision.", people),
        Table("Real people, against PCVM", real.compare("PCVM"), "Each model's AUC less PCVM's.", people),
        _curves("Real curves", real, people),
    ]


def _curves(name: str, result: OutOfFold, cohort: Cohort) -> Picture:
    chosen = [model for model in DRAWN if model in result.predictions]
    added = [model for model in result.predictions if model not in (BASE_RATE, *BOOKS_MODELS)]
    return shared.curves(name, cohort, result.risks[[*chosen, *added]])
