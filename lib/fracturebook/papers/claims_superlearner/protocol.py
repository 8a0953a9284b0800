"""The paper's protocol, for the audits that need it again on another cohort. The notebook spells out the same steps."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.model_selection import GridSearchCV

from fracturebook.data import Cohort
from fracturebook.evaluation import fit_for_risk, make_folds, prepared
from fracturebook.metrics import prior_correction
from fracturebook.models import OneSidedUndersampler, SuperLearner
from fracturebook.papers.claims_superlearner.paper import SUPER_LEARNER, VALIDATION_SHARE

AGE_AND_SEX = ("age", "female", "male", "sex", "gender")


@dataclass(frozen=True)
class Parts:
    """A cohort after the paper's split. `X_thinned` and `X_validation` are the predictors as numbers."""

    thinned: Cohort
    X_thinned: pd.DataFrame
    validation: Cohort
    X_validation: pd.DataFrame
    prevalence: float  # in the training set, before thinning


def age_and_sex(columns: Iterable[str]) -> list[int]:
    """The positions of the columns that hold age or sex, going by their names.

    >>> age_and_sex(["Age", "Agents", "sex_male"])
    [0, 2]
    """
    return [place for place, name in enumerate(columns) if name.lower().partition("_")[0] in AGE_AND_SEX]


def split_and_thin(cohort: Cohort, seed: int) -> Parts:
    train, validation = cohort.split(VALIDATION_SHARE, seed)
    encoder = prepared(scaler="passthrough").set_output(transform="pandas").fit(train.X)
    sampler = OneSidedUndersampler(random_state=seed).fit(encoder.transform(train.X), train.y)
    thinned = train.take(sampler.sample_indices_)
    return Parts(thinned, encoder.transform(thinned.X), validation, encoder.transform(validation.X), train.y.mean())


def validation_risks(
    parts: Parts, ensemble: SuperLearner, models: Mapping[str, BaseEstimator], seed: int
) -> pd.DataFrame:
    """Fit copies of the ensemble and its rivals, and give each one's corrected risks for the validation set."""
    thinned = parts.thinned
    refitted = clone(ensemble).fit(parts.X_thinned, thinned.y, thinned.groups)
    fitted: dict[str, Any] = {**refitted.named_estimators_, SUPER_LEARNER: refitted}
    folds = make_folds(thinned.y, thinned.groups, ensemble.cv, random_state=seed)
    for name, model in models.items():
        # A search holds the folds of the cohort that it was written for.
        rival = clone(model).set_params(cv=folds) if isinstance(model, GridSearchCV) else model
        fitted[name] = fit_for_risk(rival, parts.X_thinned, thinned.y, thinned.groups, seed)
    raw = pd.DataFrame({name: model.predict_proba(parts.X_validation)[:, 1] for name, model in fitted.items()})
    return raw.apply(prior_correction, args=(thinned.y.mean(), parts.prevalence))
