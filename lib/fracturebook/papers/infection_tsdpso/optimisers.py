"""The paper's Fig. 2: TSDPSO against other optimisers, and against itself with a part removed."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import OptimizeResult, differential_evolution
from scipy.stats import mannwhitneyu
from sklearn.utils.parallel import Parallel, delayed
from statsmodels.stats.multitest import multipletests

from fracturebook.data.landscapes import LANDSCAPES
from fracturebook.models import tsdpso
from fracturebook.report import Exhibit, Picture, Source, Table, figures, point_values

ON_FUNCTIONS = Source("own-data", "test functions")
RECORD = "Wins and losses"
WINS = "TSDPSO wins"
LOSSES = "TSDPSO loses"
GUESSES = 20
FLOOR = 1e-8  # so that a log scale can show a result
Optimiser = Callable[..., OptimizeResult]
Descents = Mapping[tuple[str, str, str], np.ndarray]  # by place, function and optimiser: runs by iterations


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


_swarm = partial(tsdpso, max_speed=4)
_plain = partial(_swarm, delay=False, switching=False, traction=False, adaptive=False)
RIVALS: dict[str, Optimiser] = {
    "Plain PSO": _plain,
    "Constriction PSO": partial(_plain, inertia=0.7298, acceleration=1.49618),
    "Differential evolution": evolve,
}
OPTIMISERS: dict[str, Optimiser] = {"TSDPSO": _swarm, "TSDPSO, long delays": partial(_swarm, max_delay=None), **RIVALS}
ABLATIONS: dict[str, Optimiser] = {
    "No delay": partial(_swarm, delay=False),
    "No switching": partial(_swarm, switching=False),
    "No traction": partial(_swarm, traction=False),
}


def race(runs: int, dimensions: int, iterations: int, seed: int) -> Descents:
    """Run every optimiser on every function, with its minimum at the centre and then moved."""
    seeds = np.random.SeedSequence(seed).generate_state(runs)
    tasks = {
        (place, landscape, name): delayed(_descend)(optimiser, landscape, place, dimensions, iterations, seeds)
        for place, contenders in {"centred": OPTIMISERS | ABLATIONS, "moved": OPTIMISERS}.items()
        for landscape in LANDSCAPES
        for name, optimiser in contenders.items()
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


def figure_2(descents: Descents) -> Picture:
    """Each optimiser's best value so far, on the centred functions."""
    panels = []
    for landscape in LANDSCAPES:
        low, median, high = (_quantile(descents, landscape, level) for level in (0.25, 0.5, 0.75))
        panels.append(figures.lines(median, landscape, "Iteration", "Lowest value", (low, high), yscale="log"))
    runs = len(next(iter(descents.values())))
    return Picture(
        "Fig. 2", panels, f"Medians of {runs} runs, with the middle half shaded. Lower is better.", ON_FUNCTIONS
    )


def _quantile(descents: Descents, landscape: str, level: float) -> pd.DataFrame:
    table = pd.DataFrame(
        {name: np.quantile(descents["centred", landscape, name], level, axis=0) for name in OPTIMISERS}
    )
    return table.iloc[:: max(len(table) // 50, 1)]


def final_values(descents: Descents) -> list[Table]:
    """The median of where each optimiser ended."""
    sections = {
        "centred": ("centred", list(OPTIMISERS)),
        "moved": ("moved", list(OPTIMISERS)),
        "one part removed": ("centred", ["TSDPSO", *ABLATIONS]),
    }
    tables = []
    for title, (place, names) in sections.items():
        medians = {
            landscape: {name: np.median(descents[place, landscape, name][:, -1]) for name in names}
            for landscape in LANDSCAPES
        }
        tables.append(Table(f"Optimisers, {title}", point_values(medians), "The median final value.", ON_FUNCTIONS))
    return tables


def wins_and_losses(descents: Descents) -> pd.DataFrame:
    """For each (rival, place), on how many functions TSDPSO ends clearly lower, or clearly higher."""
    lines = []
    for (place, landscape, rival), runs in descents.items():
        if rival != "TSDPSO":
            theirs = runs[:, -1]
            ours = descents[place, landscape, "TSDPSO"][:, -1]
            lines.append((rival, place, np.median(theirs) < np.median(ours), mannwhitneyu(theirs, ours).pvalue))
    duels = pd.DataFrame(lines, columns=["rival", "place", "lost", "p"])
    clear = multipletests(duels["p"].fillna(1), method="holm")[1] < 0.05
    outcomes = pd.DataFrame(
        {WINS: clear & ~duels["lost"], "No clear difference": ~clear, LOSSES: clear & duels["lost"]}
    )
    return outcomes.groupby([duels["rival"], duels["place"]], sort=False).sum()


def record_shown(record: pd.DataFrame) -> list[Exhibit]:
    """The table of wins and losses, and what it says of the swarm's three parts."""
    estimates = point_values(record.set_axis(record.index.map(", ".join)))
    helped = "; ".join(f"{name.lower()}, {record.loc[(name, 'centred'), LOSSES]}" for name in ABLATIONS)
    return [
        Table(RECORD, estimates, "Of six functions, by Mann-Whitney tests with Holm's correction.", ON_FUNCTIONS),
        f"Removing a part makes the swarm clearly better on this many of the six functions: {helped}. The swarm's "
        "settings are partly our assumption, so the authors' own settings might do better.",
    ]
