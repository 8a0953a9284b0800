"""Which of an outcome's two labels is the event."""

import re
from collections.abc import Iterable

CONTROL = {"control", "controls", "ctrl", "referent", "对照"}
NO = CONTROL | {"-", "0", "no", "n", "false", "negative", "neg", "absent", "none", "nein", "non", "否", "无", "阴性"}
NO |= {"healthy", "normal", "unaffected", "unfractured"}
YES = {"+", "1", "yes", "y", "true", "positive", "pos", "present", "ja", "oui", "sí", "是", "有", "阳性"}
YES |= {"case", "cases", "病例", "affected", "abnormal", "event", "fracture", "fractures", "fractured", "fx"}
PAIRS = {("-1", "1"), ("f", "t")}  # each is plain only beside its partner
DENIALS = ("no", "non", "not", "without")
# A label that holds one of these words may be the good outcome, or no outcome at all.
DOUBTFUL = NO | {"free", "alive", "survived", "intact", "well", "unknown", "missing", "na", "nan", "other"}


def spelling(value: object) -> str:
    """One spelling for 1, 1.0 and "1", and for Yes and YES."""
    return str(value).strip().casefold().removesuffix(".0")


def obvious_event(values: Iterable[object]) -> str | None:
    """Of two labels, the spelling of the one that plainly means yes. A 1 beside a 2 does not: surveys code both ways.

    >>> obvious_event(["No_fracture", "Fracture"]), obvious_event([1, 2])
    ('fracture', None)
    """
    first, second = map(spelling, values)
    found = [event for event, other in ((first, second), (second, first)) if _is_event(event, other)]
    return found[0] if len(found) == 1 else None


def _is_event(event: str, other: str) -> bool:
    if (other in NO and event in YES) or (other, event) in PAIRS:
        return True
    words = _words(event.removeprefix("with "))
    if not words or event.startswith("-") or DOUBTFUL.intersection(words):
        return False
    if other in CONTROL:
        return not event.startswith(DENIALS)
    name = "".join(words)
    return "".join(_words(other)) in [f"{name}free", *(denial + name for denial in DENIALS)]


def _words(label: str) -> list[str]:
    return re.findall(r"[^\W_]+", label)
