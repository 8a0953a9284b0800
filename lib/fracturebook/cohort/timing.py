"""A user's columns of follow-up time and competing event, as the outcome at a horizon."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fracturebook.cohort import contents
from fracturebook.cohort.columns import Column
from fracturebook.cohort.outcome import FEWEST_EVENTS
from fracturebook.data import FollowUp
from fracturebook.data.tables import TableFile
from fracturebook.errors import InputError
from fracturebook.metrics.labels import NO, obvious_event, spelling
from fracturebook.numerics.follow_up import CENSORED, COMPETING, EVENT

# Those who reach the horizon stand in for everyone who was lost: a twentieth of the cohort, within these limits.
FEWEST_REACHING = (10, 200)
VITAL_STATUS = {"alive": "no", "living": "no", "survived": "no", "dead": "yes", "died": "yes", "deceased": "yes"}


def read_follow_up(
    file: TableFile, lines: Sequence[Column], rows: pd.Index, event: np.ndarray, horizon: float
) -> FollowUp:
    """`event` marks those of the `rows` who ever had the outcome. Only the others can have had the competing event."""
    values = {
        line.role: contents.without_codes(file.table.loc[rows, line.name], line.missing_codes)
        for line in lines
        if line.role in ("time", "competing")
    }
    status = np.where(event, EVENT, CENSORED)
    if "competing" in values:
        status[event == 0] = np.where(_competed(values["competing"][event == 0]), COMPETING, CENSORED)
    follow_up = FollowUp(_durations(values["time"], file), status, horizon)
    _check_horizon(follow_up, str(values["time"].name))
    return follow_up


def _durations(values: pd.Series, file: TableFile) -> np.ndarray:
    if contents.holds_dates(values):
        raise InputError(
            f"{values.name!r} holds dates, not durations. Add a column of the time from baseline to the event or the "
            "last contact, in years or days, and name that with --time."
        )
    times = contents.as_numbers(values, file).iloc[:, 0]
    _refuse_any(~np.isfinite(times), f"{values.name!r} has no time", "Fill it in, or remove those rows.")
    _refuse_any(times < 0, f"{values.name!r} is negative", "Time runs from baseline: mend it, or remove those rows.")
    return times.to_numpy()


def _competed(values: pd.Series) -> np.ndarray:
    _refuse_any(values.isna(), f"{values.name!r} is blank, without the outcome,", "Fill in yes or no.")
    spelt = values.map({value: VITAL_STATUS.get(spelling(value), spelling(value)) for value in values.unique()})
    labels = set(spelt)
    yes = obvious_event(labels) if len(labels) == 2 else None
    if yes is None and not labels <= NO:
        raise InputError(
            f"{values.name!r} does not make clear who had the competing event. Code it as 1 and 0, or as yes and no."
        )
    return (spelt == yes).to_numpy()


def _refuse_any(wrong: pd.Series, fault: str, remedy: str) -> None:
    if wrong.any():
        first = wrong.index[wrong][0] + 1
        raise InputError(
            f"{fault} in {wrong.sum():,} of the rows, the first being row {first} under the header. {remedy}"
        )


def _check_horizon(follow_up: FollowUp, name: str) -> None:
    time = follow_up.time
    horizon = follow_up.horizon
    unit = f"The horizon is in the unit of {name!r}, which runs from {time.min():g} to {time.max():g}."
    needed = int(np.clip(len(time) / 20, *FEWEST_REACHING))
    if (reaching := int(np.sum(time >= horizon))) < needed:
        raise InputError(
            f"Almost no one was followed to the horizon of {horizon:g}: {reaching:,} people, where {needed} are "
            f"needed. Choose a horizon of at most {np.sort(time)[-needed]:g}. {unit}"
        )
    if (events := follow_up.y.sum()) < FEWEST_EVENTS:
        raise InputError(
            f"There are too few events by the horizon of {horizon:g}: {events}, where at least {FEWEST_EVENTS} are "
            f"needed. Choose a later horizon. {unit}"
        )
