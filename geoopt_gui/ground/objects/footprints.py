"""The points at which buildings are worked out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from geoopt_gui.arrays import Flags, Floats, Ints, Singles
from geoopt_gui.ground.limits import MOST_FOOTPRINT_POINTS, refuse_over
from geoopt_gui.ground.protected import Buildings
from geoopt_gui.ground.trough.sources import Source
from geoopt_gui.i18n import _

_POINTS_PER_RADIUS = 16
_MOST_ACROSS = 150


@dataclass(frozen=True, eq=False)
class Footprints:
    """Points over every building, r/16 apart at most. `starts` holds each building's first.

    `areas` are in m², and 0 for a building that is a point or a wall.
    """

    points: Floats
    starts: Ints
    areas: Floats

    def largest(self, values: Floats | Singles, axis: int = -1) -> Floats:
        return np.maximum.reduceat(values, self.starts, axis)

    def places_of_largest(self, sizes: Floats) -> Ints:
        return np.lexsort((-sizes, self.owners))[self.starts]

    def keeping(self, points: Flags) -> "Footprints":
        """With only these points, of which every building must have one."""
        kept_before: Ints = np.cumsum(points) - points
        return Footprints(self.points[points], kept_before[self.starts], self.areas)

    @property
    def owners(self) -> Ints:
        """Each point's building."""
        return np.repeat(np.arange(len(self.starts)), self.counts)

    @property
    def counts(self) -> Ints:
        return np.diff(self.starts, append=len(self.points))

    def of(self, buildings: Ints) -> "Footprints":
        counts = self.counts[buildings]
        points = self.points[self.points_of(buildings)]
        return Footprints(points, np.cumsum(counts) - counts, self.areas[buildings])

    def points_of(self, buildings: Ints) -> Ints:
        counts = self.counts[buildings]
        shifts = self.starts[buildings] - (np.cumsum(counts) - counts)
        return np.arange(counts.sum()) + np.repeat(shifts, counts)


def outlines_of(buildings: Buildings) -> np.ndarray:
    """Points, walls and polygons. Corners that are listed out of order give their hull."""
    outlines = shapely.points(buildings.positions)
    corners, owners = buildings.corners()
    counts = np.bincount(owners, minlength=len(outlines))
    of_wall, of_polygon = counts[owners] == 2, counts[owners] > 2
    shapely.linestrings(corners[of_wall], indices=owners[of_wall], out=outlines)
    shapely.linearrings(corners[of_polygon], indices=owners[of_polygon], out=outlines)
    outlines[counts > 2] = shapely.polygons(outlines[counts > 2])
    is_tangled = ~shapely.is_valid(outlines)
    outlines[is_tangled] = shapely.convex_hull(outlines[is_tangled])
    return outlines


def footprints_of(buildings: Buildings, sources: Sequence[Source], skipped: Flags) -> Footprints:
    """A building that is `skipped` has only one point."""
    outlines = np.where(skipped, shapely.points(buildings.positions), outlines_of(buildings))
    radii = np.full(len(outlines), max(source.radius for source in sources))
    for source in sources:
        near = source.reaches(buildings.positions)
        radii[near] = np.minimum(radii[near], min(source.radii))
    boxes = shapely.bounds(outlines).reshape(-1, 2, 2)
    sizes = np.ptp(boxes, axis=1)
    steps = np.maximum(radii / _POINTS_PER_RADIUS, sizes.max(axis=1) / _MOST_ACROSS)
    areas = shapely.area(outlines)
    expected = (shapely.length(outlines) / steps + areas / steps**2).sum()
    refuse_over(int(expected), MOST_FOOTPRINT_POINTS, _("points over the footprints"))

    is_polygon = areas > 0
    edges = shapely.segmentize(outlines, steps)
    points, owners = shapely.get_coordinates(edges, return_index=True)
    is_closing = np.append(owners[1:] != owners[:-1], True) & is_polygon[owners]
    all_points, all_owners = [points[~is_closing]], [owners[~is_closing]]
    for place in np.flatnonzero(is_polygon & (areas > steps * shapely.length(outlines) / 4)):
        counts = np.ceil(sizes[place] / steps[place]).astype(int) + 1
        lines = (it[1:-1] for it in map(np.linspace, *boxes[place], counts))
        lattice = np.stack(np.meshgrid(*lines), axis=-1).reshape(-1, 2)
        all_points.append(lattice[shapely.contains_xy(outlines[place], lattice)])
        all_owners.append(np.full(len(all_points[-1]), place))
    owners = np.concatenate(all_owners)
    order = np.argsort(owners, kind="stable")
    starts = np.searchsorted(owners[order], np.arange(len(outlines)))
    return Footprints(np.vstack(all_points)[order], starts, areas)


def lengths_of(buildings: Buildings) -> Floats:
    """The longer side of the smallest rectangle around each building, and 0 for a point."""
    boxes = shapely.oriented_envelope(outlines_of(buildings))
    corners, owners = shapely.get_coordinates(boxes, return_index=True)
    sides = np.hypot(*np.diff(corners, axis=0).T) * (owners[1:] == owners[:-1])
    lengths = np.zeros(len(boxes))
    np.maximum.at(lengths, owners[1:], sides)
    return lengths
