"""What stands above the mine. Positions are (east, north) in metres."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from geoopt_gui.arrays import Floats, Ints
from geoopt_gui.ground.limits import MOST_BUILDINGS, MOST_FOOTPRINT_CORNERS, refuse_over
from geoopt_gui.ground.panel import Position
from geoopt_gui.i18n import _


class Building(NamedTuple):
    """One entry of `Buildings`."""

    name: str
    position: Position
    footprint: tuple[Position, ...]
    kind: str
    floor_area: float | None
    columns: Mapping[str, str]


@dataclass(frozen=True, eq=False)
class Buildings:
    """A table of buildings, with one entry for each in every field.

    A footprint is the corners in order, or empty for a building that is only the point in
    `positions`. A kind is the user's own word for the structure, and an empty one means
    brick-concrete. A floor area in m² is None where the footprint's area should stand for it.
    `columns` are the user's other columns by header, which are carried into the results.
    `positions_confirmed` says that the user vouches for those that look misplaced.
    """

    names: tuple[str, ...] = ()
    positions: Floats = field(default_factory=lambda: np.empty((0, 2)))
    synthetic: bool = False
    footprints: tuple[tuple[Position, ...], ...] = ()
    kinds: tuple[str, ...] = ()
    floor_areas: tuple[float | None, ...] = ()
    columns: dict[str, tuple[str, ...]] = field(default_factory=dict)
    positions_confirmed: bool = False

    def __post_init__(self) -> None:
        for name, blank in (("footprints", ()), ("kinds", ""), ("floor_areas", None)):
            if not getattr(self, name):
                object.__setattr__(self, name, (blank,) * len(self.names))

    @classmethod
    def of(cls, buildings: Sequence[Building], synthetic: bool = False) -> "Buildings":
        refuse_over(len(buildings), MOST_BUILDINGS, _("buildings"))
        corners = sum(len(it.footprint) for it in buildings)
        refuse_over(corners, MOST_FOOTPRINT_CORNERS, _("corners of buildings"))
        headers = dict.fromkeys(header for it in buildings for header in it.columns)
        return cls(
            tuple(it.name for it in buildings),
            positions_of(buildings),
            synthetic,
            tuple(it.footprint for it in buildings),
            tuple(it.kind for it in buildings),
            tuple(it.floor_area for it in buildings),
            {header: tuple(it.columns.get(header, "") for it in buildings) for header in headers},
        )

    def one_by_one(self) -> Iterator[Building]:
        for at, (east, north) in enumerate(self.positions.tolist()):
            own = {header: cells[at] for header, cells in self.columns.items()}
            rest = (self.footprints[at], self.kinds[at], self.floor_areas[at], own)
            yield Building(self.names[at], (east, north), *rest)

    def corners(self) -> tuple[Floats, Ints]:
        """The corners of all footprints, and the place of each one's building."""
        corners = [corner for footprint in self.footprints for corner in footprint]
        counts = np.array([len(it) for it in self.footprints], int)
        return np.array(corners, float).reshape(-1, 2), np.repeat(np.arange(len(counts)), counts)


@dataclass(frozen=True)
class Line:
    """A road, railway, pipe, dyke or river. `chainage` is that of its first vertex, in metres."""

    name: str
    vertices: tuple[Position, ...]
    kind: str = ""
    chainage: float = 0.0
    synthetic: bool = False


@dataclass(frozen=True)
class Tower:
    """A tower, pole or chimney, with its height in metres if that is known.

    Towers that name one `power_line` are joined by spans, in the order in which they are listed.
    """

    name: str
    position: Position
    height: float | None = None
    kind: str = ""
    power_line: str = ""
    synthetic: bool = False


def spans_of(towers: tuple[Tower, ...]) -> list[tuple[int, int]]:
    """The places in `towers` of the two ends of each span."""
    by_line: dict[str, list[int]] = {}
    for place, tower in enumerate(towers):
        if tower.power_line:
            by_line.setdefault(tower.power_line, []).append(place)
    return [span for places in by_line.values() for span in pairwise(places)]


def positions_of(objects: Sequence[Building | Tower]) -> Floats:
    return np.array([it.position for it in objects], float).reshape(-1, 2)
