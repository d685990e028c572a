"""Plane geometry that knows nothing of mining."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import shapely
from shapely import Geometry, Polygon

from geoopt_gui.arrays import Floats, Ints

HAIR = 1e-6
_OVERLAP = 1e-5
_GRID = 1e-7
"""Without rounding to a grid, cutting along edges that all but coincide can go wrong."""


def polygons_in(shape: Geometry) -> list[Polygon]:
    """Without the lines and slivers that cutting leaves behind."""
    parts = [shape] if isinstance(shape, Polygon) else shapely.get_parts(shapely.get_parts(shape))
    return [part for part in parts if isinstance(part, Polygon) and part.area > HAIR * part.length]


def intersection(one: Geometry, other: Geometry) -> Geometry:
    return shapely.MultiPolygon(polygons_in(shapely.intersection(one, other, grid_size=_GRID)))


def difference(one: Geometry, other: Geometry) -> Geometry:
    return shapely.MultiPolygon(polygons_in(shapely.difference(one, other, grid_size=_GRID)))


def union(*shapes: Geometry) -> Geometry:
    return shapely.MultiPolygon(polygons_in(shapely.union_all(shapes, grid_size=_GRID)))


def grown(shape: Geometry, distance: float) -> Geometry:
    """Square corners stay square. A negative distance shrinks."""
    return inset(shape, [-distance] * 4)


def union_across_gaps(shapes: Sequence[Geometry], gap: float) -> Geometry:
    """The union, with gaps narrower than `gap` filled."""
    return grown(union(*(grown(shape, gap / 2) for shape in shapes)), -gap / 2)


def inset(shape: Geometry, by: Sequence[float]) -> Geometry:
    """Move the sides that face -x, +x, -y and +y inward, each by its own distance.

    Shapely's mitred buffer would be shorter, but on outlines with hairline steps, as joined
    panels have, it can come back empty or invalid without a word.
    """
    if shape.is_empty:
        return shape
    left, bottom, right, top = shape.bounds
    if (right - left) * (top - bottom) - shape.area < HAIR * shape.length:
        left, bottom, right, top = left + by[0], bottom + by[2], right - by[1], top - by[3]
        return shapely.box(left, bottom, right, top) if left < right and bottom < top else Polygon()
    return _inset(shape, tuple(by))


@lru_cache(4096)
def _inset(shape: Geometry, by: tuple[float, ...]) -> Geometry:
    """A search for a stopping line cuts the same goafs over and over."""
    hull = shape.convex_hull
    if len(set(by)) == 1 and by[0] > 0 and hull.area - shape.area < HAIR * shape.length:
        core = hull.buffer(-by[0], join_style="mitre")
        if core.is_valid and not core.is_empty:
            return core
    for side, combine in ((1, difference), (-1, union)):
        widths = np.maximum(np.multiply(by, side), 0)
        if widths.max() > _OVERLAP and not shape.is_empty:
            shape = shapely.simplify(shape, max(widths.max() / 500, _OVERLAP))
            if len(set(by)) == 1:
                bands = _even_bands(shape, side * widths[0])
            else:
                bands = _bands_by_side(shape, side * np.maximum(widths, _OVERLAP))
            shape = combine(shape, union(*shapely.convex_hull(shapely.linestrings(bands))))
    return shape


def _even_bands(shape: Geometry, width: float) -> Floats:
    """(edges, 5, 2): points that span a band inside each edge, and the corner after it.

    Bands overlap their edge and one another a little, so that no crack is left between them.
    """
    starts, ends, ring = _ring_edges(shape)
    is_last = np.append(ring[1:] != ring[:-1], True)
    following = np.where(is_last, np.searchsorted(ring, ring), np.arange(len(ring)) + 1)
    along = (ends - starts) / np.hypot(*(ends - starts).T)[:, None]
    across = along[:, ::-1] * (-1, 1) * np.sign(width)
    sin = -(across * along[following]).sum(axis=1, keepdims=True)
    cos = (along * along[following]).sum(axis=1, keepdims=True)
    mitre = np.clip(sin / np.maximum(1 + cos, HAIR), 0, 1) * abs(width)
    first, last = starts - _OVERLAP * along, ends + _OVERLAP * along
    points = (
        first - _OVERLAP * across,
        last - _OVERLAP * across,
        first + abs(width) * across,
        last + abs(width) * across + mitre * along,
        np.where(sin > 0, ends + abs(width) * across[following], ends),
    )
    return np.stack(points, axis=1)


def _bands_by_side(shape: Geometry, widths: Floats) -> Floats:
    """(edges, 8, 2): points that span what a box of these widths sweeps along each edge."""
    box = np.array([(x, y) for x in (widths[0], -widths[1]) for y in (widths[2], -widths[3])])
    return np.concatenate([corners[:, None] + box for corners in edges_of(shape)], axis=1)


def edges_of(shape: Geometry) -> tuple[Floats, Floats]:
    """Each edge's start and end, with the inside on its left."""
    return _ring_edges(shape)[:2]


def _ring_edges(shape: Geometry) -> tuple[Floats, Floats, Ints]:
    rings = shapely.get_rings(shapely.orient_polygons(polygons_in(shape)))
    corners, ring = shapely.get_coordinates(rings, return_index=True)
    is_edge = (ring[1:] == ring[:-1]) & (corners[1:] != corners[:-1]).any(axis=1)
    return corners[:-1][is_edge], corners[1:][is_edge], ring[1:][is_edge]


def staircase(starts: Floats, ends: Floats, cuts: Floats, step: float) -> Floats:
    """A polygon as rectangles (2 axes, 2 edges, rectangles) in order of x, also split at `cuts`.

    The area is exact. A slanting edge becomes steps whose treads are about `step` across.
    """
    x0, run, rise = starts[:, 0], ends[:, 0] - starts[:, 0], ends[:, 1] - starts[:, 1]
    treads = np.ceil(np.sqrt(abs(run * rise)) / step).astype(int)
    steps = [x0[k] + run[k] * np.arange(treads[k]) / treads[k] for k in np.flatnonzero(treads > 1)]
    breaks = np.sort(np.concatenate([x0, cuts[(cuts > x0.min()) & (cuts < x0.max())], *steps]))
    wide = np.diff(breaks) > HAIR
    left, right = breaks[:-1][wide], breaks[1:][wide]

    middle = (left + right) / 2
    strip, edge = np.nonzero((x0 < middle[:, None]) != (ends[:, 0] < middle[:, None]))
    y = starts[edge, 1] + rise[edge] * (middle[strip] - x0[edge]) / run[edge]
    y = y[np.lexsort((y, strip))]
    return np.array([[left[strip[::2]], right[strip[::2]]], [y[::2], y[1::2]]])
