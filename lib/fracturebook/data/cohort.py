"""What every data source hands to a notebook."""

import re
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from fracturebook.numerics.folds import stratified_split
from fracturebook.numerics.follow_up import FollowUp

FEWEST_SAMPLED = 40


def escape_markdown(text: str) -> str:
    """Text that Markdown will show as it is."""
    return re.sub(r"([\\*_`])", r"\\\1", text)


@dataclass(frozen=True)
class Cohort:
    """People, their predictors `X` and their outcome `y` (1 is the event).

    Parameters
    ----------
    name : str
    X : DataFrame
        A row for each record, and a column for each predictor.
    y : array of 0 and 1
    basis : str
        What results on it can show of a paper: "own-data", "simulated", "other-cohort" or "assumed".
    groups : array of labels, optional
        Rows that share one stay together in every split. By default, the `sets`.
    sets : array of labels, optional
        Each row's matched set.
    sampled_on_outcome : bool
        If so, its prevalence is no population's.
    whole : bool
        False for a part of a paper's cohort, which cannot test the paper's numbers.
    notes : list of str
        What a reader should know of how it was made.
    follow_up : FollowUp, optional
        For a risk by a horizon. `y` must then be its `y`.
    """

    name: str
    X: pd.DataFrame
    y: np.ndarray
    basis: str = "other-cohort"
    groups: np.ndarray | None = None
    sets: np.ndarray | None = None
    sampled_on_outcome: bool = False
    whole: bool = True
    notes: list[str] = field(default_factory=list)
    follow_up: FollowUp | None = None

    def __post_init__(self) -> None:
        if self.groups is None:
            object.__setattr__(self, "groups", self.sets)
        if self.follow_up and not np.array_equal(self.y, self.follow_up.y):
            raise ValueError("With a follow-up, the outcome is the event by its horizon. Pass `follow_up.y` as y.")
        if self.follow_up and self.sets is not None:
            raise ValueError("Matched sets were sampled on their outcome, so they give no risk over time. Drop one.")

    @property
    def weights(self) -> np.ndarray:
        """How much each row's outcome counts: 1, unless some people were censored."""
        return self.follow_up.weights if self.follow_up else np.ones(len(self.y))

    @property
    def prevalence(self) -> float:
        """The share with the outcome, allowing for any censoring."""
        return float(np.average(self.y, weights=self.weights))

    def describe(self) -> str:
        """Its size and its notes, as Markdown."""
        when = f" by time {self.follow_up.horizon:g}" if self.follow_up else ""
        size = f"{len(self.y):,} rows, {self.y.sum():,} with the outcome{when}, and {self.X.shape[1]} predictors"
        return "\n".join(
            [f"**{escape_markdown(self.name)}**: {size}.", *(f"- {escape_markdown(note)}" for note in self.notes)]
        )

    def take(self, rows: np.ndarray) -> "Cohort":
        """These rows, with their groups and sets.

        Parameters
        ----------
        rows : array of int
            Positions.

        Returns
        -------
        Cohort
        """
        groups, sets = (None if labels is None else labels[rows] for labels in (self.groups, self.sets))
        follow_up = self.follow_up.take(rows) if self.follow_up else None
        return replace(self, X=self.X.iloc[rows], y=self.y[rows], groups=groups, sets=sets, follow_up=follow_up)

    def split(self, test_share: float = 0.2, seed: int = 0) -> tuple["Cohort", "Cohort"]:
        """A training and a test cohort, with about the same share of cases. No group is divided.

        Parameters
        ----------
        test_share : float
            The share of groups to hold back, or of rows if there are no groups.
        seed : int

        Returns
        -------
        train, test : Cohort
        """
        train, test = stratified_split(self.y, self.groups, test_share, seed)
        return self.take(train), self.take(test)

    def sample(self, size: int, seed: int) -> "Cohort":
        """About `size` rows, or all of them for 0. It keeps matched sets whole, and enough of a rare class to test.

        Parameters
        ----------
        size, seed : int

        Returns
        -------
        Cohort
        """
        if not 0 < size < len(self.y):
            return self
        generator = np.random.default_rng(seed)
        units = np.arange(len(self.y)) if self.sets is None else pd.factorize(self.sets)[0]
        share = max(size / len(self.y), FEWEST_SAMPLED / np.bincount(self.y).min())
        chosen = generator.permutation(units.max() + 1) < share * (units.max() + 1)
        return replace(self.take(np.flatnonzero(chosen[units])), name=f"{self.name}, a sample", whole=False)
