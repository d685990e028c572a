"""The trough of all panels together, in closed form: settled, on given days, and on the way."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from functools import cached_property
from itertools import chain

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.extraction import as_caved
from geoopt_gui.ground.limits import shipped_limits
from geoopt_gui.ground.panel import Panel
from geoopt_gui.ground.trough import fields
from geoopt_gui.ground.trough.face import SETTLED
from geoopt_gui.ground.trough.goaf import Goafs
from geoopt_gui.ground.trough.sources import (
    OffsetRule,
    Source,
    Strips,
    Terms,
    batches,
    sources_by_stage,
    sources_of,
    terms_of,
    terms_under,
)
from geoopt_gui.progress import Job, Progress

_STRIPS_PER_RADIUS = 20
_MOST_STRIPS = 4000
_TIME_STRIPS = 40


class Basin:
    """One trough: the goafs of a plan with one set of parameters for each panel.

    Points are (points, 2) as east and north, and fields are (components, points). A stage is the
    mining of one panel, and has that panel's place in `goafs.panels`.
    """

    def __init__(self, goafs: Goafs, terms: Sequence[Terms]) -> None:
        self.goafs, self.terms = goafs, list(terms)

    @classmethod
    def of(cls, panels: Sequence[Panel]) -> "Basin":
        """With doubtful pillars standing, and offsets wherever they leave something of a goaf."""
        return cls.under(
            Goafs([as_caved(it, shipped_limits()) for it in panels]), "kept_if_possible"
        )

    @classmethod
    def under(cls, goafs: Goafs, rule: OffsetRule) -> "Basin":
        """With each panel's own parameters."""
        each = range(len(goafs.panels))
        return cls(goafs, [terms_under(rule, goafs, k, terms_of(goafs, k)) for k in each])

    @cached_property
    def sources(self) -> list[Source]:
        return [
            source
            for index, terms in enumerate(self.terms)
            for source in sources_of(self.goafs, index, terms, self.goafs.area(index, terms.sides))
        ]

    @cached_property
    def stages(self) -> list[list[Source]]:
        """What the mining of each panel adds."""
        stages: list[list[Source]] = [[] for _panel in self.terms]
        for index, terms in enumerate(self.terms):
            for stage, sources in sources_by_stage(self.goafs, index, terms).items():
                stages[stage] += sources
        return stages

    def final(self, points: Floats) -> Floats:
        return _settled(self.sources, points)

    def on_day(self, points: Floats, day: date | None) -> Floats:
        """By Knothe's time function, or settled if there is no day. So is an undated panel."""
        if day is None:
            return self.final(points)
        total = np.zeros((len(points), fields.COMPONENTS))
        for stage, sources in enumerate(self.stages):
            for source in sources:
                if day.toordinal() >= self.goafs.faces[stage].settled_by:
                    source.add_final(total, points)
                    continue
                rectangles, shares = self.strips_on(day, stage, source)
                if shares.any():
                    for batch in batches(source.reaches(points), len(rectangles)):
                        total[batch] += rectangles.total(points[batch], shares).T
        return total.T

    def history(self, points: Floats, days: Floats, time_factor: float | None = None) -> Floats:
        """(components, days, points): as `on_day`, but quick for many days and smooth in time.

        `days` are as `date.toordinal` gives them. A `time_factor` replaces every panel's own.
        """
        now = np.asarray(days, float)[:, None]
        total = np.zeros((fields.COMPONENTS, len(days), len(points)))
        for stage, sources in enumerate(self.stages):
            face = self.goafs.faces[stage]
            if not face.schedule:
                total += _settled(sources, points)[:, None]
                continue
            for source in sources:
                if not len(near := source.reaches(points)):
                    continue
                first, length = face.travel(self.terms[stage].cot_theta)
                rectangles, places = source.strips(
                    face.directions[0], _cuts(first, length, [source])
                )
                halves = np.outer((-0.5, 0.5), np.ptp(rectangles.sides[0], axis=0))
                began, ended = face.day_at((places + halves - first) / length)
                shares = _knothe(now - began, now - ended, time_factor or face.time_factor)
                for batch in batches(near, len(rectangles)):
                    total[..., batch] += rectangles.total(points[batch], shares)
        return total

    def passing(self, points: Floats) -> Iterator[Floats]:
        """(components, states, points) as each face crosses its panel, with all points at once."""
        stages = [[source.at_own_depth() for source in sources] for sources in self.stages]
        state, final = _settled([], points), _settled(chain(*stages), points)
        for stage, sources in enumerate(stages):
            if not any(len(source.reaches(points)) for source in sources):
                continue
            face = self.goafs.faces[stage]
            for direction in face.directions:
                extents = np.array([source.extent(direction) for source in sources])
                cuts = _cuts(extents.min(), np.ptp(extents), sources)
                mined = np.zeros((fields.COMPONENTS, len(cuts), len(points)))
                for source in sources:
                    rectangles, places = source.strips(direction, cuts)
                    near, shares = source.reaches(points), (places < cuts[:, None]).astype(float)
                    mined[..., near] += rectangles.total(points[near], shares)
                yield (states := state[:, None] + mined)
                if face.goes_either_way:
                    in_line = self.goafs.order_along(stage, direction)
                    yield final[:, None] - states if in_line else states[:, -1:] - mined
            state += _settled(sources, points)
        yield self.final(points)[:, None]

    def period(self) -> tuple[date, date] | None:
        """From the first start until the ground has settled, if any panel is dated."""
        days = [
            day
            for face in self.goafs.faces
            if face.schedule
            for day in (math.floor(face.schedule.days[0]), math.ceil(face.settled_by))
        ]
        return (day_of(min(days)), day_of(max(days))) if days else None

    def strips_on(self, day: date, stage: int, source: Source) -> Strips:
        """A source of this stage as it acts on a day, before the ground has settled."""
        face, now = self.goafs.faces[stage], day.toordinal()
        assert face.schedule
        c, (first, length) = face.time_factor, face.travel(self.terms[stage].cot_theta)
        since = max(now - SETTLED / c, face.schedule.days[0])
        days = np.linspace(since, max(min(now, face.schedule.days[-1]), since), _TIME_STRIPS + 1)
        rectangles, places = source.strips(face.directions[0], first + face.share_on(days) * length)
        return rectangles, -np.expm1(
            -c * np.maximum(now - face.day_at((places - first) / length), 0)
        )


def _settled(sources: Iterable[Source], points: Floats) -> Floats:
    total = np.zeros((len(points), fields.COMPONENTS))
    for source in sources:
        source.add_final(total, points)
    return total.T


def day_of(ordinal: float) -> date:
    return date.fromordinal(int(np.clip(ordinal, 1, date.max.toordinal())))


def in_batches(
    evaluate: Callable[[Floats], Floats], points: Floats, size: int, text: str
) -> Job[Floats]:
    """Evaluate so many points at a time, so that the job can be stopped in between."""
    parts = []
    for start in range(0, max(len(points), 1), size):
        yield Progress(start / max(len(points), 1), text)
        parts.append(evaluate(points[start : start + size]))
    return np.concatenate(parts, axis=-1)


def _cuts(first: float, length: float, sources: Sequence[Source]) -> Floats:
    step = min(min(source.radii) for source in sources) / _STRIPS_PER_RADIUS
    count = int(np.clip(math.ceil(length / step), _TIME_STRIPS, _MOST_STRIPS))
    return np.linspace(first, first + length, count + 1)


def _knothe(oldest: Floats, newest: Floats, c: float) -> Floats:
    """The mean of 1 - exp(-c·age) over strips whose two ends have these ages."""

    def integral(age: Floats) -> Floats:
        age = np.maximum(age, 0)
        return age + np.expm1(-c * age) / c

    duration = np.maximum(oldest - newest, 1e-3)
    return (integral(newest + duration) - integral(newest)) / duration
