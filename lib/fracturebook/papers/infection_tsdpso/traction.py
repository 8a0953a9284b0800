"""How much of TSDPSO a search for an SVM's settings really uses."""

from copy import deepcopy

import numpy as np
from joblib import Parallel

from fracturebook.models import TSDPSOSVC, tsdpso
from fracturebook.models.svm import SharedDistances
from fracturebook.models.swarm import Swarm
from fracturebook.models.swarm_svc import Point


class CountingSVC(TSDPSOSVC):
    """`TSDPSOSVC`, with `n_pulls_`: how many times traction pulled a particle."""

    def _search(
        self, sample: SharedDistances, bounds: np.ndarray, generator: np.random.RandomState, threads: Parallel
    ) -> dict[Point, float]:
        """Search, then replay the same moves on the remembered scores, which fits no SVM."""
        seed = deepcopy(generator).randint(2**31 - 1)
        scored = super()._search(sample, bounds, generator, threads)
        trapped = []

        def remembered(positions: np.ndarray) -> list[float]:
            if self.resolution:
                positions = (np.round(positions / self.resolution) * self.resolution).clip(*bounds.T)
            return [-scored.get(tuple(position), np.nan) for position in positions.tolist()]

        def count(swarm: Swarm) -> None:
            trapped.append(len(swarm._trapped()))

        tsdpso(remembered, bounds, self.n_particles, self.n_iter_, seed, max_speed=4, callback=count)
        self.n_pulls_ = sum(trapped[:-1])  # no move follows the last count
        return scored
