"""The regression that was validated, refitted on everyone."""

from typing import Literal

import pandas as pd

from fracturebook.cohort.columns import named
from fracturebook.cohort.equation import Category, Equation, Number, Source
from fracturebook.cohort.loading import UserCohort
from fracturebook.cohort.models import build_models
from fracturebook.evaluation import refit


def final_model(cohort: UserCohort) -> Equation:
    """Logistic regression, or conditional for matched sets, prepared and penalised as `compare` validates it.

    Parameters
    ----------
    cohort : Cohort
        From `load_cohort`.

    Returns
    -------
    Equation
        Its `model_dump_json()` is the text of model.json.
    """
    kind: Literal["logistic", "conditional"] = "logistic" if cohort.sets is None else "conditional"
    fitted = refit(build_models([kind], seed=0)[kind], cohort)
    columns = {name: list(used) for name, _, used in fitted[0].transformers_}
    steps = fitted[0].named_transformers_
    coefficients = iter(fitted[-1].coef_.ravel())  # numbers first, then the indicators of each category

    numbers = []
    imputer, scaler = steps["numbers"]
    for place, name in enumerate(columns["numbers"]):
        fill = imputer.statistics_[place]
        seen = cohort.X[name].fillna(fill)
        scaling = {"fill": fill, "mean": scaler.mean_[place], "scale": scaler.scale_[place]}
        numbers.append(
            Number(name=name, coefficient=next(coefficients), lowest=seen.min(), highest=seen.max(), **scaling)
        )

    categories = []
    for place, name in enumerate(columns["text"]):
        first, *others = steps["text"].categories_[place]
        effects = {first: 0.0} | {level: next(coefficients) for level in others}
        known = {level: effect for level, effect in effects.items() if pd.notna(level)}
        gaps = [effect for level, effect in effects.items() if pd.isna(level)]
        if_missing = gaps[0] if gaps else known[fitted[0].levels_[name][0]]
        categories.append(Category(name=name, coefficients=known, if_missing=if_missing))

    def column(role: str) -> str | None:
        return next(iter(named(cohort.columns, role)), None)

    predictors = [line for line in cohort.columns if line.role == "predictor"]
    return Equation(
        format_version=1,
        model=kind,
        outcome=named(cohort.columns, "outcome")[0],
        event=cohort.event,
        horizon=cohort.follow_up.horizon if cohort.follow_up else None,
        time=column("time") if cohort.follow_up else None,
        competing=column("competing") if cohort.follow_up else None,
        strata=column("strata"),
        sampled_on_outcome=cohort.sampled_on_outcome,
        intercept=fitted[-1].intercept_[0] if kind == "logistic" else 0,
        columns=[Source.model_validate(line, from_attributes=True) for line in predictors],
        numbers=numbers,
        categories=categories,
    )
