"""The models of the fair tests, and the fuller tables of one cross-validated cohort."""

from sklearn.base import BaseEstimator, clone
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline

from fracturebook.data import Cohort
from fracturebook.evaluation import BASE_RATE, OutOfFold, prepared
from fracturebook.papers import shared
from fracturebook.papers.diabetes_pcvm.factors import papers_list
from fracturebook.papers.diabetes_pcvm.protocol import OUR_PCVM, PCVM, RIVALS
from fracturebook.report import Exhibit, Picture, Table

BASELINE = "Age, sex and bone density"
# As the simulator names them, and as NHANES does.
BASELINE_COLUMNS = (["Age", "Sex", "BMD3"], ["Age", "Male", "Femoral neck BMD"])
ALL_FACTORS = "LR, all factors"
PAPERS_FACTORS = "LR, the paper's 17"
BOOKS_MODELS = [*RIVALS, PCVM, OUR_PCVM, BASELINE, ALL_FACTORS, PAPERS_FACTORS]
DRAWN = ["LR", "XGBoost", PCVM, OUR_PCVM]  # more curves than these cannot be told apart


def tuned_for_auc(model: BaseEstimator) -> BaseEstimator:
    """A copy of a model. If it is a search over settings, it now chooses them by AUC."""
    copy = clone(model)
    return copy.set_params(scoring="roc_auc") if "scoring" in copy.get_params() else copy


def clinicians_baseline(logistic: BaseEstimator, cohort: Cohort) -> dict[str, BaseEstimator]:
    """Logistic regression on age, sex and the femoral neck's density; or nothing, if the cohort lacks any of them."""
    for columns in BASELINE_COLUMNS:
        if set(columns) <= set(cohort.X):
            return {BASELINE: _on(columns, logistic)}
    return {}


def with_papers_factors(logistic: BaseEstimator, cohort: Cohort) -> dict[str, BaseEstimator]:
    """Logistic regression on just the paper's 17 factors, by name; or nothing, if the cohort lacks any of them."""
    factors = papers_list()
    return {PAPERS_FACTORS: _on(factors, logistic)} if set(factors) <= set(cohort.X) else {}


def in_full(fair: OutOfFold, patients: Cohort) -> list[Exhibit]:
    """Each model's calls and risks, and how they compare with PCVM's."""
    calls = fair.summary(["Accuracy", "Weighted F1", "Recall", "Average precision"])
    caption = "Cross-validated."
    if "Net benefit" in fair.measures:
        caption += f" Net benefit is at a risk of {fair.threshold:.0%}, the share with the outcome."
    return [
        Table("One task for all", calls, "Fracture or not. Recall is the share of fractures found.", patients),
        Table("Ranking and calibration", fair.summary(fair.measures), caption, patients),
        *against_pcvm("Against PCVM", fair, patients),
        curves("Curves on one task", fair, patients),
    ]


def against_pcvm(name: str, result: OutOfFold, cohort: Cohort) -> list[Table]:
    """The paper's rivals, and apart from them ours and the reader's, so that these change no rival's p-value."""
    others = [model for model in result.predictions if model not in (BASE_RATE, PCVM, *RIVALS)]
    caption = "Each model's AUC less PCVM's. A positive number favours the other model."
    tables = [Table(name, result.compare(PCVM, rivals=RIVALS), caption, cohort)]
    if others:
        tables.append(Table(f"{name}: models not in the paper", result.compare(PCVM, rivals=others), caption, cohort))
    return tables


def curves(name: str, result: OutOfFold, cohort: Cohort) -> Picture:
    chosen = [model for model in DRAWN if model in result.predictions]
    added = [model for model in result.predictions if model not in (BASE_RATE, *BOOKS_MODELS)]
    return shared.curves(name, cohort, result.risks[[*chosen, *added]])


def _on(columns: list[str], model: BaseEstimator) -> BaseEstimator:
    return make_pipeline(make_column_transformer((prepared()[0], columns)), model)
