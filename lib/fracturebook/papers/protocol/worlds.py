"""Populations that we can draw from at will. None was used to choose the protocol's two factors."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

from fracturebook.papers.protocol.learners import Logistic, Tree

BASELINE = "Baseline"
RIVAL = "Rival"
# Two panels of four predictors, built alike: two measurements, then two yes/no answers.
FIRST = (0, 1, 2, 3)
SECOND = (4, 5, 6, 7)
BOTH = FIRST + SECOND
BINARY = [2, 3, 6, 7]
WEIGHTS = np.array([1, 0.5, 1, -0.5])
CORRELATION = 0.3
MOST_VISITS = 6
SET_SIZE = 4


class People(NamedTuple):
    X: np.ndarray
    y: np.ndarray
    groups: np.ndarray | None = None
    sets: np.ndarray | None = None


@dataclass(frozen=True)
class World:
    """A population and two models.

    Attributes
    ----------
    description : the contest, in words
    units : how many people, patients or matched sets a cohort has
    intercept, effects : the log-odds are the intercept, plus each panel's score times its effect
    baseline, rival : the models
    design : "people", "visits" or "sets"
    tied : whether the true gain in AUC is exactly zero, by symmetry or because nothing predicts
    """

    description: str
    units: int
    intercept: float
    effects: tuple[float, float]
    baseline: Logistic | Tree
    rival: Logistic | Tree
    design: str = "people"
    tied: bool = False

    @property
    def models(self) -> dict[str, Logistic | Tree]:
        return {BASELINE: self.baseline, RIVAL: self.rival}

    def draw(self, seed: int | np.random.Generator, units: int | None = None) -> People:
        """A cohort, by default of the world's own size."""
        generator = np.random.default_rng(seed)
        count = units or self.units
        if self.design == "people":
            X = _predictors(_correlated(generator, count))
            return People(X, generator.binomial(1, expit(self._log_odds(X))))
        sizes = generator.integers(1, MOST_VISITS + 1, count) if self.design == "visits" else SET_SIZE
        unit = np.repeat(np.arange(count), sizes)
        likeness = 0.8 if self.design == "visits" else 0.3
        shared = np.sqrt(likeness) * _correlated(generator, count)[unit]
        X = _predictors(shared + np.sqrt(1 - likeness) * _correlated(generator, len(unit)))
        if self.design == "visits":
            frailty = generator.normal(0, 2, count)[unit]
            return People(X, generator.binomial(1, expit(self._log_odds(X) + frailty)), unit)
        # The highest score after Gumbel noise is a draw from the conditional logistic model.
        scores = (self._log_odds(X) + generator.gumbel(size=len(X))).reshape(count, SET_SIZE)
        return People(X, (scores == scores.max(axis=1, keepdims=True)).ravel().astype(int), unit, unit)

    def _log_odds(self, X: np.ndarray) -> np.ndarray:
        return self.intercept + X @ np.kron(self.effects, WEIGHTS)


def _correlated(generator: np.random.Generator, count: int) -> np.ndarray:
    common = generator.normal(0, np.sqrt(CORRELATION), (count, 1))
    return common + generator.normal(0, np.sqrt(1 - CORRELATION), (count, len(BOTH)))


def _predictors(latent: np.ndarray) -> np.ndarray:
    X = latent.copy()
    X[:, BINARY] = latent[:, BINARY] > 0.5
    return X


WORLDS = {
    "Noise": World(
        "Nothing predicts. A network against logistic regression.",
        units=500,
        intercept=-1,
        effects=(0, 0),
        baseline=Logistic(BOTH),
        rival=Logistic(BOTH, hidden=16),
        tied=True,
    ),
    "Equal regressions": World(
        "Two logistic regressions, each with its own, equally useful panel.",
        units=800,
        intercept=-1.8,
        effects=(0.4, 0.4),
        baseline=Logistic(FIRST),
        rival=Logistic(SECOND),
        tied=True,
    ),
    "Equal trees": World(
        "Two unpruned trees, each with its own, equally useful panel.",
        units=400,
        intercept=-1.2,
        effects=(0.4, 0.4),
        baseline=Tree(FIRST),
        rival=Tree(SECOND),
        tied=True,
    ),
    "Repeated patients": World(
        "Two equally good regressions. A patient has up to six similar visits.",
        units=250,
        intercept=-2,
        effects=(0.5, 0.5),
        baseline=Logistic(FIRST),
        rival=Logistic(SECOND),
        design="visits",
        tied=True,
    ),
    "Useless extras": World(
        "The rival adds a panel that has no effect.",
        units=600,
        intercept=-1.8,
        effects=(0.7, 0),
        baseline=Logistic(FIRST),
        rival=Logistic(BOTH),
    ),
    "Rare outcome": World(
        "Few cases. A network against logistic regression.",
        units=1200,
        intercept=-4.2,
        effects=(0.5, 0.2),
        baseline=Logistic(BOTH),
        rival=Logistic(BOTH, hidden=16),
    ),
    "Real gain": World(
        "The rival adds a useful panel.",
        units=1000,
        intercept=-2.2,
        effects=(0.45, 0.45),
        baseline=Logistic(FIRST),
        rival=Logistic(BOTH),
    ),
    "Matched sets": World(
        "One case and three controls a set. The rival adds a useful panel.",
        units=150,
        intercept=0,
        effects=(0.5, 0.4),
        baseline=Logistic(FIRST),
        rival=Logistic(BOTH),
        design="sets",
    ),
}


def describe(worlds: dict[str, World], seed: int) -> pd.DataFrame:
    """Each world's contest, and the size of one of its cohorts."""
    lines = {}
    for name, world in worlds.items():
        y = world.draw(seed).y
        lines[name] = {"Contest": world.description, "Rows": len(y), "Cases": y.sum()}
    return pd.DataFrame.from_dict(lines, orient="index")
