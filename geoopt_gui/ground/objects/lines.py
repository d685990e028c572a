"""Roads, railways, pipes and rivers by chainage. Across is along + 90°, to the right."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import shapely

from geoopt_gui.arrays import Floats, Ints, Singles
from geoopt_gui.ground.limits import MOST_CHAINAGES, refuse_over
from geoopt_gui.ground.objects.kinds import LINE_QUANTITIES, limits_of
from geoopt_gui.ground.objects.misplaced import far_placement
from geoopt_gui.ground.protected import Line
from geoopt_gui.ground.site import Site
from geoopt_gui.ground.trough import fields
from geoopt_gui.ground.trough.ensemble import Ensemble
from geoopt_gui.ground.trough.maps import smallest_radius
from geoopt_gui.ground.trough.readings import Readings, worse_of
from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import Job, Progress

USUAL_STEP = 5.0
_STEPS_PER_RADIUS = 16


@dataclass(frozen=True, eq=False)
class Route:
    """Points along a line, with the unit vector (2, points) of the way that it runs at each."""

    chainage: Floats
    points: Floats
    ways: Floats

    def between(self, start: float, end: float) -> Floats:
        inside = self.chainage[(self.chainage > start) & (self.chainage < end)]
        places = [start, *inside, end]
        return np.transpose([np.interp(places, self.chainage, axis) for axis in self.points.T])

    def read(self, components: Any, places: Ints | slice = slice(None)) -> dict[str, Any]:
        """`LINE_QUANTITIES` from fields that end in the points, or in (points, samples)."""
        along = self.ways[:, places].astype(components.dtype)
        along = along[..., None] if components.ndim > 2 else along
        across = along[1], -along[0]
        return {
            "W": components[fields.W],
            "tilt_along": fields.along(components[fields.TILT], along),
            "tilt_across": fields.along(components[fields.TILT], across),
            "curvature_along": fields.tensor_along(components[fields.CURVATURE], along),
            "strain_along": fields.tensor_along(components[fields.STRAIN], along),
            "U_along": fields.along(components[fields.MOVEMENT], along),
            "U_across": fields.along(components[fields.MOVEMENT], across),
        }

    def settled(self, readings: Readings) -> dict[str, Floats]:
        return worse_of(self.read(it.basin.final(self.points)) for it in readings)

    def envelope(self, ensemble: Ensemble) -> Singles:
        """(2, quantities, points, samples): how far each goes above and below 0 on the way."""

        def both_ways(components: Singles, places: Ints) -> Sequence[Singles]:
            values = list(self.read(components, places).values())
            return [*values, *(-it for it in values)]

        worst = ensemble.worst(self.points, both_ways)
        return worst.reshape(2, -1, *worst.shape[1:])


class Stretch(NamedTuple):
    """A part of a line over one limit at some time, with its largest values then and at last."""

    quantity: str
    limit: float
    start: float
    end: float
    worst: float
    worst_at: float
    settled: float


@dataclass(frozen=True, eq=False)
class LineMovement:
    """One line's values by `LINE_QUANTITIES`: settled, and highest and lowest on the way."""

    line: Line
    route: Route
    settled: dict[str, Floats]
    highest: dict[str, Floats]
    lowest: dict[str, Floats]
    limits: dict[str, float]

    @property
    def worst(self) -> dict[str, Floats]:
        return worse_of([self.settled, self.highest, self.lowest])

    @property
    def stretches(self) -> list[Stretch]:
        worst = self.worst
        return [it for key in self.limits for it in self._over(key, worst[key])]

    @property
    def length_over(self) -> float:
        """The metres that pass any limit."""
        parts = [shapely.LineString([(it.start, 0), (it.end, 0)]) for it in self.stretches]
        return shapely.union_all(parts).length

    def _over(self, key: str, worst: Floats) -> Iterator[Stretch]:
        chainage, excess = self.route.chainage, abs(worst) - self.limits[key]

        def crossing(inside: int, outside: int) -> float:
            if not 0 <= outside < len(chainage):
                return float(chainage[inside])
            return float(np.interp(0, excess[[outside, inside]], chainage[[outside, inside]]))

        ends = np.flatnonzero(np.diff(excess > 0, prepend=False, append=False))
        for first, after in ends.reshape(-1, 2).tolist():
            peak, settled = first + excess[first:after].argmax(), self.settled[key][first:after]
            yield Stretch(
                key,
                self.limits[key],
                crossing(first, first - 1),
                crossing(after - 1, after),
                float(worst[peak]),
                float(chainage[peak]),
                float(settled[abs(settled).argmax()]),
            )


def route_of(line: Line, step: float = USUAL_STEP) -> Route:
    """Every `step` metres from the start, and the end."""
    if not (math.isfinite(step) and step > 0):
        raise ProblemError("bad-step", _("The step must be a length above zero."))
    vertices = np.array(line.vertices, float).reshape(-1, 2)
    runs = np.diff(vertices, axis=0)
    lengths = np.hypot(*runs.T)
    starts, runs, lengths = (it[lengths > 0] for it in (vertices[:-1], runs, lengths))
    if not len(lengths):
        message = _("Line {name} needs two different points.").format(name=line.name)
        raise ProblemError("short-line", message)
    ends = np.cumsum(lengths)
    refuse_over(int(ends[-1] / step), MOST_CHAINAGES, _("points along the lines"))
    distances = np.append(np.arange(0, ends[-1] - min(1e-6, ends[-1] / 2), step), ends[-1])
    leg = np.minimum(np.searchsorted(ends, distances, "right"), len(ends) - 1)
    ways = runs[leg] / lengths[leg, None]
    points = starts[leg] + ways * (distances - (ends - lengths)[leg])[:, None]
    return Route(line.chainage + distances, points, ways.T)


def routes_of(lines: Sequence[Line], readings: Readings) -> Iterator[tuple[Line, Route]]:
    """Close enough for the trough. A line with a misplaced vertex is left out."""
    needed = smallest_radius(readings.sources) / _STEPS_PER_RADIUS
    step, count = next((it for it in (USUAL_STEP, 2.0, 1.0) if it <= needed), 0.5), 0
    for line in lines:
        if not far_placement(readings.standing, np.array(line.vertices)).is_wrong.any():
            route = route_of(line, step)
            count += len(route.points)
            refuse_over(count, MOST_CHAINAGES, _("points along the lines"))
            yield line, route


def line_movements(site: Site, readings: Readings) -> Job[tuple[LineMovement, ...]]:
    movements, routes = [], list(routes_of(site.lines, readings))
    for done, (line, route) in enumerate(routes):
        yield Progress(done / len(routes), _("Following the lines"))
        above, below = np.max([route.envelope(it.ensemble) for it in readings], axis=0)[..., 0]
        highest, lowest = (
            dict(zip(LINE_QUANTITIES, it.astype(float), strict=True)) for it in (above, -below)
        )
        limits = limits_of(site, line.kind, LINE_QUANTITIES)
        movements.append(
            LineMovement(line, route, route.settled(readings), highest, lowest, limits)
        )
    return tuple(movements)
