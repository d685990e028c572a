"""Measured ground movement. Positions are rows of (east, north) in metres."""

from dataclasses import dataclass

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.panel import coordinate
from geoopt_gui.i18n import N_
from geoopt_gui.settings import Settings, setting


@dataclass(frozen=True, eq=False)
class Survey:
    """Points have `positions`, or else `distances` along a line.

    `measured` is (points, 4) in mm with NaN for a gap: subsidence, and movement to the east, to
    the north and along the line.
    """

    names: tuple[str, ...]
    measured: Floats
    positions: Floats | None = None
    distances: Floats | None = None
    synthetic: bool = False

    @property
    def chainage(self) -> Floats:
        """The distances as given, or else from point to point."""
        if self.positions is None:
            return np.asarray(self.distances)
        return np.append(0, np.cumsum(np.hypot(*np.diff(self.positions, axis=0).T)))


class SurveyLine(Settings):
    """Where a survey that is given by distance lies."""

    line_azimuth: float | None = setting(
        None,
        N_("Line azimuth"),
        N_("The way that distance grows. Left empty, the line crosses the panel toward the rise."),
        low=-360,
        high=720,
        unit="°",
    )
    line_north: float | None = coordinate(
        None,
        N_("Line origin north"),
        N_("Left empty, the line runs through the panel's centre and its origin is fitted."),
    )
    line_east: float | None = coordinate(
        None,
        N_("Line origin east"),
        N_("Left empty, the line runs through the panel's centre and its origin is fitted."),
    )
