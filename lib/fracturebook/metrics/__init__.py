"""Pure functions of outcomes and predictions. Of two outcome values, the higher is the event."""

from fracturebook.metrics.agreement import hosmer_lemeshow, icc, risk_groups
from fracturebook.metrics.calibration import brier_score, calibration_line, net_benefit, prior_correction
from fracturebook.metrics.horizon import auc_at, brier_at, observed_risk
from fracturebook.metrics.matched import concordance, within_set_probabilities
from fracturebook.metrics.roc import auc, auc_interval, compare_auc, youden
from fracturebook.metrics.sample_size import required_sample_size

__all__ = [
    "auc",
    "auc_at",
    "auc_interval",
    "brier_at",
    "brier_score",
    "calibration_line",
    "compare_auc",
    "concordance",
    "hosmer_lemeshow",
    "icc",
    "net_benefit",
    "observed_risk",
    "prior_correction",
    "required_sample_size",
    "risk_groups",
    "within_set_probabilities",
    "youden",
]
