"""Invented populations of old people who break a bone, die or leave the study."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fracturebook.data import Cohort, FollowUp
from fracturebook.numerics.follow_up import CENSORED

HORIZON = 10
STUDY_ENDS = 12


@dataclass(frozen=True)
class World:
    """Each person has a constant yearly rate of fracture, of death and of leaving. The first to come is recorded.

    Attributes
    ----------
    leaving : the yearly rate of leaving, at average bone density
    thin_bones_leave : how much the log of that rate rises for each standard deviation less of density
    bend : how much the log of the fracture rate rises with the square of weight, which a straight line cannot follow
    """

    leaving: float = 0.1
    thin_bones_leave: float = 0.0
    bend: float = 0.0

    def draw(self, people: int, seed: int | np.random.Generator) -> Cohort:
        """A cohort whose predictors are in standard deviations from the mean."""
        generator = np.random.default_rng(seed)
        X = pd.DataFrame(generator.normal(size=(people, 3)), columns=["age", "density", "weight"])
        leaving = self.leaving * np.exp(-self.thin_bones_leave * X["density"].to_numpy())
        waits = generator.exponential(size=(3, people))
        # A row for each status, in the order of their codes.
        with np.errstate(divide="ignore"):  # at a rate of 0, nobody ever leaves
            times = waits / np.array([leaving, self._fracture_rate(X), self._death_rate(X)])
        times[CENSORED] = np.minimum(times[CENSORED], STUDY_ENDS)
        follow_up = FollowUp(times.min(axis=0), times.argmin(axis=0), HORIZON)
        return Cohort("Simulated old people", X, follow_up.y, basis="assumed", follow_up=follow_up)

    def true_risks(self, X: pd.DataFrame) -> np.ndarray:
        """Each person's chance of a fracture by the horizon, before they die."""
        fracture = self._fracture_rate(X)
        either = fracture + self._death_rate(X)
        return fracture / either * (1 - np.exp(-either * HORIZON))

    def _fracture_rate(self, X: pd.DataFrame) -> np.ndarray:
        return 0.025 * np.exp(0.4 * X["age"] - 0.7 * X["density"] + self.bend * (X["weight"] ** 2 - 1)).to_numpy()

    def _death_rate(self, X: pd.DataFrame) -> np.ndarray:
        return 0.05 * np.exp(0.7 * X["age"]).to_numpy()
