"""A line of pegs as a main section through the goaf."""

import math
from typing import NamedTuple

import numpy as np
import shapely

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.surveys.layout import StationLayout
from geoopt_gui.ground.surveys.survey import PegLine

_NEARLY_PARALLEL = np.cos(np.radians(25))


class Edge(NamedTuple):
    """One end of the goaf. `side` is "start", "end", "lower" or "upper"."""

    side: str
    place: float
    depth: float

    def angle_to(self, outward: float) -> float:
        """From the horizontal, to a point of the surface so far beyond this edge."""
        return math.degrees(math.atan2(self.depth, outward))


class MainSection(NamedTuple):
    """A line of pegs, taken as a section along the strike or the dip of a panel.

    `places` are the pegs' distances along `axis`, the strike or the rise, as are the edges'.
    """

    axis: Floats
    is_strike: bool
    places: Floats
    edges: tuple[Edge, Edge]


def main_section(layout: StationLayout, line: PegLine, positions: Floats) -> MainSection | None:
    """None for a line that is oblique to the seam, or that passes the goaf by."""
    goafs, points = layout.goafs, positions[line.pegs]
    frame, direction = goafs.frames[layout.nearest], layout.directions[line.pegs[0]]
    cosines = frame.axes @ direction
    if abs(cosines).max() < _NEARLY_PARALLEL:
        return None
    is_strike = bool(abs(cosines[0]) > abs(cosines[1]))
    axis, across = frame.axes if is_strike else frame.axes[::-1]
    adjoining = np.flatnonzero(goafs.group == goafs.group[layout.nearest]).tolist()
    mined = [k for k in adjoining if _is_mined(layout, k)] or [layout.nearest]
    goaf = shapely.union_all([goafs.outlines[k] for k in mined])
    corners = shapely.get_coordinates(goaf)
    # The trough lies down the dip of the goaf, and the strike section with it.
    shift = layout.panel.seam.depth * np.tan(np.radians(0.7 * layout.panel.seam.dip)) * is_strike
    offsets, own = corners @ across, float(np.median(points @ across))
    if not offsets.min() - shift < own < offsets.max():
        return None
    level = np.clip(own + shift, offsets.min() + 1, offsets.max() - 1)
    reach = np.array([(corners @ axis).min() - 1, (corners @ axis).max() + 1])
    cut = shapely.get_coordinates(goaf & shapely.LineString(np.outer(reach, axis) + level * across))
    if not len(cut):
        return None
    ends = cut[[np.argmin(cut @ axis), np.argmax(cut @ axis)]]
    sides = ("start", "end") if is_strike else ("lower", "upper")
    first, last = (
        Edge(side, float(end @ axis), _depth(layout, end))
        for side, end in zip(sides, ends, strict=True)
    )
    return MainSection(axis, is_strike, points @ axis, (first, last))


def _is_mined(layout: StationLayout, index: int) -> bool:
    schedule = layout.goafs.faces[index].schedule
    return layout.days is None or schedule is None or schedule.days[0] < layout.days[-1]


def _depth(layout: StationLayout, point: Floats) -> float:
    nearest = np.argmin(shapely.distance(layout.goafs.outlines, shapely.Point(point)))
    return layout.goafs.frames[nearest].depth_under(point)
