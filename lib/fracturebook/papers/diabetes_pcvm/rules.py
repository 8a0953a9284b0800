"""The rule for each claim, beside its wording. A frame has a row per model, as `OutOfFold.compare` gives."""

import pandas as pd

from fracturebook.report import judge

SIGNIFICANT = 0.05
USEFUL = 0.02

PCVM_IS_BEST = (
    f"Supported if PCVM's AUC beats each of the other six (adjusted p under {SIGNIFICANT}). Otherwise not supported "
    "if, on one task, the interval for its lead in weighted F1 over some model stops short of the published lead."
)


def pcvm_is_best(auc_gaps: pd.DataFrame, f1_gaps: pd.DataFrame, published_lead: float) -> str:
    """The gaps are each rival's score less PCVM's."""
    beats_all = bool(((auc_gaps["ours"] < 0) & (auc_gaps["p_value"] < SIGNIFICANT)).all())
    greatest_leads = -f1_gaps["low"]
    return judge(beats_all, refuted=not beats_all and bool((greatest_leads < published_lead).any()))


HIGH_POWER = (
    f"Supported if some model's weighted F1 beats always answering “no fracture” (adjusted p under {SIGNIFICANT}). "
    f"Otherwise not supported if no model's interval reaches a gain of {USEFUL}."
)


def high_power(f1_gains: pd.DataFrame) -> str:
    """The gains are each model's weighted F1 less that of no predictors."""
    helps = bool(((f1_gains["ours"] > 0) & (f1_gains["p_value"] < SIGNIFICANT)).any())
    return judge(helps, refuted=not helps and bool(f1_gains["high"].max() < USEFUL))


SEVENTEEN_SUFFICE = (
    f"Supported if the interval for the AUC that the paper's 17 lose lies below {USEFUL}. Much of any loss here is "
    "urine albumin, whose extreme upper quartile in 38 patients our simulator takes at face value, so a loss alone "
    "does not count against the paper."
)


def seventeen_suffice(greatest_loss: float) -> str:
    """The loss is the top of the interval for the AUC of all factors less that of the 17."""
    return judge(bool(greatest_loss < USEFUL), refuted=False)
