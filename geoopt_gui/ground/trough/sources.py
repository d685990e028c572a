"""A source is a piece of goaf, projected along θ, with all that its trough depends on."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np
import shapely
from shapely import Geometry

from geoopt_gui.arrays import Floats, Ints
from geoopt_gui.ground.azimuths import axes_along
from geoopt_gui.ground.panel import PARAMETERS, Panel, Rectangle
from geoopt_gui.ground.shapes import edges_of, intersection, staircase
from geoopt_gui.ground.trough import fields, kernels
from geoopt_gui.ground.trough.goaf import Goafs, Sides

_CACHE_SIZED = 16_384
_TREADS_PER_RADIUS = 20

OffsetRule = Literal["kept", "dropped", "kept_if_possible"]
"""Offsets stay; a narrow panel loses them; or a goaf loses them only if they leave none of it."""


class Terms(NamedTuple):
    """One panel's parameters as the formulas take them. `depth` gives r along the strike."""

    q: float
    b: float
    tan_beta: float
    theta: float
    sides: Sides
    depth: float

    @property
    def cot_theta(self) -> float:
        return math.tan(math.radians(90 - self.theta))

    def without_offsets(self) -> "Terms":
        return self._replace(sides=tuple(min(side, 0.0) for side in self.sides))


def values_of(panel: Panel) -> Floats:
    return np.array([getattr(panel.parameters, name) for name in PARAMETERS])


def terms_of(goafs: Goafs, index: int, values: Floats | None = None) -> Terms:
    """Other `values` of the parameters move offsets that are given by side along with s/H."""
    panel, depth = goafs.panels[index], goafs.depths[index]
    q, b, tan_beta, s_over_h, theta = (values_of(panel) if values is None else values).tolist()
    change = (s_over_h - panel.parameters.s_over_H) * depth
    sides = [s_over_h * depth if side is None else side + change for _, side in panel.offsets]
    return Terms(q, b, tan_beta, theta, tuple(sides), depth)


def terms_under(rule: OffsetRule, goafs: Goafs, index: int, terms: Terms) -> Terms:
    if rule == "kept":
        return terms
    is_lost = goafs.is_narrow if rule == "dropped" else goafs.has_vanished
    return terms.without_offsets() if is_lost(index, terms.sides) else terms


def batches(indices: Ints, work_each: int) -> Iterator[Ints]:
    """Few enough points at a time for their intermediate arrays to stay in the cache."""
    size = max(_CACHE_SIZED // max(work_each, 1), 8)
    return (indices[start : start + size] for start in range(0, len(indices), size))


@dataclass(frozen=True, eq=False)
class Rectangles:
    """A source cut into rectangles, in order along `axes[0]`.

    `sides` and `radii` are as `kernels.rectangles` takes them.
    """

    origin: Floats
    axes: Floats
    sides: Floats
    radii: Floats
    to_grid: Floats

    def __len__(self) -> int:
        return self.sides.shape[-1]

    def total(self, points: Floats, shares: Floats | None = None) -> Floats:
        """(components, points). `shares` of (states, rectangles) add an axis of states between."""
        each = kernels.rectangles(self.sides, self.radii, self.axes @ (points - self.origin).T)
        return np.tensordot(self.to_grid, each.sum(axis=1) if shares is None else shares @ each, 1)


Strips = tuple[Rectangles, Floats]
"""Rectangles, and the share of each one's movement that has come about."""


@dataclass(frozen=True, eq=False)
class Source:
    """A piece of goaf with one influence radius. Edges are in grid axes from `origin`.

    A rectangular panel follows the rectangle formula, in which r differs between the lower and the
    upper edge: `dip_radii` then holds those edges' places toward the rise, and their r.
    `radius` comes from the mean depth of the whole goaf, and `own_radius` from the panel's.
    """

    origin: Floats
    axes: Floats
    starts: Floats
    ends: Floats
    w0: float
    terms: Terms
    radius: float
    dip_radii: tuple[Floats, Floats] | None
    own_radius: float

    def at_own_depth(self) -> "Source":
        """A face passes at its own panel's depth: a wide goaf's mean would soften a shallow one."""
        return self if self.own_radius == self.radius else replace(self, radius=self.own_radius)

    @property
    def radii(self) -> list[float]:
        return [self.radius, *(() if self.dip_radii is None else self.dip_radii[1])]

    def extent(self, direction: Floats) -> tuple[float, float]:
        along = (self.starts + self.origin) @ direction
        return along.min(), along.max()

    def reaches(self, points: Floats) -> Ints:
        corners, margin = self.starts @ self.axes.T, kernels.REACH * max(self.radii)
        (left, bottom), (right, top) = corners.min(axis=0) - margin, corners.max(axis=0) + margin
        x, y = self.axes @ points.T - (self.axes @ self.origin)[:, None]
        return np.flatnonzero((x > left) & (x < right) & (y > bottom) & (y < top))

    def add_final(self, total: Floats, points: Floats) -> None:
        """Add the settled trough to `total`, which is (points, components)."""
        if self.dip_radii is not None:
            for batch in batches(self.reaches(points), len(self._settled)):
                total[batch] += self._settled.total(points[batch]).T
            return
        to_grid = self._to_grid(np.eye(2))
        for batch in batches(self.reaches(points), len(self.starts)):
            local = (points[batch] - self.origin).T
            total[batch] += (
                to_grid @ kernels.polygon(self.starts, self.ends, self.radius, local)
            ).T

    def strips(self, direction: Floats, cuts: Floats) -> tuple[Rectangles, Floats]:
        """Rectangles split at `cuts` along a direction, and where the middle of each lies on it."""
        along = direction
        if self.dip_radii is not None:
            own = np.vstack([self.axes, -self.axes])
            along = own[np.argmax(own @ direction)]
        centre = self.starts.mean(axis=0)
        shift = (self.origin + centre) @ direction - centre @ along
        rectangles = self._rectangles(axes_along(along), cuts - shift)
        return rectangles, rectangles.sides[0].mean(axis=0) + shift

    def uncut(self, direction: Floats) -> Strips:
        """All of it, in order along a direction."""
        rectangles = self.strips(direction, np.empty(0))[0]
        return rectangles, np.ones(len(rectangles))

    @cached_property
    def _settled(self) -> Rectangles:
        return self._rectangles(self.axes, np.empty(0))

    def _rectangles(self, axes: Floats, cuts: Floats) -> Rectangles:
        step = min(self.radii) / _TREADS_PER_RADIUS
        sides = staircase(self.starts @ axes.T, self.ends @ axes.T, cuts, step)
        radii = np.full(sides.shape, self.radius)
        if self.dip_radii is not None:
            rise = axes @ self.axes[1]
            axis = np.argmax(abs(rise))
            radii[axis] = np.interp(sides[axis] * rise[axis], *self.dip_radii)
        return Rectangles(self.origin, axes, sides, radii, self._to_grid(axes))

    def _to_grid(self, axes: Floats) -> Floats:
        return fields.to_grid(axes, self.w0, self.terms.b, self.terms.cot_theta * self.axes[1])


def full_subsidence(goafs: Goafs, index: int, q: float) -> float:
    """W0, in mm."""
    return 1000 * goafs.panels[index].seam.thickness * q * goafs.frames[index].cos_dip


def sources_of(goafs: Goafs, index: int, terms: Terms, area: Geometry) -> Iterator[Source]:
    """`area` is part or all of the panel's computing area, in the seam."""
    if area.is_empty:
        return
    panel, frame = goafs.panels[index], goafs.frames[index]
    w0 = full_subsidence(goafs, index, terms.q)
    dip_radii = None
    if isinstance(panel.shape, Rectangle):
        lower, upper = span = goafs.plane_spans[index]
        edges = np.array([(0, lower + terms.sides[2]), (0, upper - terms.sides[3])])
        depths = np.array(frame.edge_depths(span))
        places = frame.projected(edges, terms.cot_theta) @ frame.axes[1]
        dip_radii = places, depths / terms.tan_beta
        bands = [(area, terms.depth)]
    else:
        bands = list(_depth_bands(goafs, index, area))
    for band, depth in bands:
        starts, ends = (frame.projected(corners, terms.cot_theta) for corners in edges_of(band))
        is_edge = (starts != ends).any(axis=1)
        if is_edge.any():
            yield Source(
                origin=frame.origin,
                axes=frame.axes,
                starts=starts[is_edge],
                ends=ends[is_edge],
                w0=w0,
                terms=terms,
                radius=depth / terms.tan_beta,
                dip_radii=dip_radii,
                own_radius=(depth if dip_radii is None else panel.seam.depth) / terms.tan_beta,
            )


def sources_by_stage(goafs: Goafs, index: int, terms: Terms) -> dict[int, list[Source]]:
    """A panel's sources, by the panel whose mining adds them."""
    pieces = goafs.pieces(index, terms.sides)
    found = {stage: list(sources_of(goafs, index, terms, piece)) for stage, piece in pieces}
    return {stage: sources for stage, sources in found.items() if sources}


def _depth_bands(goafs: Goafs, index: int, area: Geometry) -> Iterator[tuple[Geometry, float]]:
    """The closed form needs one r, so an inclined polygon is cut into bands of nearly one depth."""
    frame = goafs.frames[index]
    deepest, shallowest = frame.edge_depths(goafs.spans[index])
    # On a gentle dip, a band of 4 % would be wider than r, and its edges would show as ripples.
    step = 1 + min(max(frame.sin_dip / 5, 0.01), 0.04)
    count = math.ceil(math.log(deepest / shallowest, step))
    if count <= 1:
        yield area, goafs.panels[index].seam.depth
        return
    depths = np.geomspace(deepest, shallowest, count + 1)
    levels = (frame.origin_depth - depths) / frame.sin_dip
    left, bottom, right, top = area.bounds
    levels[[0, -1]] = min(bottom, levels[0]), max(top, levels[-1])
    for (low, high), ends in zip(pairwise(levels), pairwise(depths), strict=True):
        yield intersection(area, shapely.box(left - 1, low, right + 1, high)), sum(ends) / 2
