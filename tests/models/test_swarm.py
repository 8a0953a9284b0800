import numpy as np
import pytest
from scipy.optimize import Bounds, OptimizeResult, rosen
from scipy.spatial.distance import cdist

from fracturebook.data.landscapes import LANDSCAPES, rosenbrock, sphere
from fracturebook.models import tsdpso
from fracturebook.models.swarm import STATES, Swarm, lag, next_state

HALVES = np.full((2, 3, 1), 0.5), [0.5] * 3


def column(*values):
    return np.array(values, dtype=float)[:, None]


def three_on_a_line(leader=0, idle=0, speed=100):
    """At 0, 1 and 5, each moving at 1. Their bests were 4, 2 and 6 (the second leading) and are now 0, 3 and 7."""
    bests, values = [column(4, 2, 6), *[column(0, 3, 7)] * 11], np.array([1.0, 2, 9])
    limits = np.array(-100), np.array(100), np.array(speed)
    return Swarm(
        *limits, column(0, 1, 5), column(1, 1, 1), values, values, bests, [1, *[leader] * 11], np.full(3, 11 - idle)
    )


def test_the_evolution_factor_by_hand():
    # Their summed distances to the others are 6, 5 and 9.
    assert [three_on_a_line(leader).evolution_factor() for leader in range(3)] == [0.25, 0, 1]


def test_the_evolution_factor_stays_precise_in_a_tight_swarm_far_from_zero():
    seen = []

    def compare(swarm):
        remoteness = cdist(swarm.positions, swarm.positions).sum(axis=1)
        seen.append((swarm.evolution_factor(), (remoteness[swarm.leaders[-1]] - remoteness.min()) / np.ptp(remoteness)))

    tsdpso(lambda x: sphere(x - 1e6), [(1e6 - 1, 1e6 + 1)] * 5, max_iter=100, random_state=0, callback=compare)
    np.testing.assert_allclose(*np.transpose(seen), atol=1e-6)


def test_it_keeps_only_the_bests_that_a_delay_can_reach():
    kept = []
    tsdpso(sphere, [(-1, 1)], max_iter=9, max_delay=3, callback=lambda swarm: kept.append(len(swarm.bests)))
    assert kept == [2, 3] + [4] * 7


def test_states_and_switches():
    assert [next_state(factor, 0) for factor in (0, 0.25, 0.26, 0.5, 0.75, 0.76, 1)] == [0, 0, 1, 1, 2, 3, 3]
    assert [next_state(factor, 0.91) for factor in (0.1, 0.4, 0.6, 0.9)] == [1, 0, 1, 2]
    assert [next_state(factor, 0.99) for factor in (0.1, 0.4, 0.6, 0.9)] == [1, 2, 3, 2]


@pytest.mark.parametrize(
    ("state", "velocity"),
    [
        (0, 0.5 + 1.00 * (7 - 5) + 1.00 * (0 - 5)),  # both bests current
        (1, 0.5 + 1.10 * (7 - 5) + 0.90 * (2 - 5)),  # the swarm's best delayed
        (2, 0.5 + 1.05 * (6 - 5) + 0.95 * (0 - 5)),  # its own best delayed
        (3, 0.5 + 0.90 * (6 - 5) + 1.10 * (2 - 5)),  # both delayed
    ],
)
def test_one_step_of_the_third_particle_in_each_state(state, velocity):
    swarm, (c1, c2, own_delayed, swarm_delayed) = three_on_a_line(), STATES[state]
    swarm.move(0.5, c1, c2, 1 - own_delayed, 1 - swarm_delayed, *HALVES)
    assert swarm.positions[2, 0] == pytest.approx(5 + velocity)


def test_traction_and_the_speed_limit_by_hand():
    # Only the third is worse than the mean of 4. It is pulled by (9 - 1) / (4 - 1) * 0.5 * (0 - 7).
    free, limited = three_on_a_line(idle=10), three_on_a_line(idle=10, speed=4)
    for swarm in (free, limited):
        swarm.move(0, 0, 0, 1, 1, *HALVES)
    assert free.velocities[:, 0] == pytest.approx([0, 0, -28 / 3])
    assert limited.positions[2, 0] == 5 - 4


def test_with_every_part_off_it_is_textbook_pso():
    off = dict.fromkeys(["delay", "switching", "traction", "adaptive"], False)
    seen = []
    tsdpso(
        lambda x: seen.append(x) or sphere(x),
        [(-99, 99)] * 2,
        4,
        3,
        0,
        inertia=0.7,
        acceleration=0.3,
        max_speed=np.inf,
        **off,
    )
    generator = np.random.default_rng(0)
    x = best = generator.uniform(-99, 99, (4, 2))
    v = 0
    for actual in seen[1:]:
        _, (r1, r2) = generator.random(7), generator.random((2, 4, 2))
        v = 0.7 * v + 0.3 * r1 * (best - x) + 0.3 * r2 * (best[sphere(best).argmin()] - x)
        x = x + v
        best = np.where((sphere(x) < sphere(best))[:, None], x, best)
        assert actual == pytest.approx(x)


def test_it_stays_in_bounds_and_reports_its_history():
    seen = []
    result = tsdpso(lambda x: seen.append(x) or sphere(x - 9), Bounds([-1, 2], [1, 2]), max_iter=60, random_state=0)
    assert isinstance(result, OptimizeResult)
    assert (np.min(seen, axis=(0, 1)) >= [-1, 2]).all() and (np.max(seen, axis=(0, 1)) <= [1, 2]).all()
    assert result.x.tolist() == [1, 2]  # the swarm has collapsed on a corner
    assert result.history.tolist() == np.minimum.accumulate([sphere(x - 9).min() for x in seen]).tolist()
    assert result.nfev == 20 * len(seen)


@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
def test_values_that_are_not_finite_count_as_the_worst(bad):
    result = tsdpso(lambda x: np.where(x[:, 0] < 0.9, bad, sphere(x - 1)), [(-2, 2)] * 2, random_state=0)
    assert result.x == pytest.approx([1, 1], abs=1e-3)
    assert not tsdpso(lambda x: np.full(len(x), bad), [(0, 1)], max_iter=30).success


def test_a_stalled_search_stops():
    assert tsdpso(lambda x: np.ones(len(x)), [(0, 1)], tol=1e-3, patience=4).nit == 4


@pytest.mark.parametrize(
    "bounds", [[], [(1, 0)], [(0, np.inf)], [(0, np.nan)], (0, 1), [(0, 1, 2)], [(0, 1), (2,)], None]
)
def test_bad_bounds_are_refused(bounds):
    with pytest.raises(ValueError, match="bounds must"):
        tsdpso(sphere, bounds)


def test_the_test_functions_at_known_points():
    x = np.random.default_rng(0).normal(size=(3, 5))
    assert rosenbrock(x) == pytest.approx(rosen(x.T))
    at_ones = {"Griewank": 1.0005 - np.cos(1) * np.cos(0.5**0.5), "Rastrigin": 2, "Alpine": 2 * np.sin(1) + 0.2}
    at_ones |= {"Ackley": 20 - 20 * np.exp(-0.2), "Rosenbrock": 0, "Sphere": 2}
    assert {name: f(np.ones((1, 2)))[0] for name, (f, _) in LANDSCAPES.items()} == pytest.approx(at_ones)


def test_how_old_a_delayed_best_is():
    assert [lag(now, 0.99, 1) for now in (0, 1, 9)] == [0, 1, 1]
    assert [lag(9, draw, None) for draw in (0, 0.5, 0.99)] == [1, 5, 9]
