"""The error of every candidate network of many swarms, in a few matrix products."""

from collections.abc import Callable, Iterator
from functools import cache, partial, reduce

import numpy as np

from geoopt_gui.arrays import Floats, Singles
from geoopt_gui.network.batch import RunBatch
from geoopt_gui.network.forward import activate
from geoopt_gui.network.topology import Topology
from geoopt_gui.swarm.optimiser import Objective

_SCRATCH_VALUES = 2**18
"""How many node values are held at once: few enough to stay in a core's cache."""
_FEWEST_ROWS = 16

Operation = Callable[[], object]
"""A NumPy call that is bound to its arrays."""


def swarm_objective(batch: RunBatch) -> Objective:
    """Masked mean squared error, in float32. One thread at a time may call it."""
    scorer_for = cache(partial(_Scorer, batch))
    return lambda positions: scorer_for(positions.shape[2]).score(positions)


class _Scorer:
    """The objective for one size of population, as a fixed list of operations.

    Arrays and views are made beforehand: on a small table they cost as much as the arithmetic.
    """

    def __init__(self, batch: RunBatch, population: int) -> None:
        topology, runs = batch.topology, len(batch.x)
        self._positions = np.empty((runs, topology.weight_count, population), np.float32)
        first, *later = (
            self._positions[:, places].reshape(runs, fan_in, -1, copy=False).mT
            for places, (fan_in, _width) in topology.layers
        )
        recoded = [np.empty(layer.shape, np.float32) for layer in later]
        by_candidate = [
            _in_products(layer.reshape(runs, -1, population, layer.shape[2]).swapaxes(1, 2))
            for layer in recoded
        ]
        blocks, self._errors = _blocks(batch, population, [first, *by_candidate])
        self._operations = [*_recodings(topology, later, recoded), *blocks]

    def score(self, positions: Singles) -> Singles:
        self._positions[...] = positions
        for operation in self._operations:
            operation()
        return self._errors[0].copy() if len(self._errors) == 1 else reduce(np.add, self._errors)


def _recodings(
    topology: Topology, layers: list[Singles], recoded: list[Singles]
) -> Iterator[Operation]:
    """What lays out the weights of each layer after the first for its product.

    logsig(z) is (1 + tanh(z / 2)) / 2, and rescaling the weights costs less than rescaling every
    node's value.
    """
    for width, layer, result in zip(topology.hidden, layers, recoded, strict=True):
        if topology.activation != "logsig":
            yield partial(np.copyto, result, layer)
            continue
        rescaling = np.eye(width + 1, dtype=np.float32)
        rescaling[:-1, :-1] /= 2
        rescaling[:-1, -1] = 0.5
        yield partial(np.matmul, layer, rescaling if layer is layers[-1] else rescaling / 2, result)


def _in_products(layer: Singles) -> Singles:
    """(runs, population, nodes, n) as (runs, population, products, nodes in each, n).

    Two nodes go quicker one at a time, since threads queue for BLAS's small matrix products.
    """
    return layer[:, :, :, None] if layer.shape[2] == 2 else layer[:, :, None]


class _Scratch:
    """Every node's value for a block of runs and rows, seen in the shapes that products need."""

    def __init__(self, topology: Topology, runs: int, population: int, rows: int) -> None:
        self._activation = "tanh" if topology.activation == "logsig" else topology.activation
        # The extra node stays at 1 and carries the next layer's biases.
        layers = [
            np.ones((runs, width + 1, population, rows), np.float32) for width in topology.hidden
        ]
        self._nodes = [layer[:, :-1] for layer in layers]
        self._sources = [layer.swapaxes(1, 2)[:, :, None] for layer in layers]
        outputs = np.empty((runs, population, topology.outputs, rows), np.float32)
        self.outputs = outputs.reshape(runs, population, -1)
        sinks = [nodes.swapaxes(1, 2) for nodes in self._nodes[1:]] + [outputs]
        self._sinks = [_in_products(sink) for sink in sinks]
        self._first_sink = self._nodes[0].reshape(runs, -1, rows, copy=False)

    def forward(self, inputs: Singles, weights: list[Singles]) -> Iterator[Operation]:
        """What fills `outputs`, which is (runs, population, outputs x rows)."""
        yield partial(np.matmul, weights[0], inputs, self._first_sink)
        for depth, nodes in enumerate(self._nodes):
            yield partial(activate, self._activation, nodes)
            yield partial(np.matmul, weights[depth + 1], self._sources[depth], self._sinks[depth])

    def mean_squares(self, targets: Singles, shares: Singles, out: Singles) -> Iterator[Operation]:
        """`shares` weighs each squared residual into its run's mean. `outputs` is used up."""
        yield partial(np.subtract, self.outputs, targets, self.outputs)
        yield partial(np.square, self.outputs, self.outputs)
        if len(out) == 1:  # the same product, with less than half the overhead
            yield partial(self.outputs[0].dot, shares[0], out[0])
        else:
            yield partial(np.matvec, self.outputs, shares, out)


def _blocks(
    batch: RunBatch, population: int, weights: list[Singles]
) -> tuple[list[Operation], list[Singles]]:
    """What scores each block of runs and rows, and the errors (runs, population) by slice of rows.

    How the rows are cut does not depend on the number of runs, so neither does any sum.
    """
    topology = batch.topology
    run_count, row_count = batch.x.shape[:2]
    values_per_row = population * sum(topology.widths[1:])
    row_slices = _even_slices(row_count, max(_SCRATCH_VALUES // values_per_row, _FEWEST_ROWS))
    runs_at_once = max(_SCRATCH_VALUES // (values_per_row * row_slices[0].stop), 1)
    inputs = np.concatenate([batch.x, np.ones((run_count, row_count, 1))], axis=2)
    if topology.activation == "logsig":
        inputs /= 2
    shares = batch.mask / np.maximum(batch.counts, 1)[:, None, None]
    scratch = cache(lambda runs, rows: _Scratch(topology, runs, population, rows))
    errors = [np.empty((run_count, population), np.float32) for _rows in row_slices]
    # Subtracting is quicker with a copy of the targets for each candidate, if they are few.
    copies = population if population * batch.y.size <= _SCRATCH_VALUES // 4 else 1
    operations: list[Operation] = []
    for runs in _even_slices(run_count, runs_at_once):
        for rows, errors_of_rows in zip(row_slices, errors, strict=True):
            block = scratch(runs.stop - runs.start, rows.stop - rows.start)
            targets = _by_run(batch.y[runs, rows])[:, None].repeat(copies, axis=1)
            operations += [
                *block.forward(_rows_last(inputs[runs, rows]), [layer[runs] for layer in weights]),
                *block.mean_squares(targets, _by_run(shares[runs, rows]), errors_of_rows[runs]),
            ]
    return operations, errors


def _even_slices(count: int, most: int) -> list[slice]:
    pieces = -(-count // most)
    size = -(-count // pieces)
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def _rows_last(values: Floats) -> Singles:
    return np.ascontiguousarray(values.mT, np.float32)


def _by_run(values: Floats) -> Singles:
    return _rows_last(values).reshape(len(values), -1)
