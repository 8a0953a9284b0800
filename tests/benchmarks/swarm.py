import logging
from contextlib import chdir
from tempfile import TemporaryDirectory

import numpy as np
from harness import race, timed

from fracturebook.data.landscapes import sphere
from fracturebook.models import tsdpso


def compare(particles, dims):
    from pyswarms.single import GlobalBestPSO

    logging.disable(logging.INFO)

    def theirs():
        limits = np.full(dims, -100.0), np.full(dims, 100.0)
        swarm = GlobalBestPSO(particles, dims, {"c1": 2, "c2": 2, "w": 0.9}, limits, velocity_clamp=(-4, 4))
        return swarm.optimize(sphere, 500, verbose=False)[0]

    return race(
        f"Swarm, 500 iterations of {particles} x {dims}",
        lambda: tsdpso(sphere, [(-100, 100)] * dims, particles, 500, 0, max_speed=4).fun,
        {"pyswarms": (timed(theirs), 2)},
        lambda ours, peer: (ours <= peer, f"minimum {ours:.2g} against {peer:.2g}"),
    )


def lines():
    with TemporaryDirectory() as folder, chdir(folder):  # pyswarms writes a log where it is imported
        found = [*compare(20, 30), *compare(200, 100)]
    yield from found
