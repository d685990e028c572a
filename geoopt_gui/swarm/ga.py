"""A real-coded genetic algorithm: tournaments, blend crossover, mutation and elitism."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from geoopt_gui.arrays import Ints, Singles
from geoopt_gui.i18n import N_
from geoopt_gui.settings import setting
from geoopt_gui.swarm.draws import Draws
from geoopt_gui.swarm.optimiser import Optimiser
from geoopt_gui.swarm.record import Record
from geoopt_gui.swarm.selection import fittest, members

_MUTATION_REACH = 0.4
"""The longest mutation, as a share of the bound."""


class Genetic(Optimiser):
    """A population that is bred anew in each iteration."""

    title = N_("Genetic algorithm (GA)")

    optimiser: Literal["ga"] = "ga"
    crossover: float = setting(
        0.9,
        N_("Crossover chance"),
        N_("The chance that a child blends two parents instead of copying one."),
        low=0,
        high=1,
    )
    mutation: float = setting(
        0.02,
        N_("Mutation chance"),
        N_("The chance that each weight of a child is nudged at random."),
        low=0,
        high=1,
    )
    tournament: int = setting(
        3,
        N_("Tournament size"),
        N_("Each parent is the best of this many, drawn at random."),
        low=1,
        high=20,
        advanced=True,
    )
    blend: float = setting(
        0.5,
        N_("Blend reach α"),
        N_("How far beyond its parents a child may lie, as a share of the gap between them."),
        low=0,
        high=1,
        advanced=True,
    )
    elite: int = setting(
        2,
        N_("Elite"),
        N_("How many of the best parents compete with the children for a place."),
        low=0,
        high=2000,
        advanced=True,
    )

    def _moves(
        self, positions: Singles, fitness: Singles, record: Record, draws: Draws
    ) -> Iterator[None]:
        genes, reach = positions.shape[1:], _MUTATION_REACH * self.bound
        entrants = draws.integers((self.tournament, self.population), self.population)
        crossings = draws.uniform((1, self.population))
        blends = draws.coarse(genes, -self.blend, 1 + self.blend)
        mutations, nudges = draws.uniform(genes), draws.coarse(genes, -reach, reach)
        positions, fitness = fittest(self.population, (positions, fitness))
        while True:
            children = _winners(positions, next(entrants))
            gap = _winners(positions, next(entrants))
            gap -= children
            gap *= next(blends)
            gap *= next(crossings) < self.crossover
            children += gap
            children += np.multiply(next(nudges), next(mutations) < self.mutation, out=gap)
            positions, fitness = fittest(
                self.population,
                (positions[..., : self.elite], fitness[:, : self.elite]),
                (children, record.score(self._confine(children))),
            )
            yield


def _winners(ranked: Singles, entrants: Ints) -> Singles:
    """The population stands best first, so the lowest place wins each tournament."""
    return members(ranked, entrants.min(axis=1))
