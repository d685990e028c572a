"""Ant colony optimisation for continuous variables (ACOR)."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from geoopt_gui.arrays import Singles
from geoopt_gui.i18n import N_
from geoopt_gui.settings import setting
from geoopt_gui.swarm.draws import Draws
from geoopt_gui.swarm.optimiser import Optimiser
from geoopt_gui.swarm.record import Record
from geoopt_gui.swarm.selection import fittest, members


class AntColony(Optimiser):
    """Ants that sample around an archive of the best points so far."""

    title = N_("Ant colony (ACOR)")

    optimiser: Literal["aco"] = "aco"
    archive: int = setting(
        40,
        N_("Archive size k"),
        N_("How many of the best points the colony remembers and searches around."),
        low=2,
        high=2000,
    )
    locality: float = setting(
        0.1,
        N_("Locality q"),
        N_("Low values send nearly all ants to the best point. High values spread them evenly."),
        low=0.0001,
        high=10,
    )
    scatter: float = setting(
        0.7,
        N_("Scatter ξ"),
        N_("How far ants stray from a point, as a share of its mean distance to the others."),
        low=0.01,
        high=2,
    )

    def _moves(
        self, positions: Singles, fitness: Singles, record: Record, draws: Draws
    ) -> Iterator[None]:
        choices, strays = draws.uniform((self.population,)), draws.normal(positions.shape[1:])
        archive = fittest(self.archive, (positions, fitness))
        while True:
            known = archive[0]
            size = known.shape[2]
            shares = np.exp(-0.5 * (np.arange(size) / (self.locality * size)) ** 2).cumsum()
            guides = np.searchsorted(shares / shares[-1], next(choices), side="right")
            ants = members(_mean_distances(known), guides)
            ants *= self.scatter
            ants *= next(strays)
            ants += members(known, guides)
            archive = fittest(self.archive, archive, (ants, record.score(self._confine(ants))))
            yield


def _mean_distances(points: Singles) -> Singles:
    """From each point to the others, along each dimension. Sorting avoids forming every pair."""
    size = points.shape[2]
    order = points.argsort(axis=2)
    ordered = np.take_along_axis(points, order, axis=2)
    ordered -= ordered[..., :1]
    below = ordered.cumsum(axis=2)
    ordered *= np.arange(2 - size, size + 2, 2, dtype=np.float32)
    ordered += below[..., -1:] - 2 * below
    distances = np.empty_like(points)
    np.put_along_axis(distances, order, ordered / (size - 1), axis=2)
    return distances
