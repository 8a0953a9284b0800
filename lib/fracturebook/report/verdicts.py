"""The one rule that compares a published number with ours."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal

NOT_TESTABLE = "not testable"
SUPPORTED = "supported"
NOT_SUPPORTED = "not supported"
CANNOT_TELL = "cannot tell"
# For each basis, the words for a hit and for a miss.
WORDS = {
    "own-data": ("reproduced", "not reproduced"),
    "arithmetic": ("consistent", "inconsistent"),
    "simulated": ("consistent", "inconsistent"),
    "other-cohort": (NOT_TESTABLE, NOT_TESTABLE),
    "assumed": (NOT_TESTABLE, NOT_TESTABLE),
}
HITS = {"reproduced", "consistent"}


def last_digit(printed: str) -> float:
    """One unit of a number's last printed digit."""
    return 10.0 ** int(Decimal(printed).as_tuple().exponent)


def verdict(published: str, low: float, high: float, basis: str, rounded: bool = True) -> str:
    """Whether the printed number lies in `low` to `high`, widened by one unit of its last digit.

    A bound, such as "<0.001", holds if any of the range is on its side. A count or a code is not
    `rounded`, and is not widened: a 0 must not pass for a 1.

    >>> verdict("0.99", 1.0, 1.0, "own-data"), verdict("0.990", 1.0, 1.0, "own-data")
    ('reproduced', 'not reproduced')
    """
    hit, miss = WORDS[basis]
    if not published:
        return ""
    if math.isnan(low) or math.isnan(high):
        return NOT_TESTABLE
    if published[0] in "<>":
        holds = low < float(published[1:]) if published[0] == "<" else high > float(published[1:])
    else:
        slack = last_digit(published) * (rounded + 1e-9)  # so that binary rounding cannot decide a case on the edge
        holds = low - slack <= float(published) <= high + slack
    return hit if holds else miss


def numbers_match(verdicts: Iterable[str]) -> str:
    """`yes`, `partly` or `no` for the numbers behind a claim, or `not testable` if none could be tested."""
    hits = [word in HITS for word in verdicts if word not in ("", NOT_TESTABLE)]
    if not hits:
        return NOT_TESTABLE
    if all(hits):
        return "yes"
    return "partly" if any(hits) else "no"


def across_seeds(answers: Sequence[str]) -> tuple[str, str]:
    """The answer that every seed gives, or else "cannot tell"; and the tally, if there is more than one seed.

    >>> across_seeds(["supported", "cannot tell", "supported"])
    ('cannot tell', 'It changes with the seed: supported at 2 of 3, cannot tell at 1 of 3.')
    """
    tally = Counter(answers)
    if len(tally) == 1:
        return answers[0], f"The same at all {len(answers)} seeds." if len(answers) > 1 else ""
    counts = ", ".join(f"{answer} at {count} of {len(answers)}" for answer, count in tally.most_common())
    return CANNOT_TELL, f"It changes with the seed: {counts}."


def judge(supported: bool, refuted: bool) -> str:
    """The result of a fair test, from the two conditions that the page states."""
    if supported == refuted:
        return CANNOT_TELL
    return SUPPORTED if supported else NOT_SUPPORTED
