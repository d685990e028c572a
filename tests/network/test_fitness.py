import tracemalloc

import numpy as np
import pytest

from geoopt_gui.network.batch import RunBatch
from geoopt_gui.network.fitness import swarm_objective
from geoopt_gui.network.topology import Topology

ACTIVATIONS = {
    "tanh": np.tanh,
    "logsig": lambda z: 1 / (1 + np.exp(-z)),
    "squareplus": lambda z: (z + np.sqrt(z * z + 1) - 1) / 2,
    "relu": lambda z: np.maximum(z, 0),
}


def problem(topology, runs, rows, population):
    random = np.random.default_rng(0)
    outputs = (runs, rows, topology.outputs)
    batch = RunBatch(
        topology,
        random.normal(size=(runs, rows, topology.inputs)),
        random.normal(size=outputs),
        (random.random(outputs) < 0.8).astype(float),
    )
    shape = (runs, topology.weight_count, population)
    return batch, random.uniform(-1, 1, shape).astype(np.float32)


def plain_error(batch, run, weights):
    values = batch.x[run]
    for layer, (stretch, shape) in enumerate(batch.topology.layers):
        if layer:
            values = ACTIVATIONS[batch.topology.activation](values)
        matrix = weights[stretch].reshape(shape)
        values = values @ matrix[:-1] + matrix[-1]
    return np.mean((values - batch.y[run])[batch.mask[run] == 1] ** 2)


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize(
    ("hidden", "outputs", "rows"),
    [((1,), 1, 9), ((9,), 4, 35), ((5, 2, 4), 2, 20), ((30,), 1, 3001)],
)
def test_it_is_each_network_s_masked_mean_squared_error(activation, hidden, outputs, rows):
    batch, positions = problem(Topology(3, hidden, outputs, activation), 3, rows, 5)
    expected = [[plain_error(batch, run, each) for each in positions[run].T] for run in range(3)]
    fitness = swarm_objective(batch)(positions)
    assert fitness.dtype == np.float32
    np.testing.assert_allclose(fitness, expected, rtol=1e-4)


@pytest.mark.parametrize(
    ("hidden", "outputs", "rows"), [((15,), 1, 35), ((7, 5), 2, 33), ((9,), 4, 1001)]
)
def test_a_run_scores_the_same_to_the_bit_alone_as_in_a_batch(hidden, outputs, rows):
    batch, positions = problem(Topology(6, hidden, outputs), 23, rows, 21)
    together = swarm_objective(batch)(positions)
    for run in range(23):
        only = slice(run, run + 1)
        alone = RunBatch(batch.topology, batch.x[only], batch.y[only], batch.mask[only])
        np.testing.assert_array_equal(
            swarm_objective(alone)(positions[only].copy()), together[only]
        )


def test_memory_does_not_grow_with_rows_times_population():
    batch, positions = problem(Topology(4, (20,), 1), 2, 20_000, 40)
    all_node_values = 2 * 20_000 * 40 * 20 * 4
    tracemalloc.start()
    swarm_objective(batch)(positions)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < all_node_values / 20
