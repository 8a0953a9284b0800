"""Particle swarm optimisation with traction and switching delay (TSDPSO). Equation numbers are the paper's."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from math import inf, isfinite
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import Bounds, OptimizeResult

STATE_NAMES = ("convergence", "exploration", "development", "jump out")
# For each state: c1, c2, and whether the personal and the global best are delayed. The paper's table is lost; these
# are assumed, after the switching delayed PSO on which it builds.
STATES = ((2.0, 2.0, False, False), (2.2, 1.8, False, True), (2.1, 1.9, True, False), (1.8, 2.2, True, True))
STAY = 0.9  # x in Eq. 13
TRAPPED_AFTER = 10


@dataclass
class Swarm:
    low: np.ndarray
    high: np.ndarray
    max_speed: np.ndarray
    positions: np.ndarray
    velocities: np.ndarray
    values: np.ndarray
    best_values: np.ndarray
    bests: deque[np.ndarray]  # every particle's best position, after each iteration that a delay can reach
    leaders: list[int]  # whose best was the swarm's, after each iteration
    improved: np.ndarray  # the iteration in which each particle last improved

    def __post_init__(self) -> None:
        count = len(self.positions)
        self._terms = np.empty((3, *self.positions.shape))
        self._min_speed = -self.max_speed
        self._pulls = self._terms[:2]
        self._flat = self._terms.reshape(3, -1)
        self._products = np.empty((count, count))
        self._distances = np.empty((count, count))
        self._ones = np.ones(count)
        self._offsets = np.empty(self.positions.shape)
        self._squares = self._products.diagonal()

    def evolution_factor(self) -> float:
        """Eq. 10 and 11: 0 when the leader is the most central particle, and 1 when it is the most remote."""
        # Distances from dot products. Measuring from the leader keeps them precise as the swarm closes in.
        offsets = np.subtract(self.positions, self.positions[self.leaders[-1]], out=self._offsets)
        halves = self._squares - offsets.dot(offsets.T, out=self._products)
        distances = np.add(halves, halves.T, out=self._distances)
        remoteness = np.sqrt(np.abs(distances, out=distances), out=distances).dot(self._ones)
        least = remoteness.item(remoteness.argmin())
        most = remoteness.item(remoteness.argmax())
        return (remoteness.item(self.leaders[-1]) - least) / (most - least) if most > least else 0.0

    def move(
        self,
        inertia: float,
        c1: float,
        c2: float,
        own_time: int,
        swarm_time: int,
        draws: np.ndarray,
        pulls: list[float],
    ) -> None:
        """Eq. 7 and 8, toward the bests as they stood at the two times, of which -1 is the latest.

        `draws` holds r1 and r2 for each particle and dimension. `pulls` holds traction's draw for each particle.
        """
        own = self.bests[own_time]
        leader = self.bests[swarm_time][self.leaders[swarm_time]]
        # One product sums the three terms; at this size, the number of NumPy calls is what takes the time.
        terms = self._terms
        np.subtract(own, self.positions, out=terms[0])
        np.subtract(leader, self.positions, out=terms[1])
        np.multiply(self._pulls, draws, out=self._pulls)
        terms[2] = self.velocities
        velocities = np.array((c1, c2, inertia)).dot(self._flat).reshape(own.shape)
        for particle, factor in self._trapped() if pulls else ():
            velocities[particle] += pulls[particle] * factor * (own[self.leaders[own_time]] - own[particle])
        np.minimum(np.maximum(velocities, self._min_speed, out=velocities), self.max_speed, out=velocities)
        moved = np.add(self.positions, velocities, out=velocities)
        np.minimum(np.maximum(moved, self.low, out=moved), self.high, out=moved)
        # The velocity is the distance actually covered, so that a wall stops a particle.
        self.velocities = moved - self.positions
        self.positions = moved

    def remember(self, values: np.ndarray) -> None:
        better = values < self.best_values
        self.values = values
        self.best_values = np.minimum(values, self.best_values)
        self.improved[better] = len(self.leaders)
        self.bests.append(np.where(better[:, None], self.positions, self.bests[-1]))
        self.leaders.append(int(self.best_values.argmin()))

    def _trapped(self) -> list[tuple[int, float]]:
        """Each particle that is stuck and worse than the mean, with its factor in Eq. 15."""
        if not (stuck := (self.improved < len(self.leaders) - TRAPPED_AFTER).nonzero()[0].tolist()):
            return []
        values = self.values.tolist()
        finite = values if sum(values) < inf else [value for value in values if value < inf]
        if not finite or (mean := sum(finite) / len(finite)) <= (least := min(finite)):
            return []
        return [(n, (values[n] - least) / (mean - least)) for n in stuck if mean < values[n] < inf]


def next_state(factor: float, draw: float) -> int:
    """Eq. 12 gives the state, from 0. With a `draw` above `STAY`, Eq. 13 moves it to a neighbour."""
    state = (factor > 0.25) + (factor > 0.5) + (factor > 0.75)
    if draw < STAY:
        return state
    return state + 1 if state == 0 or (state < 3 and draw >= (1 + STAY) / 2) else state - 1


def lag(now: int, draw: float, max_delay: int | None) -> int:
    """From 1 to `max_delay` iterations, or as many as there have been."""
    return min(1 + int(draw * min(max_delay or now, now)), now)


def tsdpso(
    func: Callable[[np.ndarray], ArrayLike],
    bounds: Any,
    n_particles: int = 20,
    max_iter: int = 500,
    random_state: Any = None,
    *,
    delay: bool = True,
    switching: bool = True,
    traction: bool = True,
    adaptive: bool = True,
    max_delay: int | None = 1,
    inertia: float = 0.9,
    acceleration: float = 2.0,
    max_speed: ArrayLike | None = None,
    tol: float = 0.0,
    patience: int = 10,
    callback: Callable[[Swarm], Any] | None = None,
) -> OptimizeResult:
    """Minimise `func` within `bounds`. With the four switches off, this is plain particle swarm optimisation.

    Parameters
    ----------
    func : maps positions of shape (particles, dims) to values of shape (particles,)
        NaN and infinite values count as the worst possible.
    bounds : a (low, high) pair for each dimension, or `scipy.optimize.Bounds`
    n_particles, max_iter : int
        The size of the swarm, and the most times that it moves.
    random_state : int, Generator or None
    delay, switching, traction : bool
        Follow earlier bests; let the state jump to a neighbour; pull trapped particles.
    adaptive : bool
        Let the swarm's spread set the inertia and the accelerations. If not, they are `inertia` and `acceleration`.
    max_delay : int or None
        A delayed best is at most this many iterations old, drawn uniformly. None is any age.
    inertia, acceleration : float
        The weights of a particle's velocity and of each pull, in the first move or when not `adaptive`.
    max_speed : float or one for each dimension, optional
        The default is 4% of each range; `np.inf` is no limit.
    tol, patience
        Stop when the best has improved by less than `tol` over `patience` iterations.
    callback : called with the swarm after each iteration; a true result stops the search

    Returns
    -------
    OptimizeResult
        `x`, `fun`, `nit`, `nfev`, `success` and `message`; `history`, the best value at the start and after each
        iteration; and `states`, from 1 to 4.

    References
    ----------
    The TSDPSO-SVM study of fracture-related infection at Jinling Hospital, Nanjing. Our copy lacks its title and
    authors.

    Kennedy and Eberhart (1995). Particle swarm optimization. *Proceedings of the IEEE International Conference on
    Neural Networks* 4, 1942-1948.

    Examples
    --------
    >>> tsdpso(lambda x: ((x - 1) ** 2).sum(axis=1), [(-5, 5)] * 2, random_state=0).x.round(3)
    array([1., 1.])
    """
    low, high = _checked_bounds(bounds)
    if n_particles < 2 or max_iter < 0 or patience < 1 or (max_delay is not None and max_delay < 1):
        raise ValueError("n_particles must be at least 2, patience and max_delay at least 1, and max_iter at least 0.")
    speed = np.broadcast_to((high - low) / 25 if max_speed is None else max_speed, low.shape).astype(float)
    if not ((speed > 0) | (low == high)).all():
        raise ValueError("max_speed must be above 0.")
    generator = np.random.default_rng(random_state)
    shape = (n_particles, len(low))

    def evaluate(positions: np.ndarray) -> np.ndarray:
        values = np.array(func(positions.copy()), dtype=float)
        if values.shape != shape[:1]:
            raise ValueError(f"func must return one value for each particle, of shape {shape[:1]}, not {values.shape}.")
        return values if isfinite(sum(values.tolist())) else np.where(np.isfinite(values), values, inf)

    start = generator.uniform(low, high, shape)
    values = evaluate(start)
    low, high, speed = (np.tile(limit, (n_particles, 1)) for limit in (low, high, speed))  # spares broadcasting later
    bests = deque([start], max_delay and max_delay + 1)
    leaders = [int(values.argmin())]
    swarm = Swarm(low, high, speed, start, np.zeros(shape), values, values, bests, leaders, np.zeros(n_particles))
    history = [float(values.min())]
    states = []
    message = "The last iteration was reached."
    draws = np.empty((2, *shape))

    for now in range(max_iter):
        switch, own_delay, swarm_delay, *pulls = generator.random(3 + n_particles).tolist()
        factor = swarm.evolution_factor() if adaptive or delay else 0.0
        states.append(next_state(factor, switch * switching))
        c1, c2, own_delayed, swarm_delayed = STATES[states[-1]]
        weights = (0.5 * factor + 0.4, c1, c2) if adaptive and now else (inertia, acceleration, acceleration)  # Eq. 14
        own_time = -1 - lag(now, own_delay, max_delay) if delay and own_delayed else -1
        swarm_time = -1 - lag(now, swarm_delay, max_delay) if delay and swarm_delayed else -1
        swarm.move(*weights, own_time, swarm_time, generator.random(out=draws), pulls if traction else [])
        swarm.remember(evaluate(swarm.positions))
        history.append(swarm.best_values.item(swarm.leaders[-1]))
        if callback and callback(swarm):
            message = "The callback stopped the search."
            break
        if len(history) > patience and history[-patience - 1] - history[-1] < tol:
            message = "The best value stalled."
            break

    found = bool(np.isfinite(history[-1]))
    return OptimizeResult(
        x=swarm.bests[-1][swarm.leaders[-1]],
        fun=history[-1],
        nit=len(states),
        nfev=n_particles * len(history),
        success=found,
        message=message if found else "func never returned a finite value.",
        history=np.array(history),
        states=np.array(states, dtype=int) + 1,
    )


def _checked_bounds(bounds: Any) -> tuple[np.ndarray, np.ndarray]:
    try:
        low, high = np.asarray(np.c_[bounds.lb, bounds.ub] if isinstance(bounds, Bounds) else bounds, dtype=float).T
        valid = low.ndim == 1 and len(low) and np.isfinite([low, high]).all() and (low <= high).all()
    except (TypeError, ValueError):
        valid = False
    if not valid:
        raise ValueError("bounds must hold a finite (low, high) pair for each dimension, with low no more than high.")
    return low, high
