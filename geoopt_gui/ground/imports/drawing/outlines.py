"""Closed outlines and continuous lines from strokes as draughtsmen leave them."""

from collections.abc import Iterable, Sequence

import numpy as np
import shapely
from scipy.cluster.hierarchy import DisjointSet
from shapely import Geometry, LineString, Polygon

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.panel import Position

_GRID = 1e-3
_STRAIGHT = 0.01
_LEAST_AREA = 1.0
_LONGEST_CROSSING = 400.0
_SAME_OUTLINE = 0.98


def outlines_in(
    strokes: Sequence[Floats], gap: float, labels: Sequence[Geometry] = ()
) -> tuple[list[Polygon], list[LineString]]:
    """What the strokes enclose if gaps up to `gap` m are closed, and the strokes left over.

    Short lines across an outline do not divide it, unless each side has one of the `labels`.
    """
    rings, loose = [], []
    for stroke in strokes:
        if ring := _ring(stroke[:, :2], gap):
            rings.append(ring)
        elif np.ptp(stroke[:, :2], axis=0).any():
            loose.append(LineString(stroke[:, :2]))
    rings = _distinct(rings)
    if not loose:
        return rings, []
    rings += _undivided(_cells(loose, rings, gap), labels)
    left = {it: _ring(np.array(it.coords), gap) for it in _off_the_edges(loose, rings, gap)}
    return [*rings, *filter(None, left.values())], [it for it, ring in left.items() if not ring]


def lines_in(strokes: Sequence[Floats], gap: float) -> list[LineString]:
    """The strokes joined end to end, each line running as its first stroke was drawn."""
    drawn = [it[:, :2].copy() for it in strokes if np.ptp(it[:, :2], axis=0).any()]
    if not drawn:
        return []
    ends = np.array([it[[0, -1]] for it in drawn]).reshape(-1, 2)
    points = shapely.points(ends)
    for end, other in shapely.STRtree(points).query(points, "dwithin", gap).T:
        if other // 2 < end // 2 and min(_span(drawn[end // 2]), _span(drawn[other // 2])) > gap:
            drawn[end // 2][-(end % 2)] = drawn[other // 2][-(other % 2)]
    pieces = list({shapely.normalize(line).wkb: line for line in map(LineString, drawn)}.values())
    tree, lines = shapely.STRtree(pieces), []
    for line in _joined(pieces):
        first = min(tree.query(line, "covers"), default=0)
        start, onward = (pieces[first].interpolate(at, normalized=True) for at in (0.25, 0.75))
        is_as_drawn = line.project(start) < line.project(onward)
        lines.append((first, line if is_as_drawn else line.reverse()))
    return [line for _first, line in sorted(lines, key=lambda pair: pair[0])]


def corners_of(outline: Polygon) -> tuple[Position, ...]:
    return vertices_of(outline.exterior)[:-1]


def vertices_of(line: Geometry) -> tuple[Position, ...]:
    return tuple(map(tuple, shapely.get_coordinates(line).round(4).tolist()))


def middle_of(shape: Geometry) -> Position:
    return vertices_of(shape.centroid)[0]


def long_side(outline: Polygon) -> tuple[float, float, float]:
    """The azimuth from 0 to 180°, length and width of the smallest rectangle around an outline."""
    corners = shapely.get_coordinates(outline.exterior)
    box = shapely.get_coordinates(shapely.oriented_envelope(Polygon(corners - corners[0])))
    short, long = sorted(np.diff(box[:3], axis=0), key=lambda side: np.hypot(*side))
    azimuth = round(float(np.degrees(np.arctan2(*long))), 2) % 180
    return round(azimuth, 2), float(np.hypot(*long)), float(np.hypot(*short))


def _span(points: Floats) -> float:
    return float(np.hypot(*np.ptp(points, axis=0)))


def _ring(points: Floats, gap: float) -> Polygon | None:
    """A long polyline may stop further short of its start than separate lines may of each other."""
    if len(points) < 4:
        return None
    opening = np.hypot(*(points[0] - points[-1]))
    if opening > max(min(gap, _span(points) / 10), min(5 * gap, _span(points) / 100)):
        return None
    # A last vertex that misses the first is the same corner, unless it ends a run of short chords.
    is_same_corner = opening < np.hypot(*(points[-1] - points[-2])) / 2
    outline = Polygon(points[:-1] if is_same_corner else points)
    if not outline.is_valid:
        parts = shapely.get_parts(shapely.make_valid(outline, method="structure"))
        outline = max(parts, key=shapely.area, default=Polygon())
        if outline.area < _SAME_OUTLINE * shapely.area(parts).sum():
            return None
    return Polygon(outline.exterior) if outline.area >= _LEAST_AREA else None


def _distinct(rings: list[Polygon]) -> list[Polygon]:
    """The rings without repeats, such as a hatch and its boundary."""
    twins, tree = set(), shapely.STRtree(rings)
    for one, other in tree.query(tree.geometries, "intersects").T:
        larger = max(rings[one].area, rings[other].area)
        if one < other and (rings[one] & rings[other]).area > _SAME_OUTLINE * larger:
            twins.add(other)
    return [ring for place, ring in enumerate(rings) if place not in twins]


def _cells(loose: list[LineString], rings: list[Polygon], gap: float) -> list[Polygon]:
    """What open strokes enclose among themselves, or against the side of a closed outline."""
    # A closed stroke that is no ring crosses itself, and its lobes are not what was meant.
    open_ones = [line for line in loose if not line.is_closed or line.is_simple]
    if not open_ones:
        return []
    lines = _joined(open_ones)
    ring_tree = shapely.STRtree(rings)
    beside = np.unique(ring_tree.query(lines, "dwithin", gap)[1])
    network = [*lines, *(rings[place].exterior for place in beside)]
    noded = shapely.union_all([*network, *_bridges(lines, network, gap)], grid_size=_GRID)
    cells = []
    for cell in shapely.get_parts(shapely.polygonize([noded])):
        is_new = not len(ring_tree.query(cell.representative_point(), "within"))
        if is_new and cell.area > max(_LEAST_AREA, gap * cell.length / 2):
            cells.append(Polygon(cell.exterior))
    return cells


def _undivided(cells: list[Polygon], labels: Sequence[Geometry]) -> list[Polygon]:
    """Faces are crossed by the lines of each month's advance, and houses by their hatching."""
    tree, groups = shapely.STRtree(cells), DisjointSet(range(len(cells)))
    labelled = set(tree.query(labels, "within")[1].tolist()) if labels else set()
    for one, other in tree.query(tree.geometries, "touches").T.tolist():
        is_crossing = 0 < (cells[one] & cells[other]).length < _LONGEST_CROSSING
        if is_crossing and not all(labelled & groups.subset(it) for it in (one, other)):
            groups.merge(one, other)
    wholes = (shapely.union_all([cells[at] for at in group]) for group in groups.subsets())
    return [Polygon(whole.exterior).normalize().simplify(_STRAIGHT) for whole in wholes]


def _bridges(lines: list[LineString], network: list[Geometry], gap: float) -> Iterable[LineString]:
    """From each end to whatever it all but touches, and a little beyond so that they cross."""
    tree = shapely.STRtree(network)
    for place, line in enumerate(lines):
        first, last = shapely.get_coordinates(line)[[0, -1]]
        if 0 < np.hypot(*(last - first)) <= gap:
            yield LineString([first, last])
        for end in shapely.points([first, last]):
            for other in set(tree.query(end, "dwithin", gap)) - {place}:
                start, stop = shapely.get_coordinates(shapely.shortest_line(end, network[other]))
                if length := np.hypot(*(stop - start)):
                    yield LineString([start, stop + (stop - start) / length * 3 * _GRID])


def _off_the_edges(loose: list[LineString], rings: list[Polygon], gap: float) -> list[LineString]:
    """The strokes that mostly lie outside every outline, joined where they meet."""
    tree, left = shapely.STRtree(rings), []
    for line in loose:
        samples = shapely.line_interpolate_point(line, np.linspace(0.1, 0.9, 5), normalized=True)
        if len(set(tree.query(samples, "dwithin", gap)[0])) < 4:
            left.append(line)
    return _joined(left)


def _joined(lines: Sequence[LineString]) -> list[LineString]:
    return list(shapely.get_parts(shapely.line_merge(shapely.MultiLineString(lines))))
