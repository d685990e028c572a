"""The trough on a regular grid, with its extremes and damage zones, and along sections."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial

import contourpy
import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.azimuths import azimuth_of
from geoopt_gui.ground.limits import MOST_POINTS, refuse_over
from geoopt_gui.ground.panel import Position
from geoopt_gui.ground.trough import fields
from geoopt_gui.ground.trough.basin import Basin, in_batches
from geoopt_gui.ground.trough.ensemble import Ensemble
from geoopt_gui.ground.trough.extremes import (
    Extreme,
    extremes,
    likeliest_points,
    worse_extremes,
)
from geoopt_gui.ground.trough.readings import Readings, worse_of
from geoopt_gui.ground.trough.sources import Source
from geoopt_gui.i18n import N_, _
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import Job, within

_MARGIN_RADII = 1.4
_USUAL_POINTS, _DENSE_POINTS = 40_000, 400_000
FAIR_CELLS_PER_RADIUS = 5
_POINTS_AT_A_TIME = 50_000
SECTION_TITLES = {"strike": N_("Along strike"), "dip": N_("Along dip"), "line": N_("Own line")}

Profiles = dict[str, Floats]


@dataclass(frozen=True, eq=False)
class Grid:
    """The centres of square cells. Values on it are (north, east)."""

    east: Floats
    north: Floats
    cell: float

    @property
    def points(self) -> Floats:
        return np.stack(np.meshgrid(self.east, self.north), axis=-1).reshape(-1, 2)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.north), len(self.east)

    def contours(self, values: Floats, levels: Floats) -> dict[float, list[Floats]]:
        lines = contourpy.contour_generator(self.east, self.north, values).multi_lines(levels)
        return {
            level: [np.asarray(line) for line in found]
            for level, found in zip(levels.tolist(), lines, strict=True)
        }

    def value_at(self, values: Floats, east: float, north: float) -> float | None:
        """Interpolated, or None outside the grid."""
        column, row = (east - self.east[0]) / self.cell, (north - self.north[0]) / self.cell
        if not (0 <= column < len(self.east) - 1 and 0 <= row < len(self.north) - 1):
            return None
        around = values[int(row) : int(row) + 2, int(column) : int(column) + 2]
        return float(np.array([1 - row % 1, row % 1]) @ around @ (1 - column % 1, column % 1))

    def area_above(self, values: Floats, level: float) -> float:
        """In m². Holes run the other way round, so their signed areas subtract."""
        east, north = self.east - self.east[0], self.north - self.north[0]
        rings = contourpy.contour_generator(east, north, values, fill_type="OuterOffset")
        area = 0.0
        for corners, offsets in zip(*rings.filled(level, np.inf), strict=True):
            for ring in np.split(np.asarray(corners), np.asarray(offsets)[1:-1]):
                area += (ring[:-1, 0] @ ring[1:, 1] - ring[1:, 0] @ ring[:-1, 1]) / 2
        return area


def extent_along(sources: Sequence[Source], direction: Floats) -> tuple[float, float]:
    """How far the ground moves enough to matter."""
    ends = [
        np.add(source.extent(direction), np.array([-1, 1]) * _MARGIN_RADII * max(source.radii))
        for source in sources
    ]
    return np.min(ends), np.max(ends)


def smallest_radius(sources: Sequence[Source]) -> float:
    return min(min(source.radii) for source in sources)


def grid_over(sources: Sequence[Source], cell: float | None = None) -> Grid:
    low, high = np.transpose([extent_along(sources, direction) for direction in np.eye(2)])
    if cell is None:
        area, length = np.prod(high - low), max(high - low)
        wanted = min(math.sqrt(area / _USUAL_POINTS), smallest_radius(sources) / 10)
        cell = _round_up(max(wanted, math.sqrt(area / _DENSE_POINTS), length / 4000))
    elif not 0.01 <= cell <= 1000:
        raise ProblemError("bad-cell", _("The cell size must be from 0.01 to 1,000 m."))
    first, last = np.floor(low / cell), np.ceil(high / cell)
    refuse_over(int(np.prod(last - first + 1)), MOST_POINTS, _("grid points"))
    east, north = (np.arange(a, b + 1) * cell for a, b in zip(first, last, strict=True))
    return Grid(east, north, cell)


def round_levels(values: Floats) -> Floats:
    """About ten round values within the range."""
    largest = float(abs(values).max())
    if largest < 1e-6:
        return np.empty(0)
    step = _round_up(largest / (10 if values.min() > -largest / 10 else 6))
    return levels_within(np.round(np.arange(-10, 11) * step, 12), values)


def levels_within(levels: Floats, values: Floats) -> Floats:
    return np.unique(levels[(levels != 0) & (levels > values.min()) & (levels < values.max())])


def round_down(length: float) -> float:
    """To 1, 2 or 5 times a power of ten, for a scale bar."""
    power = 10.0 ** math.floor(math.log10(length))
    return max(step * power for step in (1, 2, 5) if step * power <= length)


def _round_up(value: float) -> float:
    power = 10.0 ** math.floor(math.log10(value))
    return next(step * power for step in (1, 2, 2.5, 5, 10) if step * power >= value)


@dataclass(frozen=True, eq=False)
class Trough:
    """Values by `fields.ALL_QUANTITIES` on the grid, and the extremes of each reading."""

    values: dict[str, Floats]
    by_reading: list[dict[str, Extreme]]

    @property
    def extremes(self) -> dict[str, Extreme]:
        return worse_extremes(self.by_reading)


def trough_on(
    grid: Grid, readings: Readings, azimuth: float | None, day: date | None
) -> Job[Trough]:
    values: list[dict[str, Floats]] = []
    by_reading, points = [], grid.points
    for done, reading in enumerate(readings):

        def roughly(part: Floats, ensemble: Ensemble = reading.ensemble) -> Floats:
            return ensemble.on_day(part, day)[..., 0].astype(float)

        job = in_batches(roughly, points, _POINTS_AT_A_TIME, _("Working out the trough"))
        components = yield from within(job, done / len(readings), (done + 1) / len(readings))
        values = [worse_of([*values, fields.all_quantities(components, azimuth)])]
        best = likeliest_points(points, components, azimuth)
        exactly = partial(reading.basin.on_day, day=day)
        by_reading.append(extremes(reading.basin.sources, exactly, azimuth, roughly, best))
    return Trough({key: it.reshape(grid.shape).copy() for key, it in values[0].items()}, by_reading)


def zones_on(grid: Grid, readings: Readings, limits: Floats) -> Job[Floats]:
    """(3, north, east): over 1 where the ground passes grade I, II and III as the faces advance.

    `limits` is (deformations, 3).
    """

    def ratios(part: Floats) -> Floats:
        peaks = np.max([it.ensemble.worst(part)[..., 0] for it in readings], axis=0)
        return (fields.deformation(peaks)[:, None] / limits[..., None]).max(axis=0)

    zones = yield from in_batches(ratios, grid.points, 10_000, _("Drawing the damage zones"))
    return zones.reshape(-1, *grid.shape)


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
