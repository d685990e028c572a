"""The face that mines a panel: which way it goes, and when."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import shapely

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.azimuths import axes_along
from geoopt_gui.ground.limits import Limits
from geoopt_gui.ground.panel import Panel, Rectangle
from geoopt_gui.ground.seam import SeamFrame

SETTLED = 8.0
"""After this many times 1/c, under 0.04 % of a strip's movement is still to come."""


class AdvanceSchedule(NamedTuple):
    """A face's advance from its set-up room to its stopping line, even between known days.

    `days` are as `date.toordinal` gives them, and `distances` are metres along the seam.
    """

    days: Floats
    distances: Floats

    @property
    def rate(self) -> float:
        """The mean, in metres a day."""
        return float(self.distances[-1] / np.ptp(self.days))


def schedule_of(panel: Panel, length: float) -> AdvanceSchedule | None:
    """The schedule of a panel this long, or None if its dates do not tell.

    Before and after its known positions, the face goes at its rate, or else at their mean rate.
    """
    known = {it.day.toordinal(): it.distance for it in panel.positions}
    if panel.start and all(panel.start.toordinal() < day for day in known):
        known = {panel.start.toordinal(): 0.0} | known
    if not known:
        return None
    days, distances = np.array(list(known), float), np.array(list(known.values()), float)
    rate = panel.mining.advance_rate or np.ptp(distances) / max(np.ptp(days), 1)
    if not rate:
        return None
    if distances[0] > 0:
        days, distances = np.append(days[0] - distances[0] / rate, days), np.append(0, distances)
    short = int((distances < length).sum())
    if short == len(days):
        last_day = days[-1] + (length - distances[-1]) / rate
    else:
        last_day = np.interp(length, distances[short - 1 : short + 1], days[short - 1 : short + 1])
    return AdvanceSchedule(np.append(days[:short], last_day), np.append(distances[:short], length))


@dataclass(frozen=True, eq=False)
class Face:
    """A panel's face. `directions` are the ways that it may go in plan, the likeliest first.

    A panel that is not dated has no `schedule`, and NaN for Knothe's `time_factor`. Days are as
    `date.toordinal` gives them, and a share is the part of the panel's length behind the face.
    """

    panel: Panel
    frame: SeamFrame
    directions: list[Floats]
    schedule: AdvanceSchedule | None
    time_factor: float

    @property
    def goes_either_way(self) -> bool:
        return self.panel.mining.advance == "unknown"

    @property
    def settled_by(self) -> float:
        return self.schedule.days[-1] + SETTLED / self.time_factor if self.schedule else -np.inf

    @cached_property
    def plan_extent(self) -> Floats:
        """Where the panel starts and ends along the way that its face goes."""
        along = shapely.get_coordinates(self.frame.plan_outline) @ self.directions[0]
        return np.array([along.min(), along.max()])

    @property
    def plan_length(self) -> float:
        return float(np.ptp(self.plan_extent))

    def share_on(self, days: Floats | float) -> Floats:
        if not self.schedule:
            return np.ones_like(days, float)
        known, distances = self.schedule
        return np.asarray(np.interp(days, known, distances)) / distances[-1]

    def day_at(self, shares: Floats) -> Floats:
        assert self.schedule
        days, distances = self.schedule
        return np.interp(shares * distances[-1], distances, days)

    def travel(self, cot_theta: float) -> tuple[float, float]:
        """Where along its direction the face starts to act on the surface, and how far it goes."""
        corners = shapely.get_coordinates(self.frame.outline)
        along = (self.frame.projected(corners, cot_theta) + self.frame.origin) @ self.directions[0]
        return along.min(), np.ptp(along)

    @cached_property
    def name_places(self) -> Floats:
        """Where the panel's name may stand, the best first.

        They are off the middle, where the deepest contours and the drawing's own name lie.
        """
        return np.array([self.line_at(share).mean(axis=0) for share in (0.8, 0.65, 0.3)])

    def dip_arrow(self) -> Floats:
        """(5, 2): a line in plan that draws an arrow down the dip, near the panel's start."""
        outline, (strike, rise) = self.frame.plan_outline, self.frame.axes
        size = min(np.ptp(shapely.get_coordinates(outline) @ rise) / 4, np.sqrt(outline.area) / 4)
        middle = self.line_at(0.12).mean(axis=0)
        shape = np.array([(0, 1), (0, -1), (0.3, -0.4), (0, -1), (-0.3, -0.4)])
        return middle + size * shape @ np.array([strike, rise])

    def line_at(self, share: float) -> Floats:
        """The face's two ends in plan."""
        outline, way = self.frame.plan_outline, self.directions[0]
        axes = axes_along(way)
        along, across = axes @ shapely.get_coordinates(outline).T
        place = along.min() + np.clip(share, 1e-6, 1 - 1e-6) * np.ptp(along)
        ends = np.array([(place, across.min() - 1), (place, across.max() + 1)]) @ axes
        crossings = shapely.get_coordinates(shapely.LineString(ends) & outline)
        order = np.argsort(crossings @ axes[1])
        return crossings[order[[0, -1]]]


def face_of(
    panel: Panel, frame: SeamFrame, limits: Limits, order_along: Callable[[Floats], int]
) -> Face:
    """`order_along` is -1 for a direction in which neighbours show that the face does not go."""
    strike, rise = frame.axes
    if panel.mining.advance == "unknown":
        directions = [way * (order_along(way) or 1) for way in _likely_ways(panel, frame)]
    else:
        ways = {"strike": strike, "back": -strike, "rise": rise, "dip": -rise}
        directions = [ways[panel.mining.advance]]
    way = frame.axes @ directions[0] / (1, frame.cos_dip)
    length = np.ptp(shapely.get_coordinates(frame.outline) @ way) / np.hypot(*way)
    if not (schedule := schedule_of(panel, length)):
        return Face(panel, frame, directions, None, np.nan)
    estimate = limits["time_factor"] * schedule.rate / panel.seam.depth
    return Face(panel, frame, directions, schedule, panel.mining.time_factor or estimate)


def _likely_ways(panel: Panel, frame: SeamFrame) -> list[Floats]:
    """Along the longer side, and along the strike if the panel has one."""
    box = shapely.get_coordinates(shapely.oriented_envelope(frame.outline))
    x, v = max(np.diff(box[:3], axis=0), key=lambda side: (round(np.hypot(*side)), abs(side[0])))
    side = np.array([x, v * frame.cos_dip]) * np.sign(x if abs(x) > abs(v) else v)
    longer, strike = side / np.hypot(*side) @ frame.axes, frame.axes[0]
    has_strike = isinstance(panel.shape, Rectangle) or panel.seam.dip
    return [longer, strike] if has_strike and abs(longer @ strike) < 0.99 else [longer]
