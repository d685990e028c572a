"""How panels lie to one another: side by side in one seam, or on the same coal, or apart."""

from collections.abc import Sequence

import numpy as np
import shapely

from geoopt_gui.ground.panel import Panel
from geoopt_gui.ground.seam import frame_of

DRAWING_ERROR = 1.0
"""Edges this many metres apart, or overlapping by as much, are one edge."""

_SAME_SEAM = 0.1
SAME_PLANE = 0.02
SLIGHT_OVERLAP = 0.25
_NEXT_SLICE = (0.75, 2.0)
"""How many thicknesses apart the depths of two slices of one seam lie."""


class PlacedPanels:
    """Panels with their frames and their outlines in plan. Methods take places in `panels`."""

    def __init__(self, panels: Sequence[Panel]) -> None:
        self.panels = list(panels)
        self.frames = [frame_of(panel) for panel in self.panels]
        self.outlines = [frame.plan_outline for frame in self.frames]
        self._tree = shapely.STRtree(self.outlines)

    def within(self, index: int, distance: float) -> list[int]:
        return sorted(self._tree.query(self.outlines[index], "dwithin", distance).tolist())

    def earlier_within(self, index: int, distance: float) -> list[int]:
        return [other for other in self.within(index, distance) if other < index]

    def in_one_seam(self, first: int, second: int) -> bool:
        """By their names where they have them, and otherwise by their depths."""
        for key in ("seam_name", "slice_name"):
            names = [getattr(self.panels[index], key) for index in (first, second)]
            if all(names) and names[0] != names[1]:
                return False
        shallower, deeper = sorted(self._depths_where_nearest(first, second))
        if deeper - shallower <= _SAME_SEAM * deeper:
            return True
        is_named = self.panels[first].seam_name and self.panels[second].seam_name
        return bool(is_named) and not self.overlap(first, second)

    def overlap(self, first: int, second: int) -> float:
        """The share of the smaller panel that the other covers in plan, beyond drawing errors."""
        one, other = self.outlines[first], self.outlines[second]
        shared = one & other
        if shared.area < 1 or shared.buffer(-DRAWING_ERROR / 2).is_empty:
            return 0
        return shared.area / min(one.area, other.area)

    def is_same_coal(self, first: int, second: int) -> bool:
        """Whether two panels that overlap in plan would mine the same coal there."""
        if not self.in_one_seam(first, second):
            return False
        one, other = self.panels[first], self.panels[second]
        shallower, deeper = sorted(self._depths_where_nearest(first, second))
        apart = (deeper - shallower) / ((one.seam.thickness + other.seam.thickness) / 2)
        is_named = bool(one.seam_name and other.seam_name)
        if self.overlap(first, second) < SLIGHT_OVERLAP:
            return is_named or apart < 1 or deeper - shallower <= SAME_PLANE * deeper
        # One that lies right under the other is its next slice, whether or not it says so.
        return apart < _NEXT_SLICE[0] or (is_named and apart > _NEXT_SLICE[1])

    def _depths_where_nearest(self, first: int, second: int) -> list[float]:
        one, other = self.outlines[first], self.outlines[second]
        shared = one & other
        ends = shapely.shortest_line(one, other).coords
        if shared.area:
            ends = [shared.centroid.coords[0]] * 2
        pairs = zip((first, second), ends, strict=True)
        return [self.frames[index].depth_under(np.array(end)) for index, end in pairs]
