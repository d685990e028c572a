"""The trough on its grid, with its extremes and areas: each the worse of the readings."""

from dataclasses import dataclass
from datetime import date
from functools import partial

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.trough import fields
from geoopt_gui.ground.trough.basin import in_batches
from geoopt_gui.ground.trough.ensemble import Ensemble
from geoopt_gui.ground.trough.extremes import (
    Extreme,
    extremes,
    likeliest_points,
    worse_extremes,
)
from geoopt_gui.ground.trough.grid import Grid
from geoopt_gui.ground.trough.readings import Readings, worse_of
from geoopt_gui.i18n import _
from geoopt_gui.progress import Job, within

_POINTS_AT_A_TIME = 50_000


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
