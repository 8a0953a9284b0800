"""The methods paragraph of a report. It claims only what was done."""

import platform
from collections.abc import Sequence
from importlib.metadata import version

import xgboost

from fracturebook.cohort.choices import MODELS
from fracturebook.data.cohort import Cohort, escape_markdown
from fracturebook.evaluation.answers import USEFUL_GAIN
from fracturebook.numerics.follow_up import COMPETING

PACKAGES = ("fracturebook", "scikit-learn", "statsmodels", "numpy", "scipy", "pandas", "tableone")


def methods_paragraph(
    cohort: Cohort,
    names: Sequence[str],
    *,
    seed: int,
    folds: int,
    repeats: int,
    trees: int,
    evaluations: int,
    rows: int,
    kernel_rows: int,
    validated: bool,
) -> str:
    """The arguments are those of the run, as Markdown."""
    sentences = [
        f"We analysed {len(cohort.y):,} rows with {cohort.y.sum():,} events and {cohort.X.shape[1]} candidate "
        "predictors.",
        f"Models were evaluated by {repeats} × {folds}-fold stratified cross-validation with seed {seed}, keeping "
        "matched sets, named groups, repeated patients and copies of a record in one fold, in inner splits too.",
        "Inside each training fold, missing numbers were replaced by the median, numbers were standardised, categories "
        "were encoded as indicators with missing as a level, and all selection, tuning and calibration was done.",
        f"The models were: {'; '.join(f'{name} ({MODELS[name]})' for name in names)}.",
    ]
    if follow_up := cohort.follow_up:
        sentences.append(
            f"The outcome was the event by time {follow_up.horizon:g}"
            f"{', with a competing event as a non-case' if COMPETING in follow_up.status else ''}. Classifiers were "
            "trained, and all models judged, with inverse probability of censoring weights from a Kaplan-Meier curve, "
            "which for training came from the training fold alone. Censoring was assumed to be independent of the "
            "predictors and the outcome."
        )
    if {"forest", "xgboost", "superlearner"} & set(names):
        sentences.append(f"Forests and boosting had {trees} trees.")
    if "tsdpso_svm" in names:
        sentences.append(f"The swarm had at most {evaluations} evaluations.")
    if len(cohort.y) > min(rows, kernel_rows):
        sentences.append(
            f"Any spline, stepwise, forest or rusboost was trained on at most {rows:,} rows, and any svm, pcvm, ann, "
            f"superlearner or tsdpso_svm on at most {kernel_rows:,}, with the rarer class given up to half and the "
            "risks corrected for that; every row was scored."
        )
    if "cox" in names and len(cohort.y) > rows:
        sentences.append(f"Cox coefficients came from a random sample of at most {rows:,} rows.")
    software = ", ".join(f"{name} {version(name)}" for name in PACKAGES)
    sentences += [
        "Measures are means over folds. Their variances come from each person's influence (DeLong's method for the "
        "AUC), summed within groups and enlarged for the overlap of training sets.",
        f"Gains in AUC were tested with Holm's correction, and a gain of {USEFUL_GAIN} was taken as useful.",
        "Performance was not examined by subgroup, and no final model is supplied.",
        "The second cohort was scored once, without recalibration."
        if validated
        else "There was no external validation.",
        f"Software: Python {platform.python_version()}, {software}, xgboost {xgboost.__version__}.",
    ]
    return escape_markdown(" ".join(sentences))
