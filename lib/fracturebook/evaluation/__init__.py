"""The one fair protocol: every learned step inside the folds, and a model with no predictors beside the rest."""

from fracturebook.evaluation.cross_validation import cross_validate
from fracturebook.evaluation.held_out import held_out, held_out_summary, refit, validate
from fracturebook.evaluation.out_of_fold import STANDARD_MEASURES, OutOfFold
from fracturebook.evaluation.pooling import pool
from fracturebook.evaluation.prediction import BASE_RATE, within_sets
from fracturebook.evaluation.preparation import prepared
from fracturebook.evaluation.repeats import repeat
from fracturebook.models.fitting import fit_for_risk
from fracturebook.numerics.folds import make_folds

__all__ = [
    "BASE_RATE",
    "STANDARD_MEASURES",
    "OutOfFold",
    "cross_validate",
    "fit_for_risk",
    "held_out",
    "held_out_summary",
    "make_folds",
    "pool",
    "prepared",
    "refit",
    "repeat",
    "validate",
    "within_sets",
]
