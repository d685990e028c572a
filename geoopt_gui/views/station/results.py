"""All that is known of one station, for the window, the command line and the exports."""

from dataclasses import dataclass

import numpy as np
from shapely import Polygon

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.ground.imports.survey.reading import SurveyReading
from geoopt_gui.ground.surveys.analysis import BackAnalysis
from geoopt_gui.ground.surveys.angles import SideAngles
from geoopt_gui.ground.surveys.layout import StationLayout
from geoopt_gui.ground.surveys.station import Station
from geoopt_gui.ground.surveys.survey import Survey
from geoopt_gui.ground.surveys.timing import LinePace
from geoopt_gui.problems import Problem


@dataclass(frozen=True, eq=False)
class Forecast:
    """What every peg will read on `days`, by the fit: (days, pegs) of subsidence in mm.

    `settled_on` is the day from which six months add no more than the settled figure.
    """

    days: Floats
    subsidence: Floats
    settled_on: float


@dataclass(frozen=True, eq=False)
class StationResults:
    """A station as read and measured. `survey` holds the chosen dates and lines.

    `layout` is None if the survey cannot be set out against the plan, and `obstacle` then says why.
    `analysis` is None unless the station's own is up to date. `outlines` are the panels by name.
    """

    station: Station
    reading: SurveyReading
    survey: Survey
    outlines: tuple[tuple[str, Polygon], ...] = ()
    layout: StationLayout | None = None
    obstacle: Problem | None = None
    analysis: BackAnalysis | None = None
    angles: tuple[SideAngles, ...] = ()
    paces: tuple[LinePace, ...] = ()
    forecast: Forecast | None = None

    @property
    def left_out(self) -> Flags:
        """The readings of dropped pegs, and those that the fit found to be blunders."""
        flags = np.zeros(self.survey.measured.shape, bool)
        flags[:, self.survey.among(self.station.choices.dropped)] = True
        return flags | self.analysis.blunders if self.analysis else flags

    @property
    def synthetic(self) -> bool:
        return self.station.synthetic or bool(self.analysis and self.analysis.synthetic)
