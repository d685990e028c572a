"""Which panels form one goaf, and the computing area that the offsets leave of each."""

from collections.abc import Iterator, Sequence
from datetime import date
from functools import cache, cached_property, lru_cache, partial

import numpy as np
import shapely
from shapely import Geometry

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.limits import MOST_CORNERS, MOST_PANELS, Limits, refuse_over, shipped_limits
from geoopt_gui.ground.panel import Panel, Rectangle
from geoopt_gui.ground.shapes import (
    difference,
    grown,
    inset,
    intersection,
    polygons_in,
    union,
    union_across_gaps,
)
from geoopt_gui.ground.trough.face import Face, face_of
from geoopt_gui.ground.trough.placed import DRAWING_ERROR, SAME_PLANE, SLIGHT_OVERLAP, PlacedPanels
from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError

Sides = tuple[float, ...]
"""Offsets in metres at the start, the end, the lower side and the upper side."""

_WIDEST_WEDGE = 5.0
"""Panels that touch may gape by so many metres further on, as a rounded azimuth makes them."""

_SEAL = 0.01


class Goafs(PlacedPanels):
    """The mined-out ground of a plan: all that does not depend on the parameters.

    `panels` are in the order of mining. `limits` say how wide a pillar counts as goaf.
    Panels of one goaf share a number in `group`. A panel's cell is its outline in the seam, with
    the crushed pillars beside it and without the coal that another panel takes. `spans`
    hold each panel's lowest and highest v, with those pillars.
    """

    def __init__(self, panels: Sequence[Panel], limits: Limits | None = None) -> None:
        if not panels:
            raise ProblemError("no-panels", _("There are no panels."))
        refuse_over(len(panels), MOST_PANELS, _("panels"))
        corners = sum(len(it.shape) for it in panels if not isinstance(it.shape, Rectangle))
        refuse_over(corners, MOST_CORNERS, _("polygon corners"))

        super().__init__(in_mining_order(panels))
        self.limits = limits or shipped_limits()
        self.widest_gap = self._gap(*range(len(panels)))
        self.group = np.arange(len(panels))
        self.adjoining: list[list[int]] = [[] for _panel in panels]
        self._cells = [frame.outline for frame in self.frames]
        self.spans = [cell.bounds[1::2] for cell in self._cells]
        for index in range(len(panels)):
            self._join_to_earlier(index)
        self.depths, self.plane_spans = zip(*map(self._plane_of, range(len(panels))), strict=True)
        self._goaf = cache(self._goaf_of)
        self.area = lru_cache(4 * len(panels) + 32)(self._area)
        self.is_narrow = lru_cache(4 * len(panels) + 32)(self._is_narrow)

    @cached_property
    def faces(self) -> list[Face]:
        return [
            face_of(panel, frame, self.limits, partial(self.order_along, index))
            for index, (panel, frame) in enumerate(zip(self.panels, self.frames, strict=True))
        ]

    @cached_property
    def deepest(self) -> Floats:
        """The depth of each panel's lower edge, or of its plane's in a wider goaf."""
        pairs = zip(self.frames, self.plane_spans, strict=True)
        return np.array([frame.depth(span[0]) for frame, span in pairs])

    @property
    def goaf_area(self) -> float:
        return sum(cell.area for cell in self._cells)

    def has_vanished(self, index: int, sides: Sides) -> bool:
        """Whether such offsets leave nothing of the panel's whole goaf."""
        return not any(polygons_in(self.area(k, sides)) for k in (index, *self._mates(index)))

    def pillar_between(self, first: int, second: int, widest: float) -> float:
        """The mean width of a strip of coal that stands between two panels of one goaf, or 0."""
        cells = {other: self._cell_seen_from(first, other) for other in self.within(first, widest)}
        pair = [cells[first], self._cell_seen_from(first, second)]
        strip = difference(
            union_across_gaps(pair, widest),
            union_across_gaps([*pair, *cells.values()], DRAWING_ERROR),
        )
        return 2 * strip.area / strip.length if strip.area > widest**2 else 0

    def order_along(self, index: int, direction: Floats) -> int:
        """1 or -1 if the panel continues another, or is continued, with or against a direction."""
        own = shapely.get_coordinates(self.outlines[index]) @ direction
        for other in self.adjoining[index]:
            its = shapely.get_coordinates(self.outlines[other]) @ direction
            side_by_side = min(own.max(), its.max()) - max(own.min(), its.min())
            if side_by_side < SLIGHT_OVERLAP * min(np.ptp(own), np.ptp(its)):
                return 1 if (its.mean() > own.mean()) == (other > index) else -1
        return 0

    def pieces(self, index: int, sides: Sides) -> Iterator[tuple[int, Geometry]]:
        """The computing area in parts, each with the panel whose mining adds it.

        A panel keeps its offset on a shared edge until the neighbour there is mined.
        """
        members = self._members(index, sides)
        whole, before = self.area(index, sides), shapely.Polygon()
        for stage in members[members.index(index) : -1]:
            mined = tuple(member for member in members if member <= stage)
            so_far = intersection(self._inside(index, mined, sides), whole)
            yield stage, difference(so_far, before)
            before = union(before, so_far)
        yield members[-1], whole if before.is_empty else difference(whole, before)

    def _is_narrow(self, index: int, sides: Sides) -> bool:
        """Whether the offsets take over half the goaf's width on a good part of this panel."""
        doubled = tuple(2 * max(side, 0) - _SEAL for side in sides)
        if max(doubled) <= 0:
            return False
        core = inset(self._goaf(index, self._members(index, doubled, 2)), doubled)
        wide = intersection(inset(core, [-side for side in doubled]), self._cells[index])
        return wide.area < 0.95 * self._cells[index].area

    def _plane_of(self, index: int) -> tuple[float, tuple[float, float]]:
        """The mean depth, and the lowest and highest v, of its goaf's panels in its plane.

        Parts that share these act as their whole.
        """
        frame, own = self.frames[index], self.panels[index].seam.depth
        mates = self._mates(index)
        if not frame.sin_dip or len(mates) == 1:
            return own, self.spans[index]
        outlines = np.array(self.outlines)[mates]
        depths = np.array([self.panels[mate].seam.depth for mate in mates])
        centres = shapely.get_coordinates(shapely.centroid(outlines))
        in_plane = np.isclose(frame.depth_under(centres), depths, rtol=SAME_PLANE)
        mean = own + float(np.average(depths - own, weights=shapely.area(outlines) * in_plane))
        return mean, frame.from_plan(shapely.multipolygons(outlines[in_plane])).bounds[1::2]

    def _area(self, index: int, sides: Sides) -> Geometry:
        return self._inside(index, self._members(index, sides), sides)

    def _inside(self, index: int, members: tuple[int, ...], sides: Sides) -> Geometry:
        """The panel's part of the computing area of the goaf that these `members` form."""
        goaf, cell = self._goaf(index, members), self._cells[index]
        if len(members) == 1:
            return inset(cell, sides)
        computing = inset(goaf, sides)
        area = intersection(computing, cell)
        if min(sides) >= 0:
            return area
        return union(area, self._part_of_rim(index, members, sides, difference(computing, goaf)))

    def _part_of_rim(
        self, index: int, members: tuple[int, ...], sides: Sides, rim: Geometry
    ) -> Geometry:
        """Negative offsets add a rim around the goaf, of which each part goes to just one panel.

        That is the earliest whose own offsets reach it. Where a slanting join meets a corner they
        leave wedges, and each of those goes to the nearest panel.
        """
        cells = [self._cell_seen_from(index, member) for member in members]
        reached = [inset(cell, [min(side, 0) for side in sides]) for cell in cells]
        own = members.index(index)
        first = difference(intersection(rim, reached[own]), union(*reached[:own]))
        wedges = polygons_in(difference(rim, union(*reached)))
        nearest = (np.nanargmin(shapely.distance(cells, it.centroid)) for it in wedges)
        return union(first, *(it for it, at in zip(wedges, nearest, strict=True) if at == own))

    def _mates(self, index: int) -> list[int]:
        """The panels of the same goaf, itself included."""
        return np.flatnonzero(self.group == self.group[index]).tolist()

    def _members(self, index: int, sides: Sides, times: float = 1) -> tuple[int, ...]:
        """The panels of the same goaf that are near enough to bear on this one's offsets."""
        if len(mates := self._mates(index)) == 1:
            return (index,)
        reach = 2 * times * max(map(abs, sides)) + self.widest_gap
        return tuple(other for other in self.within(index, reach) if other in mates)

    def _goaf_of(self, index: int, members: tuple[int, ...]) -> Geometry:
        if members == (index,):
            return self._cells[index]
        return union_across_gaps(
            [self._cell_seen_from(index, member) for member in members], DRAWING_ERROR
        )

    def _cell_seen_from(self, index: int, other: int) -> Geometry:
        if other == index:
            return self._cells[index]
        return self.frames[index].from_plan(self.frames[other].to_plan(self._cells[other]))

    def _gap(self, *indices: int) -> float:
        crushed = (self.panels[index].mining.crushed_pillar for index in indices)
        return max(DRAWING_ERROR, self.limits["crushed_pillar"], *crushed) + _SEAL

    def _joins(self, first: int, second: int) -> bool:
        if self.outlines[first].distance(self.outlines[second]) > self._gap(first, second):
            return False
        if self.overlap(first, second) < SLIGHT_OVERLAP:
            return self.in_one_seam(first, second)
        return self.is_same_coal(first, second)

    def _join_to_earlier(self, index: int) -> None:
        """Give the panel the gaps between it and the goaf that it adjoins."""
        near = self.earlier_within(index, self.widest_gap)
        joined = [other for other in near if self._joins(index, other)]
        if not joined:
            return
        for other in joined:
            self.adjoining[index].append(other)
            self.adjoining[other].append(index)
        self.group[np.isin(self.group, self.group[joined])] = index
        own = self._cells[index]
        gap = max(self._gap(index, *joined), _WIDEST_WEDGE) / self.frames[index].cos_dip
        others = [self._cell_seen_from(index, other) for other in joined]
        filling = intersection(
            difference(union_across_gaps([own, *others], gap), union(own, *others)), grown(own, gap)
        )
        if filling.area > _SEAL * own.length / 10:
            self._cells[index] = union_across_gaps([own, filling], _SEAL)
            self.spans[index] = self._cells[index].bounds[1::2]
        for other in joined:
            self._mine_once(other, index)

    def _mine_once(self, earlier: int, later: int) -> None:
        """Coal that two panels claim goes to the earlier, unless the later makes it sink more."""
        own = self._cells[later]
        if intersection(own, self._cell_seen_from(later, earlier)).area <= _SEAL * own.length / 10:
            return
        if self.overlap(earlier, later) and not self.is_same_coal(earlier, later):
            return
        first, second = self.panels[earlier], self.panels[later]
        sinks_more = second.seam.thickness * second.parameters.q > (
            first.seam.thickness * first.parameters.q
        )
        loser, winner = (earlier, later) if sinks_more else (later, earlier)
        self._cells[loser] = difference(self._cells[loser], self._cell_seen_from(loser, winner))


def in_mining_order(panels: Sequence[Panel]) -> list[Panel]:
    """Panels without a date come first, in the order given."""
    return sorted(panels, key=lambda panel: panel.first_day or date.min)
