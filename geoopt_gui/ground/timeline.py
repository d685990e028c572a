"""The ground in time: one point against the date, and the state after each panel."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

import numpy as np

from geoopt_gui.arrays import Floats, Ints
from geoopt_gui.ground.objects.damage import Grader
from geoopt_gui.ground.panel import FARTHEST, Position
from geoopt_gui.ground.site import Site
from geoopt_gui.ground.trough import fields
from geoopt_gui.ground.trough.basin import day_of
from geoopt_gui.ground.trough.extremes import Extreme, extremes, worse_extremes
from geoopt_gui.ground.trough.readings import Reading, Readings, worse_of
from geoopt_gui.ground.trough.sources import Source
from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import Job, Progress

_MOST_DAYS = 4000


@dataclass(frozen=True, eq=False)
class PointHistory:
    """One point's values by `fields.ALL_QUANTITIES` on each day, and its `speed` in mm a day."""

    position: Position
    days: list[date]
    values: dict[str, Floats]


@dataclass(frozen=True, eq=False)
class Stage:
    """The mining of one panel, with the largest values and the grades that are reached by then.

    `extremes` are those of the ground that has settled after this or any earlier stage.
    """

    name: str
    first_day: date | None
    last_day: date | None
    extremes: dict[str, Extreme]
    grades: Ints | None


def period_of(readings: Readings) -> tuple[date, date]:
    if not (period := readings.period()):
        raise ProblemError("no-dates", _("No panel has both a start date and an advance rate."))
    return period


def named_points(site: Site) -> dict[str, Position]:
    """Where each building and tower stands."""
    buildings = zip(site.buildings.names, site.buildings.positions.tolist(), strict=True)
    return {name: (east, north) for name, (east, north) in buildings} | {
        it.name: it.position for it in site.towers
    }


def point_named(site: Site, text: str) -> Position:
    """From an object's name, or from north and east."""
    if known := named_points(site).get(text.strip()):
        return known
    with suppress(ValueError):
        north, east = map(float, text.replace("，", " ").replace(",", " ").split())
        if abs(north) <= FARTHEST >= abs(east):
            return east, north
    message = _("“{text}” is neither the name of a building or tower, nor a north and an east.")
    raise ProblemError("no-point", message.format(text=text))


def deepest_point(readings: Readings) -> Position:
    """Of the settled trough, to the nearest metre."""
    deepest = worse_extremes([_after(it, it.basin.sources, None) for it in readings])["W"]
    return round(deepest.east), round(deepest.north)


def point_history(readings: Readings, position: Position, azimuth: float | None) -> PointHistory:
    """Day by day, or in longer steps if that would be over 4,000 days."""
    first, last = (day.toordinal() for day in period_of(readings))
    step = (last - first) // _MOST_DAYS + 1
    days, point = np.arange(first, last + step, step, dtype=float), np.array([position], float)
    each = []
    for reading in readings:
        before, now, after = (
            reading.basin.history(point, days + shift)[..., 0] for shift in (-0.5, 0, 0.5)
        )
        each.append(fields.all_quantities(now, azimuth) | {"speed": (after - before)[fields.W]})
    return PointHistory(position, list(map(day_of, days)), worse_of(each))


def stages_of(readings: Readings, grader: Grader | None) -> Job[tuple[Stage, ...]]:
    faces, stages = readings.standing.faces, []
    grades = (yield from _grades_by_stage(readings, grader)) if grader else [None] * len(faces)
    so_far: dict[str, Extreme] = {}
    for stage, face in enumerate(faces):
        yield Progress(stage / len(faces), _("Following the stages"))
        for reading in (it for it in readings if it.basin.stages[stage]):
            own = _after(reading, _around(reading, stage), range(stage + 1))
            so_far = worse_extremes([so_far, own]) if so_far else own
        first = last = None
        if face.schedule:
            first, last = day_of(face.schedule.days[0]), day_of(np.ceil(face.schedule.days[-1]))
        stages.append(Stage(face.panel.name, first, last, so_far, grades[stage]))
    return tuple(stages)


def _grades_by_stage(readings: Readings, grader: Grader) -> Job[Sequence[Ints | None]]:
    unmoved = grader.grade(np.zeros((len(fields.PEAKS), grader.limits.shape[-1])))
    grades = np.tile(unmoved.astype(np.int8), (len(readings.panels), 1))
    for reading in readings:
        for stage, peaks in reading.ensemble.worst_by_stage(grader.footprints.points):
            yield Progress(0.0, _("Following the stages"))
            reached = grader.grade(grader.footprints.largest(peaks[..., 0]))
            grades[stage:] = np.maximum(grades[stage:], reached)
    return list(grades)


def _around(reading: Reading, stage: int) -> list[Source]:
    """The sources of this stage and those near it, since nothing else has changed."""
    basin = reading.basin
    reach = 2 * max(source.radius for source in basin.stages[stage])
    near = [*basin.goafs.earlier_within(stage, reach), stage]
    return [source for index in near for source in basin.stages[index]]


def _after(reading: Reading, sources: list[Source], stages: range | None) -> dict[str, Extreme]:
    return extremes(
        sources, lambda it: reading.ensemble.on_day(it, None, stages)[..., 0].astype(float)
    )
