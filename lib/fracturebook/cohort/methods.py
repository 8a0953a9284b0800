"""The methods paragraph of a report. It claims only what was done."""

import platform
from collections.abc import Iterator, Sequence
from importlib.metadata import version

from fracturebook.cohort.choices import MODELS
from fracturebook.cohort.conclusions import REGRESSIONS
from fracturebook.cohort.loading import UserCohort
from fracturebook.cohort.odds import imputation_count
from fracturebook.data.cohort import escape_markdown
from fracturebook.evaluation import OutOfFold
from fracturebook.evaluation.answers import USEFUL_GAIN
from fracturebook.numerics.follow_up import COMPETING

PACKAGES = ("fracturebook", "scikit-learn", "statsmodels", "numpy", "scipy", "pandas")
COSTLY = ("spline", "stepwise", "forest", "rusboost")
COSTLIEST = ("svm", "pcvm", "ann", "superlearner", "tsdpso_svm")


def methods_paragraph(
    cohort: UserCohort,
    result: OutOfFold,
    *,
    seed: int,
    sizes: dict[str, int],
    threshold: float | None,
    by: Sequence[str],
    has_odds_ratios: bool,
    validated: bool,
) -> str:
    """The arguments are those of the run, as Markdown. `sizes` are the arguments of `build_models`."""
    names = [name for name in result.predictions if name in MODELS]
    sentences = [*_design(cohort, result, seed), *_models(cohort, names, **sizes)]
    if result.failures:
        sentences.append(f"These failed, and were left out: {', '.join(result.failures)}.")
    sentences.append(
        "Measures are means over folds; the calibration slope was fitted across the folds, with an intercept for each. "
        "Variances come from each person's influence (DeLong's method for the AUC), summed within groups and enlarged "
        "for the overlap of training sets."
    )
    if rivals := len(result.predictions) - 2:
        correction = " with Holm's correction" if rivals > 1 else ""
        sentences.append(f"Gains in AUC were tested{correction}, and a gain of {USEFUL_GAIN} was taken as useful.")
    if cohort.sets is None:
        sentences.append("Calibration was drawn as a restricted cubic spline of the log-odds, with four knots.")
    if threshold is not None:
        sentences.append(
            f"People were flagged at a risk of {100 * threshold:g}% or more; shares have Wilson's intervals."
        )
    sentences += [
        f"Performance was examined by {' and by '.join(by)}." if by else "Performance was not examined by subgroup.",
        "Each predictor was shuffled among held-out rows to show what the model with the highest AUC leans on.",
    ]
    if has_odds_ratios:
        sentences.append("Odds ratios came from a separate, unpenalised regression on all rows.")
    if has_odds_ratios and (count := imputation_count(cohort)):
        sentences.append(
            f"For them, values assumed missing at random were imputed {count} times by chained equations that included "
            "the outcome (predictive mean matching; linear probabilities for three or more categories), and pooled by "
            "Rubin's rules."
        )
    sentences += [
        f"The final model is the {REGRESSIONS['logistic' if cohort.sets is None else 'conditional']}, refitted on "
        "all rows.",
        "A second cohort was scored once, without recalibration." if validated else "There was no external validation.",
        f"Software: {', '.join(_software(names))}.",
    ]
    return escape_markdown(" ".join(sentences))


def _design(cohort: UserCohort, result: OutOfFold, seed: int) -> Iterator[str]:
    yield (
        f"We analysed {len(cohort.y):,} rows with {cohort.y.sum():,} events and {cohort.X.shape[1]} candidate "
        "predictors."
    )
    if follow_up := cohort.follow_up:
        yield (
            f"The outcome was the event by time {follow_up.horizon:g}"
            f"{', with a competing event as a non-case' if COMPETING in follow_up.status else ''}. Classifiers were "
            "trained, and all models judged, with inverse probability of censoring weights from a Kaplan-Meier curve, "
            "which for training came from the training fold alone. Censoring was assumed to be independent of the "
            "predictors and the outcome."
        )
    folds = len(result.first_round)
    yield (
        f"Models were evaluated by {len(result.folds) // folds} × {folds}-fold stratified cross-validation with seed "
        f"{seed}."
    )
    if cohort.groups is not None and len(set(cohort.groups)) < len(cohort.y):
        together = "Matched sets" if cohort.sets is not None else "Rows of one group, and copies of a record,"
        yield f"{together} stayed in one fold, in inner splits too."
    steps = []
    if cohort.X.select_dtypes("number").isna().any(axis=None):
        steps.append("missing numbers were replaced by the median")
    if len(cohort.X.select_dtypes("number").columns):
        steps.append("numbers were standardised")
    if len(cohort.X.select_dtypes(exclude="number").columns):
        steps.append("categories were encoded as indicators, with any gaps as a level")
    yield f"Every learned step was inside the training fold: {'; '.join(steps)}."


def _models(
    cohort: UserCohort, names: Sequence[str], trees: int, evaluations: int, rows: int, kernel_rows: int
) -> Iterator[str]:
    yield f"The models were: {'; '.join(f'{name} ({MODELS[name]})' for name in names)}."
    for score in cohort.scores:
        yield f"The existing score {score} was entered in a regression alone, and in one with the predictors."
    if {"forest", "xgboost", "superlearner"} & set(names):
        yield f"Tree ensembles had {trees} trees."
    if "tsdpso_svm" in names:
        yield f"The swarm had at most {evaluations} evaluations."
    for kinds, limit in ((COSTLY, rows), (COSTLIEST, kernel_rows)):
        if len(cohort.y) > limit and (capped := [name for name in names if name in kinds]):
            yield (
                f"At most {limit:,} rows trained {', '.join(capped)}, with the rarer class given up to half and the "
                "risks corrected for that; every row was scored."
            )
    if "cox" in names and len(cohort.y) > rows:
        yield f"Cox coefficients came from a random sample of at most {rows:,} rows."
    yield "Nothing else was done about class imbalance."


def _software(names: Sequence[str]) -> Iterator[str]:
    yield f"Python {platform.python_version()}"
    yield from (f"{name} {version(name)}" for name in PACKAGES)
    if "xgboost" in names:
        import xgboost  # its package has two names

        yield f"xgboost {xgboost.__version__}"
