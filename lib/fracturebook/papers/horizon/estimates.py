"""One cohort's risk by the horizon, estimated in right and wrong ways."""

import numpy as np
import pandas as pd

from fracturebook.data import FollowUp
from fracturebook.metrics import observed_risk
from fracturebook.numerics.follow_up import CENSORED, COMPETING, EVENT


def four_ways(follow_up: FollowUp) -> pd.Series:
    """The share with a fracture by three common shortcuts, and by the weights."""
    death_as_censoring = np.where(follow_up.status == COMPETING, CENSORED, follow_up.status)
    estimates = {
        "Ignoring time": np.mean(follow_up.status == EVENT),
        "Dropping the censored": follow_up.y[~follow_up.censored].mean(),
        "Kaplan-Meier": observed_risk(follow_up.time, death_as_censoring, follow_up.horizon),
        "Weights": follow_up.risk,
    }
    return pd.Series(estimates, name="Risk")
