"""What a project saves of a mine plan. Positions are rows of (east, north) in metres."""

from dataclasses import dataclass, field

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.panel import Panel, Position, coordinate
from geoopt_gui.i18n import N_
from geoopt_gui.settings import Settings, setting


@dataclass(frozen=True, eq=False)
class Buildings:
    names: tuple[str, ...] = ()
    positions: Floats = field(default_factory=lambda: np.empty((0, 2)))
    synthetic: bool = False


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


@dataclass(frozen=True, eq=False)
class Site:
    """`bounds` are the back-analysis's, and equal ones fix a parameter. `limits` replace figures of
    resources/ground/limits.csv.
    """

    panels: tuple[Panel, ...] = ()
    buildings: Buildings = field(default_factory=Buildings)
    section: tuple[Position, Position] | None = None
    survey: Survey | None = None
    line: SurveyLine = field(default_factory=SurveyLine)
    bounds: dict[str, tuple[float, float]] = field(default_factory=dict)
    limits: dict[str, float] = field(default_factory=dict)

    @property
    def synthetic(self) -> bool:
        return self.buildings.synthetic or any(panel.synthetic for panel in self.panels)
