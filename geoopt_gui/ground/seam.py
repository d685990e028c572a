"""A panel's own coordinates: x along the strike and v up the dip, measured in the seam."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from shapely import Geometry, Polygon

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.azimuths import axes_along, heading
from geoopt_gui.ground.panel import FARTHEST, Offsets, Panel, Rectangle
from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError


@dataclass(frozen=True, eq=False)
class SeamFrame:
    """The plane in which a panel lies.

    `axes` are the strike and the rise in plan, and `outline` is the panel in the seam.
    """

    origin: Floats
    axes: Floats
    cos_dip: float
    sin_dip: float
    origin_depth: float
    outline: Polygon

    @cached_property
    def plan_outline(self) -> Polygon:
        return self.to_plan(self.outline)

    def depth(self, v: float) -> float:
        return self.origin_depth - v * self.sin_dip

    def edge_depths(self, span: tuple[float, float]) -> tuple[float, float]:
        """At the lower and the upper v. A crushed pillar may reach higher than the panel does."""
        return max(self.depth(span[0]), 1), max(self.depth(span[1]), 1)

    def depth_acting_at(self, up_the_dip: Floats, cot_theta: float) -> Floats:
        """The depth of the coal that acts on the surface so far up the dip from the origin."""
        scale = self.cos_dip + self.sin_dip * cot_theta
        return (
            self.origin_depth - self.sin_dip * (up_the_dip + self.origin_depth * cot_theta) / scale
        )

    def depth_under(self, position: Floats) -> float:
        return self.depth((position - self.origin) @ self.axes[1] / self.cos_dip)

    def to_plan(self, shape: Geometry) -> Geometry:
        return shapely.transform(shape, lambda p: p * (1, self.cos_dip) @ self.axes + self.origin)

    def from_plan(self, shape: Geometry) -> Geometry:
        return shapely.transform(
            shape, lambda p: (p - self.origin) @ self.axes.T / (1, self.cos_dip)
        )

    def projected(self, points: Floats, cot_theta: float) -> Floats:
        """Where points of the seam act on the surface, in grid axes from the origin."""
        scale = (1, self.cos_dip + self.sin_dip * cot_theta)
        return (points * scale - (0, self.origin_depth * cot_theta)) @ self.axes


@dataclass(frozen=True, eq=False)
class Plane:
    """The plane that best fits some depths. `misfit` is the furthest that one lies from it."""

    centre: Floats
    depth: float
    gradient: Floats
    misfit: float

    @property
    def dip(self) -> float:
        return math.degrees(math.atan(np.hypot(*self.gradient)))

    @property
    def strike_azimuth(self) -> float:
        return (math.degrees(math.atan2(*self.gradient)) - 90) % 360

    def mean_depth_of(self, corners: Floats) -> float:
        """Under the centroid of an outline."""
        centroid = np.array(Polygon(corners).centroid.coords[0])
        return float(self.depth + (centroid - self.centre) @ self.gradient)


def plane_through(positions: Floats, depths: Floats) -> Plane | None:
    """None if the positions lie in one line."""
    centre, depth = positions.mean(axis=0), float(depths.mean())
    gradient, _squares, rank, _sizes = np.linalg.lstsq(positions - centre, depths - depth, 1e-3)
    misfit = abs((positions - centre) @ gradient - (depths - depth)).max()
    return Plane(centre, depth, gradient, float(misfit)) if rank == 2 else None


def frame_of(panel: Panel) -> SeamFrame:
    """Raises if the panel cannot exist."""
    seam, shape = panel.seam, panel.shape
    axes = axes_along(heading(seam.strike_azimuth))
    cos, sin = math.cos(math.radians(seam.dip)), math.sin(math.radians(seam.dip))
    if isinstance(shape, Rectangle):
        origin = np.array([shape.east, shape.north])
        depth = seam.depth + shape.dip_length / 2 * sin
        outline = shapely.box(0, 0, shape.strike_length, shape.dip_length)
    else:
        origin, depth = np.array(_checked_polygon(panel).centroid.coords[0]), seam.depth
        outline = Polygon((np.array(shape) - origin) @ axes.T / (1, cos))
    frame = SeamFrame(origin, axes, cos, sin, depth, outline)
    if frame.depth(outline.bounds[3]) < 1:
        message = _(
            "The upper edge of panel {name} reaches the surface. Check its mean depth, its dip "
            "and its size down the dip."
        )
        raise ProblemError("above-ground", message.format(name=panel.name))
    return frame


def plan_outline(panel: Panel) -> Polygon:
    return frame_of(panel).plan_outline


def _checked_polygon(panel: Panel) -> Polygon:
    corners = np.array(panel.shape, float).reshape(-1, 2)
    if not (abs(corners) <= FARTHEST).all():
        message = _("A corner of panel {name} has no usable coordinates.")
        raise ProblemError("bad-outline", message.format(name=panel.name))
    if shapely.multipoints(corners).convex_hull.area < 0.01:
        message = _("The outline of panel {name} needs three corners that are not in one line.")
        raise ProblemError("bad-outline", message.format(name=panel.name))
    polygon = Polygon(corners)
    if not polygon.is_valid:
        east, north = shapely.is_valid_reason(polygon).partition("[")[2].rstrip("]").split()
        message = _(
            "The outline of panel {name} crosses itself near north {north:.1f}, east {east:.1f}. "
            "List its corners in order around the edge."
        )
        raise ProblemError(
            "self-crossing", message.format(name=panel.name, north=float(north), east=float(east))
        )
    if panel.offsets != Offsets():
        message = _("Panel {name} is a polygon, which takes s/H but no offsets by side.")
        raise ProblemError("polygon-offsets", message.format(name=panel.name))
    return polygon
