"""Classical back-propagation."""

from collections.abc import Iterator
from typing import ClassVar, Literal

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import N_
from geoopt_gui.network.batch import RunBatch
from geoopt_gui.network.forward import gradient
from geoopt_gui.network.trainer import Epoch, Trainer, goal_setting
from geoopt_gui.settings import setting


class GradientDescent(Trainer):
    """The BP stage that follows the slope on all rows at once."""

    title: ClassVar[str] = N_("Gradient descent")

    trainer: Literal["gd"] = "gd"
    rate: float = setting(
        0.1,
        N_("Learning rate"),
        N_("The size of each step. Too small learns slowly; too large diverges."),
        low=1e-9,
        high=1e9,
    )
    momentum: float = setting(
        0.0,
        N_("Momentum"),
        N_("The share of the last step that is carried into the next."),
        low=0,
        high=0.999,
        advanced=True,
    )
    goal: float = goal_setting()

    def refine(self, batch: RunBatch, weights: Floats) -> Iterator[Epoch]:
        step = np.zeros_like(weights)
        rate = self.rate / batch.counts[:, None]
        for _epoch in range(self.epochs + 1):
            values, residuals = batch.evaluate(weights)
            error = batch.mean_square(residuals)
            yield Epoch(weights, error)
            going = error > self.goal
            if not going.any():
                return
            step *= self.momentum
            step -= rate * gradient(batch.topology, weights, values, residuals)
            weights = weights + step * going[:, None]
