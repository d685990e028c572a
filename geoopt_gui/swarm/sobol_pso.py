"""Particle swarm optimisation with scrambled Sobol points in place of random numbers."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from geoopt_gui.arrays import Singles
from geoopt_gui.i18n import N_, _
from geoopt_gui.problems import ProblemError
from geoopt_gui.swarm.draws import Draws
from geoopt_gui.swarm.pso import Particles


class SobolDraws(Draws):
    """Streams of scrambled Sobol points."""

    def _stream(
        self, shape: tuple[int, ...], low: float, high: float, level: type[np.unsignedinteger]
    ) -> Iterator[Singles]:
        """A point for each particle, with a dimension for each weight."""
        from scipy.stats.qmc import Sobol

        dimensions, population = shape
        if dimensions > Sobol.MAXDIM:
            message = _(
                "Sobol points serve at most {limit} weights, and this network has {count}. "
                "Use fewer hidden nodes or another optimiser."
            )
            raise ProblemError(
                "too-many-weights", message.format(limit=Sobol.MAXDIM, count=dimensions)
            )
        engines = [Sobol(dimensions, rng=seed).fast_forward(1) for seed in self._seeds()]
        numbers = np.empty((len(engines), *shape), np.float32)
        while True:
            for run, engine in zip(numbers, engines, strict=True):
                run[...] = engine.random(population).T
            numbers *= high - low
            numbers += low
            yield numbers


class SobolPso(Particles):
    """Particles that draw on Sobol points."""

    title = N_("Particle swarm with Sobol points")
    source = SobolDraws

    optimiser: Literal["sobol-pso"] = "sobol-pso"
