"""What stands above the mine. Positions are (east, north) in metres."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.panel import Position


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


def positions_of(towers: Sequence[Tower]) -> Floats:
    return np.array([it.position for it in towers], float).reshape(-1, 2)
