"""Findings of ours on the paper's six test functions: TSDPSO with a part removed, and against other optimisers.

The dimensions, the bounds, the rivals and some of the swarm's settings are ours, so none of this judges a claim.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import OptimizeResult, differential_evolution
from scipy.stats import mannwhitneyu
from sklearn.utils.parallel import Parallel, delayed

from fracturebook.data.landscapes import LANDSCAPES
from fracturebook.metrics.multiplicity import holm
from fracturebook.models import tsdpso
from fracturebook.report import Exhibit, Picture, Source, Table, figures, point_values

ON_FUNCTIONS = Source("assumed", "test functions, with our settings")
TSDPSO = "TSDPSO"
EVOLUTION = "Differential evolution"
WINS = "TSDPSO better"
LEVEL = "No clear difference"
LOSSES = "TSDPSO worse"
GUESSES = 20
FLOOR = 1e-8  # so that a log scale can show a result
LIMITS = {"speed limit 4": 4, "speed limit 4% of the range": None}  # the paper's, and the library's default
PLACES = ("centred", "moved")
PLAIN = {"delay": False, "switching": False, "traction": False, "adaptive": False}
# Each swarm is the settings in which it differs from TSDPSO.
ABLATIONS: dict[str, dict[str, Any]] = {
    "No delay": {"delay": False},
    "No switching": {"switching": False},
    "No traction": {"traction": False},
}
RIVALS: dict[str, dict[str, Any]] = {
    "TSDPSO, long delays": {"max_delay": None},
    "Plain PSO": PLAIN,
    "Constriction PSO": PLAIN | {"inertia": 0.7298, "acceleration": 1.49618},
}
Optimiser = Callable[..., OptimizeResult]
Descents = Mapping[tuple[str, str, str, str], np.ndarray]  # by limit, place, function and optimiser: runs by iterations


def evolve(
    function: Callable[[np.ndarray], np.ndarray], bounds: Any, max_iter: int, random_state: int
) -> OptimizeResult:
    """SciPy's differential evolution, with as many guesses as a swarm and the same kind of `history`."""
    low, high = np.transpose(bounds)
    start = np.random.default_rng(random_state).uniform(low, high, (GUESSES, len(bounds)))
    lowest = []

    def watched(points: np.ndarray) -> np.ndarray:
        values = function(points.T)
        lowest.append(values.min())
        return values

    settings = {"tol": 0, "polish": False, "vectorized": True, "updating": "deferred"}
    differential_evolution(watched, bounds, maxiter=max_iter, init=start, rng=random_state, **settings)
    padded = np.pad(lowest, (0, max_iter + 1 - len(lowest)), mode="edge")  # it stops once all guesses agree
    return OptimizeResult(history=np.minimum.accumulate(padded))


def remove_parts(runs: int, dimensions: int, iterations: int, seed: int) -> Descents:
    """Run TSDPSO whole and without each of its three parts, under both speed limits."""
    seeds = np.random.SeedSequence(seed).generate_state(runs)
    return _all_descents(_swarms(ABLATIONS), ["centred"], dimensions, iterations, seeds)


def race(runs: int, dimensions: int, iterations: int, seed: int) -> Descents:
    """Run TSDPSO and our rivals under both speed limits, with each minimum at the centre and then moved."""
    seeds = np.random.SeedSequence(seed).generate_state(runs)
    swarms = _all_descents(_swarms(RIVALS), list(PLACES), dimensions, iterations, seeds)
    evolved = _all_descents({("", EVOLUTION): evolve}, list(PLACES), dimensions, iterations, seeds)
    # It has no speed, so the same runs serve both limits.
    return swarms | {(limit, *key[1:]): histories for limit in LIMITS for key, histories in evolved.items()}


def _swarms(variants: Mapping[str, Mapping[str, Any]]) -> dict[tuple[str, str], Optimiser]:
    return {
        (limit, name): partial(tsdpso, max_speed=speed, **settings)
        for limit, speed in LIMITS.items()
        for name, settings in {TSDPSO: {}, **variants}.items()
    }


def _all_descents(
    optimisers: Mapping[tuple[str, str], Optimiser],
    places: list[str],
    dimensions: int,
    iterations: int,
    seeds: np.ndarray,
) -> dict[tuple[str, str, str, str], np.ndarray]:
    tasks = {
        (limit, place, landscape, name): delayed(_descend)(optimiser, landscape, place, dimensions, iterations, seeds)
        for (limit, name), optimiser in optimisers.items()
        for place in places
        for landscape in LANDSCAPES
    }
    return dict(zip(tasks, Parallel(-1)(tasks.values()), strict=True))


def _descend(
    optimiser: Optimiser, landscape: str, place: str, dimensions: int, iterations: int, seeds: np.ndarray
) -> np.ndarray:
    function, bound = LANDSCAPES[landscape]
    bounds = [(-bound, bound)] * dimensions
    reach = bound / 2 if place == "moved" else 0
    histories = []
    for seed in seeds:
        centre = np.random.default_rng([seed, 1]).uniform(-reach, reach, dimensions)
        shifted = partial(_shifted, function, centre)
        histories.append(optimiser(shifted, bounds, max_iter=iterations, random_state=seed).history)
    return np.maximum(histories, FLOOR)


def _shifted(function: Callable[[np.ndarray], np.ndarray], centre: np.ndarray, points: np.ndarray) -> np.ndarray:
    return function(points - centre)


def wins_and_losses(descents: Descents) -> pd.DataFrame:
    """For each (limit, place, rival), on how many functions TSDPSO ends clearly lower, or clearly higher."""
    lines = []
    for (limit, place, landscape, rival), runs in descents.items():
        if rival != TSDPSO:
            theirs = runs[:, -1]
            ours = descents[limit, place, landscape, TSDPSO][:, -1]
            lines.append((limit, place, rival, np.median(theirs) < np.median(ours), mannwhitneyu(theirs, ours).pvalue))
    duels = pd.DataFrame(lines, columns=["limit", "place", "rival", "lost", "p"]).set_index(["limit", "place", "rival"])
    clear = duels["p"].fillna(1).groupby("limit").transform(holm) < 0.05
    outcomes = pd.DataFrame({WINS: clear & ~duels["lost"], LEVEL: ~clear, LOSSES: clear & duels["lost"]})
    return outcomes.groupby(["limit", "place", "rival"], sort=False).sum()


def parts_shown(descents: Descents) -> list[Exhibit]:
    """From `remove_parts`: what each part is worth."""
    record = wins_and_losses(descents).droplevel("place")
    totals = record.sum()
    return [
        replace(_record("TSDPSO against itself, less one part", record, descents), folded=True),
        f"Removing a part made no clear difference in {totals[LEVEL]} of {totals.sum()} contests, harmed in "
        f"{totals[WINS]} and helped in {totals[LOSSES]}. A small effect could be missed, and the authors' own settings "
        "might do better.",
    ]


def rivals_shown(descents: Descents) -> Table:
    """From `race`: the wins and losses."""
    return _record("TSDPSO against optimisers of ours", wins_and_losses(descents), descents)


def _record(name: str, record: pd.DataFrame, descents: Descents) -> Table:
    rows = [", ".join(reversed(labels)) for labels in record.index]
    caption = (
        f"Counts of the six functions, from {_runs(descents)} runs each, by Mann-Whitney tests with Holm's correction."
    )
    return Table(name, point_values(record.set_axis(rows)), caption, ON_FUNCTIONS)


def figure_2(descents: Descents) -> Picture:
    """Each optimiser's best value so far, on the centred functions and at the paper's speed limit."""
    limit = next(iter(LIMITS))
    panels = []
    for landscape in LANDSCAPES:
        histories = {key[3]: runs for key, runs in descents.items() if key[:3] == (limit, "centred", landscape)}
        low, median, high = (_quantile(histories, level) for level in (0.25, 0.5, 0.75))
        panels.append(figures.lines(median, landscape, "Iteration", "Lowest value", (low, high), yscale="log"))
    caption = f"Medians of {_runs(descents)} runs at {limit}, with the middle half shaded. Lower is better."
    return Picture("Our Fig. 2", panels, caption, ON_FUNCTIONS)


def _quantile(histories: Mapping[str, np.ndarray], level: float) -> pd.DataFrame:
    table = pd.DataFrame({name: np.quantile(runs, level, axis=0) for name, runs in histories.items()})
    return table.iloc[:: max(len(table) // 50, 1)]


def final_values(descents: Descents, title: str) -> list[Table]:
    """The median of where each optimiser ended, in a table for each limit and place."""
    medians = pd.Series({key: np.median(runs[:, -1]) for key, runs in descents.items()})
    caption = f"The median final value. Anything below {FLOOR:.8f} counts as that."
    tables = []
    for (limit, place), part in medians.groupby(level=[0, 1], sort=False):
        estimates = point_values(part.droplevel([0, 1]).unstack(sort=False))
        tables.append(Table(f"{title}, {place}, {limit}", estimates, caption, ON_FUNCTIONS, folded=True))
    return tables


def _runs(descents: Descents) -> int:
    return len(next(iter(descents.values())))
