"""The shape of a network, and where each layer lies in its flat weight vector."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal

Activation = Literal["logsig", "tanh", "relu", "squareplus"]


@dataclass(frozen=True)
class Topology:
    """Hidden layers share one activation, and the output layer is linear.

    In the flat vector each layer is a (fan_in + 1, fan_out) matrix, row by row, biases last.
    """

    inputs: int
    hidden: tuple[int, ...]
    outputs: int
    activation: Activation = "tanh"

    @property
    def widths(self) -> tuple[int, ...]:
        return (self.inputs, *self.hidden, self.outputs)

    @cached_property
    def layers(self) -> list[tuple[slice, tuple[int, int]]]:
        """Each layer's slice of the flat vector and its matrix shape."""
        layers, start = [], 0
        for fan_in, fan_out in pairwise(self.widths):
            end = start + (fan_in + 1) * fan_out
            layers.append((slice(start, end), (fan_in + 1, fan_out)))
            start = end
        return layers

    @property
    def weight_count(self) -> int:
        return self.layers[-1][0].stop

    def __str__(self) -> str:
        return "-".join(map(str, self.widths))
