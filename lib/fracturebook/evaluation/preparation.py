"""Imputation, scaling and encoding as pipeline steps, so that they are learned inside each fold."""

from sklearn.base import BaseEstimator
from sklearn.compose import ColumnTransformer, make_column_selector
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler


def prepared(*steps: BaseEstimator, scaler: BaseEstimator | None = None) -> Pipeline:
    """A pipeline for a DataFrame: fill gaps with the median, scale, turn text into indicators, then `steps`."""
    numbers = make_pipeline(SimpleImputer(strategy="median", keep_empty_features=True), scaler or StandardScaler())
    text = OneHotEncoder(drop="first", handle_unknown="ignore", sparse_output=False)
    columns = ColumnTransformer(
        [
            ("numbers", numbers, make_column_selector(dtype_include="number")),
            ("text", text, make_column_selector(dtype_exclude="number")),
        ],
        verbose_feature_names_out=False,
    )
    return make_pipeline(columns, *steps)
