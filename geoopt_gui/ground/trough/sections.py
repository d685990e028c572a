"""Lines across the trough, with the quantities along them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.azimuths import azimuth_of
from geoopt_gui.ground.panel import Position
from geoopt_gui.ground.trough import fields
from geoopt_gui.ground.trough.basin import Basin
from geoopt_gui.ground.trough.grid import extent_along, smallest_radius
from geoopt_gui.ground.trough.sources import Source
from geoopt_gui.i18n import N_

TITLES = {"strike": N_("Along strike"), "dip": N_("Along dip"), "line": N_("Own line")}

Profiles = dict[str, Floats]


@dataclass(frozen=True, eq=False)
class Section:
    """The quantities along a straight line, each the worse of the readings.

    `by_reading` holds each reading's own by its title, if there are several. Each of `band` is
    (2, points): its low and high edge.
    """

    points: Floats
    values: Profiles
    by_reading: dict[str, Profiles]
    band: Profiles | None = None

    @property
    def azimuth(self) -> float:
        return azimuth_of(self.points[-1] - self.points[0])

    @property
    def distances(self) -> Floats:
        return np.hypot(*(self.points - self.points[0]).T)


def profiles(points: Floats, components: Floats) -> Profiles:
    return fields.quantities(components, azimuth_of(points[-1] - points[0]))


def section_lines(
    basin: Basin, sources: Sequence[Source], index: int, own: tuple[Position, Position] | None
) -> dict[str, Floats]:
    """The principal sections through the middle of one panel's trough, and the user's own."""
    frame = basin.goafs.frames[index]
    middle = np.array(frame.outline.centroid.coords[0])
    centre = frame.origin + frame.projected(middle, basin.terms[index].cot_theta)
    ends = {
        key: centre + np.outer(extent_along(sources, direction) - centre @ direction, direction)
        for key, direction in zip(("strike", "dip"), frame.axes, strict=True)
    }
    if own and own[0] != own[1]:
        ends["line"] = np.array(own)
    step = smallest_radius(sources) / 20
    return {
        key: np.linspace(start, end, int(np.clip(np.hypot(*(end - start)) / step, 200, 2000)) + 1)
        for key, (start, end) in ends.items()
    }
