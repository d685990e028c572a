"""Particle swarm optimisation with falling inertia."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from geoopt_gui.arrays import Floats, Singles
from geoopt_gui.i18n import N_
from geoopt_gui.settings import setting
from geoopt_gui.swarm.draws import Draws
from geoopt_gui.swarm.optimiser import Optimiser, span
from geoopt_gui.swarm.record import Record


class Particles(Optimiser):
    """What the forms of PSO share."""

    inertia_start: float = setting(
        0.9,
        N_("Inertia at the start"),
        N_("The share of its speed that a particle keeps at first. High values explore."),
        low=0,
        high=1.5,
    )
    inertia_end: float = setting(
        0.3,
        N_("Inertia at the end"),
        N_("The share of its speed that a particle keeps at last. Low values settle."),
        low=0,
        high=1.5,
    )
    c1: float = setting(
        2.0,
        N_("Own pull c1"),
        N_("How strongly a particle is drawn to the best point that it has found itself."),
        low=0,
        high=4,
    )
    c2: float = setting(
        2.0,
        N_("Swarm pull c2"),
        N_("How strongly a particle is drawn to the best point that the swarm has found."),
        low=0,
        high=4,
    )
    speed_limit: float = setting(
        0.1,
        N_("Speed limit"),
        N_("The longest move in one iteration, as a share of the range of a weight."),
        low=0.001,
        high=1,
        advanced=True,
    )

    def schedules(self) -> dict[str, Floats]:
        return {N_("Inertia w"): self._inertia}

    @property
    def _inertia(self) -> Floats:
        return self.inertia_start + (self.inertia_end - self.inertia_start) * self._elapsed

    def _moves(
        self, positions: Singles, fitness: Singles, record: Record, draws: Draws
    ) -> Iterator[None]:
        speeds = span(2 * self.bound * self.speed_limit)
        own_pulls = draws.coarse(positions.shape[1:], high=self.c1)
        swarm_pulls = draws.coarse(positions.shape[1:], high=self.c2)
        settle = self._settled(positions, draws)
        own_best, own_fitness = positions.copy(), fitness
        swarm_best = record.best.position[:, :, None]
        velocity, gap = np.zeros_like(positions), np.zeros_like(positions)
        no_better = np.empty_like(fitness)
        kept, (dimensions, population) = no_better[:, None], positions.shape[1:]
        for inertia in np.nditer(self._inertia.astype(np.float32)):
            velocity *= inertia
            gap *= next(own_pulls)
            velocity += gap
            # Along rows as short as a population, repeating is quicker than broadcasting.
            np.subtract(swarm_best.repeat(population, 2), positions, gap)
            gap *= next(swarm_pulls)
            velocity += gap
            positions += velocity.clip(*speeds, out=velocity)
            fitness = record.score(next(settle))
            # Zeroing the gap moves a particle's own best to it, far faster than a masked copy.
            np.subtract(own_best, positions, gap)
            no_better[...] = fitness >= own_fitness
            gap *= kept.repeat(dimensions, 1)
            np.add(positions, gap, own_best)
            np.minimum(own_fitness, fitness, out=own_fitness)
            yield

    def _settled(self, positions: Singles, draws: Draws) -> Iterator[Singles]:
        """The last touch to `positions` before each scoring."""
        low, high = span(self.bound)
        while True:
            yield positions.clip(low, high, positions)


class Pso(Particles):
    """Particles in their plain form."""

    title = N_("Particle swarm (PSO)")

    optimiser: Literal["pso"] = "pso"
