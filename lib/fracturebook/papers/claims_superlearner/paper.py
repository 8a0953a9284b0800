"""What the paper printed, and the names that it gives its models."""

import pandas as pd

from fracturebook import data

CHAPTER = "claims_superlearner"
FORWARD = "Forward"
SUPER_LEARNER = "Super learner"
XGBOOST = "XGBoost"
LOGISTIC = "Logistic"  # ours, on every predictor
MACHINE_LEARNING = [SUPER_LEARNER, XGBOOST, "RUSBoost", "Random forest", "SVM"]
VALIDATION_SHARE = 0.2


def table(number: int) -> pd.DataFrame:
    return data.published_table(CHAPTER, f"Table {number}")


def printed(place: str, row: str, measure: str) -> str:
    return data.printed(CHAPTER, place, row, measure)
