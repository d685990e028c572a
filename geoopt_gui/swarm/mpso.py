"""Particle swarm optimisation in which a particle now and then redraws one coordinate."""

from collections.abc import Iterator
from typing import Literal

from geoopt_gui.arrays import Singles
from geoopt_gui.i18n import N_
from geoopt_gui.settings import setting
from geoopt_gui.swarm.draws import Draws
from geoopt_gui.swarm.pso import Particles


class MutatingPso(Particles):
    """Particles that now and then redraw one coordinate."""

    title = N_("Particle swarm with mutation")

    optimiser: Literal["mpso"] = "mpso"
    mutation: float = setting(
        0.05,
        N_("Mutation chance"),
        N_("The chance, in each iteration, that a particle draws one of its weights anew."),
        low=0,
        high=1,
    )

    def _settled(self, positions: Singles, draws: Draws) -> Iterator[Singles]:
        each = (self.population,)
        chances = draws.uniform(each)
        coordinates = draws.integers(each, positions.shape[1])
        values = draws.uniform(each, -self.bound, self.bound)
        while True:
            runs, mutants = (next(chances) < self.mutation).nonzero()
            positions[runs, next(coordinates)[runs, mutants], mutants] = next(values)[runs, mutants]
            yield self._confine(positions)
