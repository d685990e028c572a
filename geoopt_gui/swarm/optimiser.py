"""What every optimiser is: settings that can search, for several independent runs at once."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import ClassVar

import numpy as np

from geoopt_gui.arrays import Floats, Singles
from geoopt_gui.i18n import N_
from geoopt_gui.settings import Settings, setting
from geoopt_gui.swarm.draws import Draws
from geoopt_gui.swarm.record import Best, Objective, Record

__all__ = ["Best", "Objective", "Optimiser"]


class Optimiser(Settings):
    """The settings of a swarm, and the search that they define."""

    title: ClassVar[str]
    source: ClassVar[type[Draws]] = Draws

    optimiser: str
    population: int = setting(
        40,
        N_("Population"),
        N_("How many candidate networks search together. More search wider and take longer."),
        low=4,
        high=2000,
    )
    iterations: int = setting(
        200, N_("Iterations"), N_("How many times the swarm moves."), low=1, high=100_000
    )
    bound: float = setting(
        1.0,
        N_("Weight bound"),
        N_("The swarm keeps every weight between minus and plus this value."),
        low=0.01,
        high=100,
        advanced=True,
    )
    swarm_goal: float = setting(
        0.0,
        N_("Swarm error goal"),
        N_(
            "A search ends once its mean squared error on scaled data is this low. 0 never ends it."
        ),
        low=0,
        high=1,
        advanced=True,
    )

    def search(
        self, objective: Objective, dimensions: int, generators: Sequence[np.random.Generator]
    ) -> Iterator[Best]:
        """Yield after scoring the first population, and again after every iteration.

        There is one generator for each run, and no run depends on the others beside it. The
        search ends early once every run has reached the goal.
        """
        draws = self.source(generators)
        record = Record(objective, len(generators), dimensions, self.swarm_goal)
        positions = next(draws.uniform((dimensions, self.population), -self.bound, self.bound))
        moves = self._moves(positions, record.score(positions), record, draws)
        yield record.best
        for _iteration in range(self.iterations):
            if record.finished:
                return
            next(moves)
            yield record.best

    def schedules(self) -> dict[str, Floats]:
        """Each coefficient that changes by plan, by untranslated name: a value per iteration."""
        return {}

    @abstractmethod
    def _moves(
        self, positions: Singles, fitness: Singles, record: Record, draws: Draws
    ) -> Iterator[None]:
        """Move the scored first population, in place if need be; yield after each iteration."""

    @property
    def _elapsed(self) -> Floats:
        """The share of the search that lies behind each iteration."""
        return np.arange(self.iterations, dtype=np.float64) / max(self.iterations - 1, 1)

    def _confine(self, positions: Singles) -> Singles:
        return positions.clip(*span(self.bound), out=positions)


@lru_cache
def span(limit: float) -> tuple[Singles, Singles]:
    """From minus to plus `limit`, as arrays. NumPy would convert plain numbers at every use."""
    return np.array(-limit, np.float32), np.array(limit, np.float32)
