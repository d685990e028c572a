"""The grey wolf optimiser."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import ClassVar, Literal

import numpy as np

from geoopt_gui.arrays import Floats, Singles
from geoopt_gui.i18n import N_
from geoopt_gui.settings import setting
from geoopt_gui.swarm.draws import Draws
from geoopt_gui.swarm.optimiser import Optimiser
from geoopt_gui.swarm.record import Record
from geoopt_gui.swarm.selection import fittest

LEADERS = 3


class Wolves(Optimiser):
    """What the forms of GWO share: the three best wolves ever each propose a place to go."""

    exponent: ClassVar[int]

    greedy: bool = setting(
        True,
        N_("Keep the better place"),
        N_("A wolf whose move made it worse goes back. The papers' wolves never do."),
        advanced=True,
    )

    def schedules(self) -> dict[str, Floats]:
        return {N_("Convergence factor a"): self._convergence}

    @property
    def _convergence(self) -> Floats:
        return 2 * (1 - self._elapsed**self.exponent)

    def _moves(
        self, positions: Singles, fitness: Singles, record: Record, draws: Draws
    ) -> Iterator[None]:
        shape = (LEADERS, *positions.shape[1:])
        emphases, leaps = draws.coarse(shape, high=2), draws.coarse(shape, -1, 1)
        proposals = np.empty((len(positions), *shape), np.float32)
        follow = self._followed(positions, proposals, draws)
        leaders = fittest(LEADERS, (positions, fitness))
        for factor in self._convergence.astype(np.float32):
            proposals[...] = leaders[0].swapaxes(1, 2)[..., None]
            offset = next(emphases)
            offset *= proposals
            offset -= positions[:, None]
            np.abs(offset, out=offset)
            offset *= next(leaps)
            offset *= factor
            proposals -= offset
            before = positions.copy()
            moved = record.score(self._confine(next(follow)))
            leaders = fittest(LEADERS, leaders, (positions, moved))
            if self.greedy:
                np.copyto(positions, before, where=(moved > fitness)[:, None])
                fitness = np.minimum(fitness, moved)
            yield

    @abstractmethod
    def _followed(self, positions: Singles, proposals: Singles, draws: Draws) -> Iterator[Singles]:
        """Move `positions` by the current `proposals` (runs, leaders, dimensions, population)."""


class Gwo(Wolves):
    """Grey wolves in their original form."""

    title = N_("Grey wolf (GWO)")
    exponent = 1

    optimiser: Literal["gwo"] = "gwo"

    def _followed(self, positions: Singles, proposals: Singles, draws: Draws) -> Iterator[Singles]:
        while True:
            np.add.reduce(proposals, axis=1, out=positions)
            positions /= LEADERS
            yield positions
