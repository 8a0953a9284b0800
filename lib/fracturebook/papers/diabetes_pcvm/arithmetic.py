"""What the paper's best scores mean in patients."""

import numpy as np
import pandas as pd

from fracturebook.data import published_table
from fracturebook.papers.diabetes_pcvm.protocol import PCVM, SCORES

HALF_A_DIGIT = 0.005


def group_sizes() -> tuple[int, int]:
    """How many of the paper's patients had a fracture, and how many had none."""
    counts = published_table("diabetes_pcvm", "Table 2").loc["Patients"]
    return int(counts["Fracture n"]), int(counts["Osteoporosis n"] + counts["Neither n"])


def weighted_scores(cases: int, others: int) -> pd.DataFrame:
    """Precision, recall and F1, weighted by class size, for every count of cases `flagged` and of false `alarms`."""
    flagged, alarms = np.indices((cases + 1, others + 1)).reshape(2, -1)
    everyone = cases + others
    table = pd.DataFrame({"flagged": flagged, "alarms": alarms, "Precision": 0.0, "Recall": 0.0, "F1": 0.0})
    for size, right, called in (
        (cases, flagged, flagged + alarms),
        (others, others - alarms, everyone - flagged - alarms),
    ):
        table["Precision"] += size / everyone * right / np.maximum(called, 1)
        table["Recall"] += right / everyone
        table["F1"] += size / everyone * 2 * right / (size + called)
    return table


def flagged_at_face_value() -> tuple[int, int]:
    """The fewest and the most fractures flagged that round to PCVM's three scores, at the whole cohort's scale."""
    printed = published_table("diabetes_pcvm", "Table 3").loc[PCVM]
    possible = weighted_scores(*group_sizes())
    fits = ((possible[SCORES] - printed[SCORES]).abs() <= HALF_A_DIGIT).all(axis=1)
    flagged = possible["flagged"][fits]
    return int(flagged.min()), int(flagged.max())
