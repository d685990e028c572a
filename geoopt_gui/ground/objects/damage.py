"""Damage grades of buildings: the worst over each footprint, by the limits of its kind."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from typing import Any

import numpy as np

from geoopt_gui.arrays import Floats, Ints
from geoopt_gui.ground.objects.footprints import Footprints, footprints_of
from geoopt_gui.ground.objects.kinds import GRADES, damage_scale
from geoopt_gui.ground.objects.misplaced import Placement, building_placement
from geoopt_gui.ground.site import Site
from geoopt_gui.ground.trough import fields
from geoopt_gui.ground.trough.basin import in_batches
from geoopt_gui.ground.trough.ensemble import Ensemble
from geoopt_gui.ground.trough.readings import Readings, badness, worse_of
from geoopt_gui.ground.trough.uncertainty import sampled_readings
from geoopt_gui.i18n import _
from geoopt_gui.progress import Job, Progress, within

UNGRADED = -1
_DEFORMATION_OF_PEAK = [0, 0, 1, 1, 2]
_POINTS_AT_A_TIME = 20_000
_SAMPLED_PAIRS_AT_A_TIME = 80_000
# Beyond so many points over footprints, every 16th sample first finds those that decide.
_POINTS_IN_ALL_SAMPLES, _PILOT_STRIDE = 1000, 16


@dataclass(frozen=True, eq=False)
class Grader:
    """The buildings as they are graded: their points, and their limits.

    `limits` is (deformations, 3, buildings), and NaN for a building that is misplaced or whose
    kind has no limits. Grades count from 0.
    """

    footprints: Footprints
    limits: Floats
    placement: Placement

    @classmethod
    def of(cls, site: Site, readings: Readings) -> "Grader":
        placement = building_placement(readings.standing, site.buildings)
        words, kind = np.unique(site.buildings.kinds, return_inverse=True)
        tables = np.full((3, 3, len(words)), np.nan)
        for place, word in enumerate(words.tolist()):
            if (scale := damage_scale(site, word)) is not None:
                tables[..., place] = scale
        limits = np.where(placement.is_wrong, np.nan, tables[..., kind])
        footprints = footprints_of(site.buildings, readings.sources, placement.is_wrong)
        return cls(footprints, limits, placement)

    def only(self, buildings: Ints) -> "Grader":
        placement = Placement(self.placement.faults[buildings], self.placement.corrected[buildings])
        return Grader(self.footprints.of(buildings), self.limits[..., buildings], placement)

    def grade(self, peaks: Floats) -> Ints:
        """From `fields.PEAKS` by building, perhaps with a last axis of samples."""
        return self.each_grade(peaks).max(axis=0)

    def usage(self, peaks: Floats, grade: int) -> Floats:
        """(buildings, samples): over 1 for a building that is worse than this grade."""
        limits = self.limits[:, grade:].min(axis=1)[..., None]
        return np.nan_to_num(fields.deformation(peaks) / limits).max(axis=0)

    def peaks(self, ensemble: Ensemble, until: date | None = None) -> Floats:
        """(peaks, buildings, samples): the worst over each footprint as the faces advance."""
        return self.footprints.largest(ensemble.worst(self.footprints.points, until=until), 1)

    def each_grade(self, peaks: Floats) -> Ints:
        limits = self.limits[..., None] if peaks.ndim == 3 else self.limits
        is_over = fields.deformation(peaks)[:, None] > limits
        steps = np.arange(1, len(GRADES)).reshape(-1, *[1] * (peaks.ndim - 1))
        return np.where(np.isnan(limits[:, 0]), UNGRADED, (is_over * steps).max(axis=1))


@dataclass(frozen=True, eq=False)
class Damage:
    """What the whole of mining does to each building.

    `by_reading` is (readings, peaks, buildings), of `fields.PEAKS` as the faces advance.
    `chances` is (3, buildings): of reaching grades II, III and IV.
    """

    grader: Grader
    by_reading: Floats
    chances: Floats | None = None

    @property
    def peaks(self) -> Floats:
        return self.by_reading.max(axis=0)

    @property
    def grade(self) -> Ints:
        return self.grader.grade(self.peaks)

    @property
    def decided_by(self) -> Ints:
        """The place in `fields.PEAKS` of the one that lies furthest into the grade."""
        grades, grade = self.grader.each_grade(self.peaks)[_DEFORMATION_OF_PEAK], self.grade
        limits = self.grader.limits[:, np.maximum(grade - 1, 0), np.arange(len(grade))]
        excess = self.peaks / limits[_DEFORMATION_OF_PEAK]
        return np.where(grades == grade, np.nan_to_num(excess), -1).argmax(axis=0)

    @property
    def reading(self) -> Ints:
        """The place of the reading that gives the deciding value."""
        return self.by_reading[:, self.decided_by, np.arange(self.by_reading.shape[2])].argmax(0)


@dataclass(frozen=True, eq=False)
class BuildingStates:
    """Each building's worst values at one time, by `fields.ALL_QUANTITIES`, and their grade."""

    values: dict[str, Floats]
    grade: Ints


def damage_of(site: Site, readings: Readings) -> Job[Damage]:
    yield Progress(0.0, _("Grading buildings"))
    grader = Grader.of(site, readings)
    return Damage(grader, (yield from peaks_by_reading(grader, readings)))


def peaks_by_reading(grader: Grader, readings: Readings, until: date | None = None) -> Job[Floats]:
    peaks = np.empty((len(readings), len(fields.PEAKS), grader.limits.shape[-1]))
    for done, places in _groups(grader.footprints, _POINTS_AT_A_TIME):
        yield Progress(done, _("Grading buildings"))
        part = grader.only(places)
        peaks[..., places] = [part.peaks(it.ensemble, until)[..., 0] for it in readings]
    return peaks


def by_sample(
    grader: Grader, ensembles: Sequence[Ensemble], judge: Callable[[Grader, Floats], Any]
) -> Job[Floats]:
    """(buildings, samples) of a grade or a usage, each sample taking the worse of its readings."""
    results = np.full((grader.limits.shape[-1], ensembles[0].count), -np.inf)
    size = _SAMPLED_PAIRS_AT_A_TIME // ensembles[0].count
    for done, places in _groups(grader.footprints, size):
        yield Progress(done, _("Carrying the uncertainty through"))
        part = grader.only(places)
        for it in ensembles:
            np.maximum.at(results, np.ix_(places, it.samples), judge(part, part.peaks(it)))
    return results


def chances_of_grades(grader: Grader, readings: Readings) -> Job[Floats]:
    """(3, buildings): the share of samples in which each reaches grades II, III and IV."""
    if (grader.footprints.counts - 1).sum() > _POINTS_IN_ALL_SAMPLES:
        few = sampled_readings(readings, slice(None, None, _PILOT_STRIDE))
        grader = yield from within(_at_deciding_points(grader, few), 0, 0.2)
    grades = yield from within(by_sample(grader, sampled_readings(readings), Grader.grade), 0.2, 1)
    reached = (grades >= np.arange(1, len(GRADES))[:, None, None]).mean(axis=-1)
    return np.where(grades[:, 0] == UNGRADED, np.nan, reached)


def _at_deciding_points(grader: Grader, ensembles: Sequence[Ensemble]) -> Job[Grader]:
    """With only the points of each footprint that come nearest to a limit in some sample."""
    footprints = grader.footprints
    is_kept = np.zeros(len(footprints.points), bool)
    for done, places in _groups(footprints, _SAMPLED_PAIRS_AT_A_TIME // ensembles[0].count):
        yield Progress(done, _("Carrying the uncertainty through"))
        part, points = footprints.of(places), footprints.points_of(places)
        peaks = np.concatenate([it.worst(part.points) for it in ensembles], axis=-1)
        limits = grader.limits[..., places[part.owners], None]
        usage = np.nan_to_num(fields.deformation(peaks)[:, None] / limits).max(axis=0)
        for sizes in usage.swapaxes(1, 2).reshape(-1, len(points)):
            is_kept[points[part.places_of_largest(sizes)]] = True
    return replace(grader, footprints=footprints.keeping(is_kept))


def state_of(
    grader: Grader, readings: Readings, azimuth: float | None, day: date | None
) -> Job[BuildingStates]:
    """On a day, or else once the ground has settled."""
    footprints, each, peaks = grader.footprints, [], []
    for reading in readings:
        evaluate = partial(reading.basin.on_day, day=day)
        components = yield from in_batches(
            evaluate, footprints.points, 5000, _("Grading buildings")
        )
        each.append(fields.all_quantities(components, azimuth))
        peaks.append(footprints.largest(np.array(fields.peaks(components))))
    values = {}
    for key, at_points in worse_of(each).items():
        worst = at_points[footprints.places_of_largest(badness(key, at_points))]
        values[key] = np.where(grader.placement.is_wrong, np.nan, worst)
    return BuildingStates(values, grader.grade(np.max(peaks, axis=0)))


def _groups(footprints: Footprints, size: int) -> Iterator[tuple[float, Ints]]:
    """Neighbouring buildings with about so many points, and the share that came before them."""
    east, north = footprints.points[footprints.starts].T
    rows = int(np.sqrt(len(footprints.points) / size)) + 1
    order = np.lexsort((east, np.argsort(np.argsort(north)) * rows // len(north)))
    group = np.cumsum(footprints.counts[order]) // size
    parts = np.split(order, np.flatnonzero(np.diff(group)) + 1)
    return ((done / len(parts), part) for done, part in enumerate(parts))
