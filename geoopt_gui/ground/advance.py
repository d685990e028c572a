"""Where a face stands on each day."""

from dataclasses import dataclass

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.panel import Panel


@dataclass(frozen=True, eq=False)
class AdvanceSchedule:
    """A face's advance from its set-up room to its stopping line, even between known days.

    `days` are as `date.toordinal` gives them, and `distances` are metres along the seam.
    """

    days: Floats
    distances: Floats

    @property
    def rate(self) -> float:
        """The mean, in metres a day."""
        return float(self.distances[-1] / np.ptp(self.days))

    def distance_on(self, days: Floats | float) -> Floats:
        return np.asarray(np.interp(days, self.days, self.distances))

    def day_at(self, distances: Floats | float) -> Floats:
        return np.asarray(np.interp(distances, self.distances, self.days))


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
