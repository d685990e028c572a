import numpy as np
import pytest

from geoopt_gui.network.batch import RunBatch
from geoopt_gui.network.fitness import swarm_objective
from geoopt_gui.network.topology import Topology
from geoopt_gui.swarm import OPTIMISERS
from geoopt_gui.swarm.aco import _mean_distances

TOPOLOGY = Topology(3, (5,), 1)
DIMENSIONS = TOPOLOGY.weight_count


@pytest.fixture(params=OPTIMISERS)
def optimiser(request):
    return OPTIMISERS[request.param](population=15, iterations=40)


def network_error(runs):
    x = np.array([np.random.default_rng(run).uniform(-1, 1, (30, 3)) for run in runs])
    y = np.sin(2 * x[..., :1]) + x[..., 1:2] * x[..., 2:]
    return swarm_objective(RunBatch(TOPOLOGY, x, y, np.ones_like(y)))


def search(optimiser, runs, objective=None):
    generators = [np.random.default_rng(100 + run) for run in runs]
    return optimiser.search(objective or network_error(runs), DIMENSIONS, generators)


def test_it_beats_random_search_at_equal_evaluations(optimiser):
    runs = range(5)
    *_, best = search(optimiser, runs)
    guesses = np.random.default_rng(0).uniform(-1, 1, (5, DIMENSIONS, best.evaluations[0]))
    random_best = network_error(runs)(guesses.astype(np.float32)).min(axis=1)
    assert (best.fitness < random_best).all()


def test_it_keeps_its_best_point_stays_in_bounds_and_counts_every_evaluation(optimiser):
    error, scored = network_error(range(3)), []

    def watched(positions):
        assert positions.dtype == np.float32
        assert np.abs(positions).max() <= 0.25
        scored.append(error(positions))
        return scored[-1].copy()

    yielded = 0
    for best in search(optimiser.changed(bound=0.25), range(3), watched):
        so_far = np.concatenate(scored, axis=1)
        np.testing.assert_array_equal(best.fitness, so_far.min(axis=1))
        np.testing.assert_allclose(error(best.position[..., None])[:, 0], best.fitness, rtol=1e-5)
        assert (best.evaluations == so_far.shape[1]).all()
        yielded += 1
    assert yielded == optimiser.iterations + 1


@pytest.mark.parametrize("with_goal", [False, True])
def test_a_run_ends_the_same_to_the_bit_however_it_is_batched(optimiser, with_goal):
    *_, together = search(optimiser, range(6))
    if with_goal:
        full = together.evaluations[0]
        optimiser = optimiser.changed(swarm_goal=float(np.sort(together.fitness)[-2]))
        *_, together = search(optimiser, range(6))
        assert together.evaluations.min() < together.evaluations.max() == full
    for runs in ([0], [1], [5, 2], [3, 4]):
        *_, apart = search(optimiser, runs)
        for part, whole in zip(apart, together, strict=True):
            np.testing.assert_array_equal(part, whole[runs])


def test_a_search_ends_as_soon_as_every_run_has_reached_the_goal(optimiser):
    curve = [best.fitness.max() for best in search(optimiser.changed(swarm_goal=0.3), range(3))]
    assert curve[-1] <= 0.3 < curve[-2]


def test_the_smallest_search_works(optimiser):
    *_, best = search(optimiser.changed(population=4, iterations=1), [0])
    assert np.isfinite(best.fitness).all()


@pytest.mark.parametrize(
    ("key", "name", "values"),
    [
        ("pso", "Inertia w", [0.9, 0.6, 0.3]),
        ("gwo", "Convergence factor a", [2, 1, 0]),
        ("igwo", "Convergence factor a", [2, 1.5, 0]),
    ],
)
def test_schedules_are_the_published_ones(key, name, values):
    assert OPTIMISERS[key](iterations=3).schedules()[name] == pytest.approx(values)


def test_mutation_redraws_one_coordinate_of_the_stated_share_of_particles():
    still = OPTIMISERS["mpso"](c1=0, c2=0, population=200, iterations=20, mutation=0.1)
    seen = []

    def flat(positions):
        seen.append(positions.copy())
        return np.zeros_like(positions[:, 0])

    list(search(still, [0], flat))
    changed = np.count_nonzero(np.diff(seen, axis=0), axis=2)
    assert changed.max() == 1
    assert changed.mean() == pytest.approx(0.1, abs=0.015)


def test_an_ant_s_scatter_is_its_mean_distance_to_the_others():
    points = np.random.default_rng(0).normal(size=(2, 3, 6)).astype(np.float32)
    pairs = np.abs(points[..., None] - points[..., None, :])
    np.testing.assert_allclose(_mean_distances(points), pairs.sum(axis=3) / 5, rtol=1e-5)
