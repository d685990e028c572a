"""The artificial fish swarm.

A fish swarms to its neighbours' centre or follows the best of them, if that is better and not
crowded. Otherwise it goes for the best prey that it has sampled, or failing that it wanders.
Lengths are root mean squares over the weights, so that one sight suits any size of network.
"""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from geoopt_gui.arrays import Flags, Floats, Singles
from geoopt_gui.i18n import N_
from geoopt_gui.settings import setting
from geoopt_gui.swarm.draws import Draws
from geoopt_gui.swarm.optimiser import Optimiser
from geoopt_gui.swarm.record import Record
from geoopt_gui.swarm.selection import members


class FishSwarm(Optimiser):
    """Fish that forage, gather and follow within their sight."""

    title = N_("Fish swarm (AFSA)")

    optimiser: Literal["afsa"] = "afsa"
    sight: float = setting(
        0.4,
        N_("Sight"),
        N_("How far a fish sees at first, as a share of the range of a weight."),
        low=0.001,
        high=1,
    )
    stride: float = setting(
        1.0,
        N_("Step length"),
        N_("The longest move in one iteration, as a share of the sight."),
        low=0.001,
        high=1,
    )
    crowding: float = setting(
        0.6,
        N_("Crowding factor δ"),
        N_("A fish does not join its neighbours when they are more than this share of the school."),
        low=0,
        high=1,
    )
    try_number: int = setting(
        5,
        N_("Tries"),
        N_("How many points within sight a fish samples when it looks for prey."),
        low=1,
        high=30,
    )
    final_sight: float = setting(
        0.05,
        N_("Sight at the end"),
        N_("Sight and step shrink to this share of their first length. 1 keeps them fixed."),
        low=0.001,
        high=1,
        advanced=True,
    )

    def schedules(self) -> dict[str, Floats]:
        return {N_("Sight"): self._sights}

    @property
    def _sights(self) -> Floats:
        return self.sight * self.final_sight**self._elapsed

    def _moves(
        self, positions: Singles, fitness: Singles, record: Record, draws: Draws
    ) -> Iterator[None]:
        runs, dimensions, school = positions.shape
        tries = self.try_number
        glances = draws.coarse((dimensions, tries + 1, school), -1, 1)
        strides = draws.uniform((school,), high=self.stride)
        for sight in (2 * self.bound * self._sights).astype(np.float32):
            # Each fish's prey and its neighbours' centre are scored together.
            points = next(glances)
            points *= sight
            points += positions[:, :, None]
            wander = points[:, :, tries].copy()
            seen = _neighbours(positions, sight)
            company = seen.sum(axis=1, dtype=np.float32)
            np.matmul(positions, seen / np.maximum(company, 1)[:, None], out=points[:, :, tries])
            scored = self._confine(points).reshape(runs, dimensions, -1)
            point_fitness = record.score(scored).reshape(runs, tries + 1, school)

            seen_fitness = np.where(seen, fitness[:, :, None], np.inf)
            leader_fitness, centre_fitness = seen_fitness.min(axis=1), point_fitness[:, tries]
            joins = (company > 0) & (company <= self.crowding * school)
            joins &= np.minimum(leader_fitness, centre_fitness) < fitness
            prey_fitness = point_fitness[:, :tries]
            point = np.where(joins, tries, prey_fitness.argmin(axis=1))
            aim = members(scored, point * school + np.arange(school))
            run, fish = (joins & (leader_fitness < centre_fitness)).nonzero()
            aim[run, :, fish] = positions[run, :, seen_fitness.argmin(axis=1)[run, fish]]
            run, fish = (~joins & (prey_fitness.min(axis=1) >= fitness)).nonzero()
            aim[run, :, fish] = wander[run, :, fish]

            _approach(positions, aim, sight * next(strides))
            fitness = record.score(self._confine(positions))
            yield


def _neighbours(positions: Singles, sight: float) -> Flags:
    """(runs, school, school): which other fish each one sees."""
    products = positions.mT @ positions
    lengths = products.diagonal(axis1=1, axis2=2)
    seen = lengths[:, :, None] + lengths[:, None] - 2 * products < sight**2 * positions.shape[1]
    seen.reshape(len(seen), -1)[:, :: positions.shape[2] + 1] = False
    return seen


def _approach(positions: Singles, aim: Singles, stride: Singles) -> None:
    """Move each fish by its stride, but not past its aim. `aim` is used up."""
    aim -= positions
    distance = np.sqrt(np.einsum("rdp,rdp->rp", aim, aim) / positions.shape[1])
    aim *= (stride / np.maximum(distance, stride + 1e-12))[:, None]
    positions += aim
