"""Which value of a column is the event."""

import numpy as np
import pandas as pd

from fracturebook.errors import InputError
from fracturebook.metrics.labels import obvious_event, spelling

FEWEST_EVENTS = 10


def encode_outcome(column: pd.Series, positive: str = "") -> tuple[np.ndarray, str]:
    """The outcome as 0 and 1, and the value taken as the event."""
    spelt = column.map({value: spelling(value) for value in column.unique()})
    values = sorted(spelt.unique())
    name = column.name
    if len(values) < 2:
        raise InputError(f"Outcome {name!r} has one class only. It needs people with and without the event.")
    if len(values) > 2:
        shown = f" ({', '.join(values)})" if len(values) <= 6 else ""
        raise InputError(
            f"Outcome {name!r} has {len(values)} values{shown}. Recode it to two, leave unknowns empty or name their "
            "code with --missing, and delete any row of totals."
        )
    event = spelling(positive) if positive else obvious_event(values)
    if event not in values:
        cause = f"has no value {positive!r}" if positive else "does not make clear which value is the event"
        raise InputError(f"Outcome {name!r} {cause}. Set the positive class to {values[0]!r} or {values[1]!r}.")
    y = (spelt == event).to_numpy(dtype=int)
    if (rarer := min(y.sum(), len(y) - y.sum())) < FEWEST_EVENTS:
        raise InputError(
            f"Outcome {name!r} has too few events: {rarer} rows in its rarer class. At least {FEWEST_EVENTS} are "
            "needed to cross-validate, and far more for a useful answer. Add rows, or choose a commoner outcome."
        )
    return y, str(event)
