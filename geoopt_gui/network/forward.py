"""The forward pass and its derivatives, for many runs at once.

Weights are (runs, weights), inputs (runs, rows, inputs) and outputs (runs, rows, outputs).
"""

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.network.topology import Activation, Topology


def matrices(topology: Topology, weights: Floats) -> list[Floats]:
    """Views of each layer as (runs, fan_in + 1, fan_out)."""
    return [weights[:, places].reshape(-1, *shape) for places, shape in topology.layers]


def signals(topology: Topology, weights: Floats, x: Floats) -> list[Floats]:
    """The inputs, every hidden layer's values, and the outputs."""
    values = [x]
    for depth, matrix in enumerate(matrices(topology, weights)):
        # Transposed twice so that rows lie side by side in memory: long inner loops are fastest.
        total = (matrix[:, :-1].mT @ values[-1].mT).mT
        total += matrix[:, -1:]
        if depth < len(topology.hidden):
            activate(topology.activation, total)
        values.append(total)
    return values


def forward(topology: Topology, weights: Floats, x: Floats) -> Floats:
    return signals(topology, weights, x)[-1]


def gradient(topology: Topology, weights: Floats, values: list[Floats], errors: Floats) -> Floats:
    """Of half the sum of squared `errors`, by back-propagation through the `signals`."""
    result = np.empty_like(weights)
    layers, parts = matrices(topology, weights), matrices(topology, result)
    delta = errors
    for depth in reversed(range(len(layers))):
        parts[depth][:, :-1] = values[depth].mT @ delta
        parts[depth][:, -1] = delta.sum(axis=1)
        if depth:
            delta = delta @ layers[depth][:, :-1].mT
            delta *= _slope(topology.activation, values[depth])
    return result


def jacobian(topology: Topology, weights: Floats, values: list[Floats], mask: Floats) -> Floats:
    """Of the masked outputs, as (runs, weights, outputs x rows)."""
    runs, rows, outputs = mask.shape
    result = np.empty((runs, topology.weight_count, outputs, rows))
    layers = matrices(topology, weights)
    delta = np.eye(outputs)[:, :, None] * np.ascontiguousarray(mask.mT)[:, None]
    for depth, (places, shape) in reversed(list(enumerate(topology.layers))):
        below = np.ascontiguousarray(values[depth].mT)
        part = result[:, places].reshape(runs, *shape, outputs, rows)
        np.multiply(below[:, :, None, None], delta[:, None], out=part[:, :-1])
        part[:, -1] = delta
        if depth:
            delta = layers[depth][:, :-1] @ delta.reshape(runs, shape[1], -1)
            delta = delta.reshape(runs, -1, outputs, rows)
            delta *= _slope(topology.activation, below)[:, :, None]
    return result.reshape(runs, topology.weight_count, -1)


def activate(activation: Activation, total: np.ndarray) -> None:
    """In place. Squareplus, (z + √(z² + 1) - 1) / 2, is a smooth ReLU through the origin.

    The logistic function goes through tanh, which is fast and cannot overflow.
    """
    if activation == "tanh":
        np.tanh(total, total)
    elif activation == "relu":
        total.clip(0, np.inf, out=total)
    elif activation == "squareplus":
        root = total * total
        root += 1
        total += np.sqrt(root, out=root)
        total -= 1
        total *= 0.5
    else:
        total *= 0.5
        np.tanh(total, out=total)
        total *= 0.5
        total += 0.5


def _slope(activation: Activation, value: Floats) -> Floats:
    if activation == "relu":
        return np.sign(value)
    if activation == "squareplus":
        square = (2 * value + 1) ** 2
        return square / (square + 1)
    return 1 - value * value if activation == "tanh" else value * (1 - value)
