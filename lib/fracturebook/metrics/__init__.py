"""Pure functions of outcomes and predictions. Of two outcome values, the higher is the event."""

from fracturebook.metrics.calibration import brier_score, calibration_line, net_benefit
from fracturebook.metrics.roc import auc, auc_interval, compare_auc

__all__ = ["auc", "auc_interval", "brier_score", "calibration_line", "compare_auc", "net_benefit"]
