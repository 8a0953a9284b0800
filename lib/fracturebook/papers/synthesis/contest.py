"""Run every method on one cohort."""

from collections.abc import Mapping
from dataclasses import replace

from sklearn.base import BaseEstimator
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from fracturebook.cohort.models import build_models
from fracturebook.data import Cohort
from fracturebook.evaluation import OutOfFold, cross_validate, prepared
from fracturebook.models import FuzzyTransformer

COX = "cox"
CLINICIANS = "Age, sex and bone density"
CLINICIANS_COLUMNS = ["Age", "Female", "Femoral neck BMD"]


def head_to_head(models: Mapping[str, BaseEstimator], cohort: Cohort, folds: int, repeats: int, seed: int) -> OutOfFold:
    """Matched sets add conditional regression, and three or more yes/no risk factors add the fuzzy transform.

    Follow-up adds Cox regression and the clinician's baseline. A model that cannot take the weights for censoring is
    then left out, and named in the result's `failures`.
    """
    everyone = dict(models) if cohort.sets is None else {**build_models(["conditional"], seed), **models}
    followed = cohort.follow_up is not None
    if followed:
        everyone |= build_models([COX], seed)
        three = make_column_transformer((prepared()[0], CLINICIANS_COLUMNS))
        everyone[CLINICIANS] = make_pipeline(three, LogisticRegression(max_iter=1000))
    X = cohort.X.replace({"Yes": 1.0, "No": 0.0}).infer_objects()
    factors = [name for name in X if set(X[name].dropna()) == {0, 1} and name != "Male"]
    if len(factors) >= 3:
        condense = make_pipeline(SimpleImputer(strategy="most_frequent"), FuzzyTransformer())
        columns = make_column_transformer((condense, factors), (prepared()[0], list(X.columns.drop(factors))))
        everyone["fuzzy"] = make_pipeline(columns, LogisticRegression(max_iter=1000))
    return cross_validate(
        everyone, replace(cohort, X=X), n_splits=folds, n_repeats=repeats, seed=seed, keep_going=followed
    )
