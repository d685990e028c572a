"""The training data of several runs, stacked so that one matrix product serves them all."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from geoopt_gui.arrays import Floats, Ints
from geoopt_gui.network.forward import signals
from geoopt_gui.network.topology import Topology


@dataclass(frozen=True, eq=False)
class RunBatch:
    """The training rows of several runs of one topology, padded to one length.

    `x` is (runs, rows, inputs); `y` and `mask` are (runs, rows, outputs). All are finite.

    `mask` is 1 where a value counts, and 0 for padding and missing targets. `freedom` is the share
    of those values that are independent: a class's outputs sum to 1, so one of them adds nothing.
    `watched` masks values that are kept out of the fit, to tell when it should stop.
    """

    topology: Topology
    x: Floats
    y: Floats
    mask: Floats
    freedom: float = 1.0
    watched: Floats | None = None

    @cached_property
    def counts(self) -> Floats:
        """How many values count in each run."""
        return np.sum(self.mask, axis=(1, 2))

    def take(self, runs: Ints) -> "RunBatch":
        """Some of the runs, in their present order."""
        if len(runs) == len(self.x):
            return self
        return replace(self, x=self.x[runs], y=self.y[runs], mask=self.mask[runs])

    def evaluate(self, weights: Floats) -> tuple[list[Floats], Floats]:
        """Every layer's signals, and the residuals that count."""
        values = signals(self.topology, weights, self.x)
        return values, (values[-1] - self.y) * self.mask

    def mean_square(self, residuals: Floats) -> Floats:
        return np.sum(residuals * residuals, axis=(1, 2)) / self.counts
