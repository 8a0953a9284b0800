"""The values that a measure can take, and how it is printed."""

from dataclasses import dataclass
from math import inf


@dataclass(frozen=True)
class Scale:
    """A range is cut off at `lowest` and `highest`. With no `decimals`, about three digits are shown."""

    lowest: float = -inf
    highest: float = inf
    decimals: int | None = None
    is_p_value: bool = False


ANY = Scale()
POSITIVE = Scale(0)
SHARE = Scale(0, 1)
P_VALUE = Scale(0, 1, is_p_value=True)
BRIER = Scale(0, 1, decimals=4)  # a rare outcome's scores differ in the fourth

# The measures that the library itself names. A table gives the scales of its others.
KNOWN = {
    **dict.fromkeys(["AUC", "Average precision", "Accuracy", "Recall", "Weighted F1"], SHARE),
    "Brier score": BRIER,
    "Brier score difference": Scale(decimals=4),
}
