"""Damped Gauss-Newton steps, shared by Levenberg-Marquardt and Bayesian regularisation."""

from dataclasses import dataclass

import numpy as np

from geoopt_gui.arrays import Floats, Ints
from geoopt_gui.network.batch import RunBatch
from geoopt_gui.network.forward import jacobian
from geoopt_gui.network.trainer import Trainer

LEAST_DAMPING = 1e-9
MOST_DAMPING = 1e10


class DampedTrainer(Trainer):
    """A BP stage that takes damped Gauss-Newton steps."""

    def memory(self, batch_values: int, weight_count: int) -> int:
        return batch_values * weight_count + 3 * min(batch_values, weight_count) ** 2


@dataclass(frozen=True)
class Damping:
    """μ at the start, its factors after a gain and a loss, and the most tries in one step."""

    first: float
    after_gain: float
    after_loss: float
    tries: int


class Linearisation:
    """The networks as linear functions of their weights, near the present ones.

    `slopes` is Jᵀ. `gram` is JᵀJ, or JJᵀ when there are fewer residuals than weights.
    """

    def __init__(self, slopes: Floats) -> None:
        self.slopes = slopes
        self.by_rows = slopes.shape[2] < slopes.shape[1]
        self.gram = slopes.mT @ slopes if self.by_rows else slopes @ slopes.mT

    def shifted(self, shift: Floats, runs: Ints | slice = slice(None)) -> Floats:
        system = self.gram[runs].copy()
        system.reshape(len(system), -1)[:, :: system.shape[1] + 1] += shift[:, None]
        return system

    def solve(self, shift: Floats, right: Floats, runs: Ints | slice) -> Floats:
        """(JᵀJ + shift·I)⁻¹ right, through Woodbury's identity where the rows are fewer."""
        system, column = self.shifted(shift, runs), right[runs, :, None]
        if not self.by_rows:
            return np.asarray(np.linalg.solve(system, column)[..., 0], float)
        slopes = self.slopes[runs]
        explained = slopes @ np.linalg.solve(system, slopes.mT @ column)
        return (column - explained)[..., 0] / shift[:, None]


class DampedFit:
    """Minimises Σe² + decay·Σ(w / prior)² for every run that is still `going`."""

    def __init__(
        self, batch: RunBatch, weights: Floats, damping: Damping, decay: float = 0.0
    ) -> None:
        self.batch, self.rule = batch, damping
        self.weights = weights.copy()
        self.prior = np.ones_like(weights)
        self.decay = np.full(len(weights), decay)
        self.damping = np.full(len(weights), damping.first)
        self.going = np.ones(len(weights), bool)
        self.error = batch.mean_square(batch.evaluate(weights)[1])

    def step(self) -> Linearisation:
        """Move each going run to a lower cost. The result is in units of the prior."""
        runs = np.flatnonzero(self.going)
        batch, start, prior = self.batch.take(runs), self.weights[runs], self.prior[runs]
        values, residuals = batch.evaluate(start)
        slopes = jacobian(batch.topology, start, values, batch.mask)
        slopes *= prior[:, :, None]
        local = Linearisation(slopes)
        uphill = np.matvec(slopes, residuals.mT.reshape(len(runs), -1))
        uphill += self.decay[runs, None] * start / prior
        cost = self.cost(runs, start, self.error[runs])

        trying = np.arange(len(runs))
        for _try in range(self.rule.tries):
            tried, part = runs[trying], batch.take(trying)
            which = slice(None) if part is batch else trying
            move = local.solve(self.decay[tried] + self.damping[tried], uphill, which)
            weights = start[which] - move * prior[which]
            error = part.mean_square(part.evaluate(weights)[1])
            gained = self.cost(tried, weights, error) < cost[which]
            self.weights[tried[gained]], self.error[tried[gained]] = weights[gained], error[gained]
            factor = np.where(gained, self.rule.after_gain, self.rule.after_loss)
            self.damping[tried] = np.clip(self.damping[tried] * factor, LEAST_DAMPING, MOST_DAMPING)
            trying = trying[~gained & (self.damping[tried] < MOST_DAMPING)]
            if not len(trying):
                break
        return local

    def cost(self, runs: Ints | slice, weights: Floats, error: Floats) -> Floats:
        penalty = self.decay[runs] * np.sum((weights / self.prior[runs]) ** 2, axis=1)
        return error * self.batch.counts[runs] + penalty
