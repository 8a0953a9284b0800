"""The time to reach the same value. Each swarm gets just the iterations that it needs, found in a longer run."""

import logging
from contextlib import chdir
from tempfile import TemporaryDirectory

import numpy as np
from harness import race, timed

from fracturebook.data.landscapes import LANDSCAPES
from fracturebook.models import tsdpso

SEEDS = range(3)
ITERATIONS = 500
CONSTRICTION = {"c1": 1.49618, "c2": 1.49618, "w": 0.7298}  # the customary settings for a plain swarm


def compare(name, particles, dims):
    from pyswarms.single import GlobalBestPSO

    function, bound = LANDSCAPES[name]
    clamp = -bound * 2 / 25, bound * 2 / 25  # our default speed limit

    def ours(seed, iterations):
        return tsdpso(function, [(-bound, bound)] * dims, particles, iterations - 1, seed).history

    def theirs(seed, iterations):
        np.random.seed(seed)  # noqa: NPY002, as pyswarms takes no generator
        limits = np.full(dims, -bound), np.full(dims, bound)
        swarm = GlobalBestPSO(particles, dims, CONSTRICTION, limits, bh_strategy="nearest", velocity_clamp=clamp)
        swarm.optimize(function, iterations, verbose=False)
        return np.array(swarm.cost_history)

    histories = {swarm: [swarm(seed, ITERATIONS) for seed in SEEDS] for swarm in (ours, theirs)}
    goals = np.max([[history[-1] for history in runs] for runs in histories.values()], axis=0)  # what both can reach

    def to_the_goals(swarm):
        needed = [int(np.argmax(history <= goal)) + 1 for history, goal in zip(histories[swarm], goals, strict=True)]
        return lambda: np.array([swarm(seed, count)[-1] for seed, count in zip(SEEDS, needed, strict=True)])

    return race(
        f"Swarm, {name}, {particles} x {dims}, {len(SEEDS)} runs to equal accuracy",
        to_the_goals(ours),
        {"pyswarms": (timed(to_the_goals(theirs), 0.5), 2)},
        lambda mine, peer: ((np.maximum(mine, peer) <= goals).all(), f"both reach {np.median(goals):.2g}"),
    )


def lines():
    logging.disable(logging.INFO)
    with TemporaryDirectory() as folder, chdir(folder):  # pyswarms writes a log where it is imported
        found = [line for name in LANDSCAPES for line in compare(name, 20, 30)]
        found += compare("Sphere", 200, 100)
    yield from found
