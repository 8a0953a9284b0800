"""What thinning the training set does, with and without the correction."""

from collections.abc import Iterable, Sequence

from sklearn.base import BaseEstimator
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline

from fracturebook.data import Cohort
from fracturebook.evaluation import OutOfFold, prepared
from fracturebook.papers.claims_superlearner.paper import LOGISTIC
from fracturebook.papers.claims_superlearner.protocol import age_and_sex
from fracturebook.papers.shared import curves
from fracturebook.report import Exhibit, Table

BASELINE = "Age and sex"


def age_and_sex_only(model: BaseEstimator, cohort: Cohort) -> dict[str, BaseEstimator]:
    """`model` on age and sex alone, under its name. Empty if the cohort has neither."""
    columns = age_and_sex(cohort.X.columns)
    if not columns:
        return {}
    return {BASELINE: restricted(model, columns)}


def restricted(model: BaseEstimator, columns: Sequence[int]) -> BaseEstimator:
    """`model` on the columns at these positions."""
    return make_pipeline(make_column_transformer((prepared()[0], list(columns))), model)


def exhibits(result: OutOfFold, cohort: Cohort, drawn: Iterable[str]) -> list[Exhibit]:
    """Every contender's measures, and the curves of logistic regression and of those in `drawn`."""
    caption = "“Corrected” is undersampled, then Saerens."
    if result.threshold is not None:
        caption += f" Any net benefit is at a risk of {result.threshold:.1%}."
    return [
        Table("Undersampling", result.summary(result.measures), caption, cohort),
        curves("Undersampling curves", cohort, result.risks[[LOGISTIC, *drawn]]),
    ]
