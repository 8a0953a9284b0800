"""What a comparison of two models can conclude."""

import math

from scipy.special import ndtri

BETTER = "better"
WORSE = "worse"
NO_USEFUL_GAIN = "no useful gain"
CANNOT_TELL = "cannot tell"
USEFUL_GAIN = 0.02  # in AUC
LEVEL = 0.05
POWER = 0.8


def answer(gain: float, high: float, p_value: float, useful: float = USEFUL_GAIN) -> str:
    """One of four answers, from a gain, its upper limit and its p-value. Higher must mean better.

    >>> answer(0.004, 0.015, 0.5), answer(0.004, 0.03, 0.5)
    ('no useful gain', 'cannot tell')
    """
    if p_value < LEVEL:
        return BETTER if gain > 0 else WORSE
    return NO_USEFUL_GAIN if high < useful else CANNOT_TELL


def detectable_gain(standard_error: float, rivals: int = 1) -> float:
    """The true gain that a study with this error would find four times in five, among so many rivals."""
    return float((ndtri(1 - LEVEL / 2 / rivals) + ndtri(POWER)) * standard_error)


def people_needed(people: int, detectable: float, gain: float = USEFUL_GAIN) -> int:
    """About how many such people would show `gain`, if `people` of them can show `detectable`. Two digits are kept.

    >>> people_needed(1000, 0.05)
    6300
    """
    needed = max(people * (detectable / gain) ** 2, 1)
    step = 10 ** max(int(math.log10(needed)) - 1, 0)
    return math.ceil(needed / step) * step
