import numpy as np
import pytest

from fracturebook.metrics.labels import obvious_event, spelling

PLAIN = [
    (1, 0),
    (1.0, -1.0),
    (np.True_, np.False_),
    ("T", "F"),
    ("+", "-"),
    (" Yes", "NO"),
    ("case", "control"),
    ("Cases", "Controls"),
    ("case", "non-case"),
    ("osteoporosis", "control"),
    ("fracture", "no fracture"),
    ("fracture", "no_fracture"),
    ("Fracture", "NonFracture"),
    ("fracture", "fracture-free"),
    ("fracture", "without fracture"),
    ("with fracture", "without fracture"),
    ("hip fracture", "no hip fracture"),
    ("fx", "nofx"),
    ("infected", "not infected"),
    ("阳性", "阴性"),
]
DOUBTFUL = [
    (1, 2),
    (0, -1),
    ("A", "B"),
    ("F", "M"),
    ("no", "control"),
    ("0", "control"),
    ("-1", "control"),
    ("?", "control"),
    ("nofx", "control"),
    ("no fracture", "control"),
    ("healthy control", "control"),
    ("unknown", "control"),
    ("control", "non-control"),
    ("yes", "case"),
    ("fracture", "case"),
    ("healthy", "not healthy"),
    ("fracture free", "not fracture free"),
    ("Yes", "yes"),
]


@pytest.mark.parametrize(("event", "other"), PLAIN)
def test_a_plain_pair_gives_its_event_in_either_order(event, other):
    assert obvious_event([event, other]) == obvious_event([other, event]) == spelling(event)


@pytest.mark.parametrize("pair", DOUBTFUL)
def test_a_doubtful_pair_gives_none(pair):
    assert obvious_event(pair) is None
    assert obvious_event(pair[::-1]) is None
