"""All that is known of one station, for the window, the command line and the exports."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

import numpy as np
from shapely import Polygon

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.ground.imports.survey.reading import SurveyReading
from geoopt_gui.ground.surveys.analysis import BackAnalysis
from geoopt_gui.ground.surveys.angles import LineAngles
from geoopt_gui.ground.surveys.layout import StationLayout
from geoopt_gui.ground.surveys.station import Station
from geoopt_gui.ground.surveys.survey import PegLine, Survey
from geoopt_gui.ground.surveys.timing import LineTiming
from geoopt_gui.i18n import _, some_of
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
    `angles` and `timing` are by line, and `speeds` are each peg's largest.
    """

    station: Station
    reading: SurveyReading
    survey: Survey
    speeds: Floats | None
    outlines: tuple[tuple[str, Polygon], ...] = ()
    layout: StationLayout | None = None
    obstacle: Problem | None = None
    analysis: BackAnalysis | None = None
    angles: dict[str, LineAngles] = field(default_factory=dict)
    timing: dict[str, LineTiming] = field(default_factory=dict)
    forecast: Forecast | None = None

    @property
    def title(self) -> str:
        return _("Station: {name}").format(name=self.station.name)

    @property
    def later_dates(self) -> range:
        """All but the date from which the movements count."""
        return range(self.survey.has_baseline, len(self.survey.times))

    @property
    def kept(self) -> Survey:
        """The survey without what is left out."""
        return replace(self.survey, measured=np.where(self.left_out, np.nan, self.survey.measured))

    @property
    def left_out(self) -> Flags:
        """The readings of dropped pegs, and those that the fit found to be blunders."""
        flags = np.zeros(self.survey.measured.shape, bool)
        flags[:, self.survey.among(self.station.choices.dropped)] = True
        return flags | self.analysis.blunders if self.analysis else flags

    @property
    def synthetic(self) -> bool:
        return self.station.synthetic or bool(self.analysis and self.analysis.synthetic)


def peg_ranges(survey: Survey, pegs: Collection[int]) -> str:
    """Such as "Q3, Q6–Q20"."""
    ranges = []
    for line in survey.lines if len(pegs) else ():
        edges = np.diff(np.isin(line.pegs, list(pegs)), prepend=False, append=False)
        for start, stop in np.flatnonzero(edges).reshape(-1, 2):
            ends = (survey.names[peg] for peg in line.pegs[[start, stop - 1]])
            ranges.append("–".join(dict.fromkeys(ends)))
    return some_of(ranges)


def line_title(line: PegLine) -> str:
    return _("Line {name}").format(name=line.name).strip()
