"""The rules that decide the paper's claims, each with its wording."""

import pandas as pd

from fracturebook.report import judge

CLAIMED_LEAD = 0.05

BEST_OPTIMISER = (
    "Supported if TSDPSO loses to no rival on any function, centred or moved, and beats each on most. Not supported if "
    "some rival beats it more often than it beats that rival."
)


def best_optimiser(wins: pd.Series, losses: pd.Series, contests: int) -> str:
    """`wins` and `losses` are TSDPSO's against each rival, in so many `contests` with each."""
    return judge(not losses.any() and bool((wins > contests / 2).all()), bool((losses > wins).any()))


LEADS_IN_AUC = (
    "We read 5% as 0.05. Supported if TSDPSO-SVM leads every tuned rival by that much on the real cohort. Not "
    "supported if the interval for its lead over some rival stops short of that, while the best rival leaves room "
    "for it under an AUC of 1. This judges the method in general; on the paper's own patients, we cannot tell."
)


def leads_in_auc(leads: pd.Series, upper_limits: pd.Series, best_rival_auc: float) -> str:
    """`leads` are TSDPSO-SVM's over each rival, and `upper_limits` the tops of their intervals."""
    has_room = best_rival_auc < 1 - CLAIMED_LEAD
    return judge(bool(leads.min() >= CLAIMED_LEAD), bool(upper_limits.min() < CLAIMED_LEAD) and has_room)


ACCURATE_AT_EVERY_AGE = "Only the paper's patients or its tables could decide this, or its finding that age matters."
