"""How long each person was watched, and the weights that let those who stayed stand in for those who were lost."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

CENSORED = 0
EVENT = 1
COMPETING = 2


class Losses(NamedTuple):
    """At each time before the horizon at which someone was censored."""

    lost: np.ndarray
    staying: np.ndarray
    outlasted: np.ndarray  # for each person, how many of those times they stayed beyond


@dataclass(frozen=True)
class FollowUp:
    """The outcome of a cohort that was followed over time, as it stands at a horizon.

    Parameters
    ----------
    time : array of numbers
        From baseline to the event, the competing event or the last contact, whichever came first. 0 is the first day.
    status : array of 0, 1 and 2
        What happened then: 0 censored, 1 the event, 2 a competing event such as death.
    horizon : float
        In the unit of `time`. An event at the horizon counts.
    must_outlast : bool
        Take people who were last seen exactly at the horizon as censored, as R's riskRegression does. By default they
        are known to be free of the event, as when a five-year study is judged at five years.

    Examples
    --------
    The second person is lost, so the last two each count for one and a half.

    >>> follow_up = FollowUp([1, 2, 3, 9], [1, 0, 1, 0], horizon=5)
    >>> follow_up.weights.tolist(), follow_up.risk
    ([1.0, 0.0, 1.5, 1.5], 0.625)
    """

    time: np.ndarray
    status: np.ndarray
    horizon: float
    must_outlast: bool = False

    def __post_init__(self) -> None:
        time = np.asarray(self.time)
        status = np.asarray(self.status)
        if time.dtype.kind not in "iuf":
            raise ValueError("Times must be plain numbers. Turn dates or spans into years or days since baseline.")
        if time.ndim != 1 or not time.size or time.shape != status.shape:
            raise ValueError("time and status must each be one column, with a value for every person.")
        if not (np.isfinite(time) & (time >= 0)).all():
            raise ValueError("Some times are missing or negative. Mend them, or drop those rows.")
        if not np.isin(status, (CENSORED, EVENT, COMPETING)).all():
            raise ValueError("status must be 0 (censored), 1 (the event) or 2 (a competing event). Recode it.")
        if not 0 < self.horizon < np.inf:
            raise ValueError(f"The horizon must be a time above 0, not {self.horizon!r}.")
        object.__setattr__(self, "time", time.astype(float))
        object.__setattr__(self, "status", status.astype(int))

    @property
    def y(self) -> np.ndarray:
        """1 for the event by the horizon. The 0 of someone who is `censored` means nothing, and has no weight."""
        return ((self.status == EVENT) & (self.time <= self.horizon)).astype(int)

    @property
    def censored(self) -> np.ndarray:
        """Whose outcome at the horizon is unknown."""
        early = self.time <= self.horizon if self.must_outlast else self.time < self.horizon
        return early & (self.status == CENSORED)

    @cached_property
    def weights(self) -> np.ndarray:
        """One over the chance of staying uncensored until the outcome was known, or 0. They average 1."""
        lost, staying, outlasted = self._losses
        return np.r_[1, np.cumprod(1 + lost / staying)][outlasted] * ~self.censored

    @property
    def risk(self) -> float:
        """The chance of the event by the horizon. It equals Aalen and Johansen's estimate."""
        return float(np.average(self.y, weights=self.weights))

    def take(self, rows: np.ndarray) -> "FollowUp":
        """These people alone. Their weights are learned from them alone.

        Parameters
        ----------
        rows : array of int
            Positions.

        Returns
        -------
        FollowUp
        """
        return replace(self, time=self.time[rows], status=self.status[rows])

    def incidence(self, times: ArrayLike, cause: int = EVENT) -> np.ndarray:
        """The cumulative incidence.

        Parameters
        ----------
        times : array of numbers
            None may be past the horizon.
        cause : int
            1 for the event, 2 for the competing event.

        Returns
        -------
        array
        """
        if np.asarray(times).max() > self.horizon:
            raise ValueError(f"Incidence is known up to the horizon, {self.horizon:g}. Choose a later horizon.")
        order = np.argsort(self.time)
        so_far = np.r_[0, np.cumsum((self.weights * (self.status == cause))[order])]
        return so_far[np.searchsorted(self.time[order], np.asarray(times), side="right")] / len(order)

    def at_risk(self, times: ArrayLike) -> np.ndarray:
        """How many people were still followed, with no earlier event of either kind.

        Parameters
        ----------
        times : array of numbers

        Returns
        -------
        array of int
        """
        return np.asarray(len(self.time) - np.searchsorted(np.sort(self.time), np.asarray(times)))

    def with_learned_weights(self, influence: np.ndarray) -> np.ndarray:
        """Each person's whole influence on a weighted measure: they also move everyone else's weight.

        Parameters
        ----------
        influence : array
            Their influence if the weights were fixed.

        Returns
        -------
        array
        """
        lost, staying, outlasted = self._losses
        censored = self.censored
        of_stayers = np.cumsum(np.bincount(outlasted, influence, len(lost) + 1)[::-1])[-2::-1] / staying
        expected = np.r_[0, np.cumsum(of_stayers * lost / (lost + staying))]
        return influence + censored * np.r_[of_stayers, 0][outlasted] - expected[outlasted + censored]

    @cached_property
    def _losses(self) -> Losses:
        times, lost = np.unique(self.time[self.censored], return_counts=True)
        outlasted = np.searchsorted(times, self.time)  # at a tied time, events leave before censorings
        staying = np.cumsum(np.bincount(outlasted, minlength=len(times) + 1)[::-1])[-2::-1]
        if not staying.all():
            raise ValueError(
                f"No one was followed to the horizon, {self.horizon:g}: the longest time is {self.time.max():g}. "
                "Choose an earlier horizon, in the unit of the times."
            )
        return Losses(lost, staying, outlasted)
