"""The trough of all panels together: settled, on a given day, and at its worst on the way."""

import math
from collections.abc import Callable, Iterator, Sequence
from datetime import date, timedelta
from functools import cached_property

import numpy as np
import shapely

from geoopt_gui.arrays import Flags, Floats, Ints
from geoopt_gui.ground.limits import Limits
from geoopt_gui.ground.panel import Panel, Rectangle
from geoopt_gui.ground.shapes import polygons_in
from geoopt_gui.ground.trough import fields
from geoopt_gui.ground.trough.goaf import Goafs
from geoopt_gui.ground.trough.sources import Source, Terms, batches, sources_of, terms_of
from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import Job, Progress

_FACES_PER_RADIUS = 20
_MOST_FACES = 4000
_TIME_STRIPS = 40
_SETTLED = 8.0
"""After this many times 1/c, under 0.04 % of a strip's movement is still to come."""


class Basin:
    """Points are (points, 2) as east and north, and fields are (components, points)."""

    def __init__(self, goafs: Goafs, terms: Sequence[Terms]) -> None:
        self.goafs, self.terms = goafs, list(terms)

    @classmethod
    def of(cls, panels: Sequence[Panel]) -> "Basin":
        goafs = Goafs(panels)
        basin = cls(goafs, [terms_of(goafs, index) for index in range(len(goafs.panels))])
        for index in np.flatnonzero(basin.vanished):
            message = _(
                "The offsets of panel {name}, up to {offset:.0f} m a side, leave nothing of it. "
                "Lower s/H or the offsets by side."
            )
            name, offset = goafs.panels[index].name, max(basin.terms[index].sides)
            raise ProblemError("no-computing-area", message.format(name=name, offset=offset))
        return basin

    @cached_property
    def vanished(self) -> Flags:
        """The panels of each goaf that the offsets leave nothing of."""
        left = [
            bool(polygons_in(self.goafs.area(k, terms.sides))) for k, terms in enumerate(self.terms)
        ]
        return ~np.isin(self.goafs.group, self.goafs.group[left])

    @cached_property
    def narrow(self) -> Flags:
        return np.array([self.goafs.is_narrow(k, it.sides) for k, it in enumerate(self.terms)])

    def without_offsets(self, panels: Flags) -> "Basin":
        if not panels.any():
            return self
        chosen = zip(self.terms, panels, strict=True)
        return Basin(self.goafs, [it.without_offsets() if off else it for it, off in chosen])

    @cached_property
    def sources(self) -> list[Source]:
        return [
            source
            for index, terms in enumerate(self.terms)
            for source in sources_of(self.goafs, index, terms, self.goafs.area(index, terms.sides))
        ]

    def final(self, points: Floats) -> Floats:
        total = np.zeros((len(points), fields.COMPONENTS))
        for source in self.sources:
            source.add_final(total, points)
        return total.T

    def worst(self, points: Floats) -> Floats:
        """The largest `fields.deformation` as each face in turn crosses its panel.

        The ground is taken to follow the face at once, which is the worst case.
        """
        if self._at_own_depths is not self:
            settled = fields.deformation(self.final(points))
            return np.maximum(settled, self._at_own_depths.worst(points))
        state = np.zeros((len(points), fields.COMPONENTS))
        final = self.final(points)
        worst = fields.deformation(final)
        for stage, sources in enumerate(self._stages):
            if not sources:
                continue
            near = np.unique(np.concatenate([source.reaches(points) for source in sources]))
            if not len(near):
                continue
            for direction in self._directions(stage):
                for batch, states in self._passing(stage, direction, points, near, state.T, final):
                    worst[:, batch] = np.maximum(worst[:, batch], fields.deformation(states).max(1))
            for source in sources:
                source.add_final(state, points)
        return worst

    def on_day(self, points: Floats, day: date, limits: Limits) -> Floats:
        """Knothe's time function. A panel with no start date or no rate has already settled."""
        total = np.zeros((len(points), fields.COMPONENTS))
        for stage, sources in enumerate(self._stages):
            panel = self.goafs.panels[stage]
            elapsed, duration, c = math.inf, 0.0, 1.0
            if panel.start and panel.mining.advance_rate:
                elapsed, (duration, c) = (day - panel.start).days, self._pace(stage, limits)
            if elapsed >= duration + _SETTLED / c:
                for source in sources:
                    source.add_final(total, points)
            elif elapsed > 0:
                self._add_unsettled(total, points, stage, elapsed / duration, c * duration)
        return total.T

    def period(self, limits: Limits) -> tuple[date, date] | None:
        """From the first start until the ground has settled, if any panel is dated."""
        days = []
        for stage, panel in enumerate(self.goafs.panels):
            if panel.start and panel.mining.advance_rate:
                duration, c = self._pace(stage, limits)
                length = min(math.ceil(duration + _SETTLED / c), (date.max - panel.start).days)
                days += [panel.start, panel.start + timedelta(length)]
        return (min(days), max(days)) if days else None

    @cached_property
    def _at_own_depths(self) -> "Basin":
        """A face passes at its own panel's depth: a wide goaf's mean would soften a shallow one."""
        pairs = zip(self.terms, self.goafs.panels, strict=True)
        own = [terms._replace(depth=panel.seam.depth) for terms, panel in pairs]
        return self if own == self.terms else Basin(self.goafs, own)

    @cached_property
    def _stages(self) -> list[list[Source]]:
        """What the mining of each panel adds."""
        stages: list[list[Source]] = [[] for _panel in self.terms]
        for index, terms in enumerate(self.terms):
            for stage, piece in self.goafs.pieces(index, terms.sides):
                stages[stage].extend(sources_of(self.goafs, index, terms, piece))
        return stages

    def _directions(self, stage: int) -> Iterator[Floats]:
        """Ways that the face may go, the likeliest first."""
        panel, frame = self.goafs.panels[stage], self.goafs.frames[stage]
        strike, rise = frame.axes
        if panel.mining.advance != "unknown":
            yield {"strike": strike, "back": -strike, "rise": rise, "dip": -rise}[
                panel.mining.advance
            ]
            return
        box = shapely.get_coordinates(shapely.oriented_envelope(frame.outline))
        x, v = max(
            np.diff(box[:3], axis=0), key=lambda side: (round(np.hypot(*side)), abs(side[0]))
        )
        side = np.array([x, v * frame.cos_dip]) * np.sign(x if abs(x) > abs(v) else v)
        longer = side / np.hypot(*side) @ frame.axes
        ways = [longer]
        if (isinstance(panel.shape, Rectangle) or panel.seam.dip) and abs(longer @ strike) < 0.99:
            ways.append(strike)
        for way in ways:
            yield way * (self.goafs.order_along(stage, way) or 1)

    def _passing(
        self,
        stage: int,
        direction: Floats,
        points: Floats,
        near: Ints,
        before: Floats,
        final: Floats,
    ) -> Iterator[tuple[Ints, Floats]]:
        """Batches of the `near` points, with their fields (components, faces, points)."""
        sources = self._stages[stage]
        extents = np.array([source.extent(direction) for source in sources])
        step = min(min(source.radii) for source in sources) / _FACES_PER_RADIUS
        count = min(math.ceil(np.ptp(extents) / step), _MOST_FACES)
        faces = np.linspace(extents.min(), extents.max(), count + 1)
        strips = [source.strips(direction, faces) for source in sources]
        behind = [(blocks, np.searchsorted(places, faces)) for blocks, places in strips if blocks]
        either_way = self.goafs.panels[stage].mining.advance == "unknown"
        in_line = self.goafs.order_along(stage, direction)

        for batch in batches(near, len(faces)):
            mined = np.zeros((fields.COMPONENTS, len(faces), len(batch)))
            for blocks, counts in behind:
                mined += blocks.running(points[batch], counts)
            states = before[:, None, batch] + mined
            yield batch, states
            if either_way:
                # Panels end to end are one long panel, whose reverse starts at its far end.
                yield batch, final[:, None, batch] - states if in_line else states[:, -1:] - mined

    def _pace(self, stage: int, limits: Limits) -> tuple[float, float]:
        """The days that mining the panel takes, and Knothe's c."""
        panel, frame = self.goafs.panels[stage], self.goafs.frames[stage]
        rate = panel.mining.advance_rate or math.nan
        way = frame.axes @ next(self._directions(stage)) / (1, frame.cos_dip)
        length = np.ptp(shapely.get_coordinates(frame.outline) @ way) / np.hypot(*way)
        c = panel.mining.time_factor or limits["time_factor"] * rate / panel.seam.depth
        return length / rate, c

    def _add_unsettled(
        self, total: Floats, points: Floats, stage: int, now: float, c: float
    ) -> None:
        """Time, and so `now` and `c`, is in units of the time that mining the panel takes."""
        frame, direction = self.goafs.frames[stage], next(self._directions(stage))
        corners = shapely.get_coordinates(frame.outline)
        along = (frame.projected(corners, self.terms[stage].cot_theta) + frame.origin) @ direction
        first, length = along.min(), np.ptp(along)
        times = np.linspace(max(now - _SETTLED / c, 0), min(now, 1), _TIME_STRIPS + 1)
        for source in self._stages[stage]:
            blocks, places = source.strips(direction, first + times * length)
            age = now - np.clip((places - first) / length, 0, 1)
            shares = -np.expm1(-c * np.maximum(age, 0))
            if shares.any():
                for batch in batches(source.reaches(points), len(blocks)):
                    total[batch] += blocks.total(points[batch], shares).T


def in_parts(
    evaluate: Callable[[Floats], Floats], points: Floats, size: int, text: str
) -> Job[Floats]:
    """Evaluate so many points at a time, so that the job can be stopped in between."""
    parts = []
    for start in range(0, max(len(points), 1), size):
        yield Progress(start / max(len(points), 1), text)
        parts.append(evaluate(points[start : start + size]))
    return np.concatenate(parts, axis=-1)
