"""A station's lines by date, its pegs in time, and its pegs on the plan."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from PySide6.QtGui import QColor

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.surveys.profiles import Profile, profiles, speeds
from geoopt_gui.ground.surveys.survey import PegLine
from geoopt_gui.ground.trough.basin import day_of
from geoopt_gui.ground.trough.fields import QUANTITIES
from geoopt_gui.i18n import _
from geoopt_gui.ui.plots.ground_plan import PlanPlot
from geoopt_gui.ui.plots.plot import Plot
from geoopt_gui.ui.theme import series_colour
from geoopt_gui.views.station.results import StationResults

_MOST_IN_LEGEND = 12
_MOST_LINES_NAMED = 20
_WRONG = 3
_EARLY, _LATE = np.array([245, 190, 60]), np.array([20, 90, 200])


class LinePlot(Plot):
    """One quantity along a line of pegs, from yellow for early dates to blue for late ones."""

    def __init__(self, has_legend: bool = True) -> None:
        super().__init__()
        self._has_legend = has_legend
        self.put_legend_beside()

    def add_to_legend(self, item: Any, name: str) -> None:
        if self._has_legend:
            super().add_to_legend(item, name)

    def show_line(
        self, results: StationResults, line: PegLine, key: str, dates: Sequence[int]
    ) -> None:
        """With a fit, the readings are points and the fit is lines."""
        survey, analysis = results.survey, results.analysis
        self.reset()
        distance = _("Distance (m)") if survey.is_placed(line) else _("Peg, in the order listed")
        title = _("Line {name}").format(name=line.name) if line.name else ""
        self.set_labels(distance, QUANTITIES[key].caption, title)
        self.plotItem.invertY(key == "W")
        self.add_guide()
        measured, is_out = survey.measured[:, line.pegs], results.left_out[:, line.pegs]
        named = np.linspace(0, len(dates) - 1, _MOST_IN_LEGEND).round()
        labels, shown = survey.date_labels, []
        for place, date in enumerate(dates):
            colour = _ramp(date / (len(survey.times) - 1) if len(dates) > 1 else 1)
            curve = profiles(np.where(is_out[date], np.nan, measured[date]), line)[key]
            is_fitted = analysis is not None and analysis.used[date, line.pegs].any()
            if analysis and is_fitted:
                fitted = profiles(analysis.fitted[date, line.pegs], line)[key]
                self.add_line(*fitted).setPen(colour, width=1.5)
            name, pen = labels[date] if place in named else "", None if is_fitted else colour
            self.add_points(*curve, 0, name, symbolBrush=colour, symbolSize=5, pen=pen)
            shown.append(curve.values)
        if key in ("W", "U") and dates:
            self._mark(line, key, np.where(is_out, measured, np.nan)[dates], np.concatenate(shown))
        if analysis and analysis.state == "timed" and len(dates) > 1:
            self.add_line(
                *profiles(analysis.final[line.pegs], line)[key], 2, _("Final, fitted"), 1.5
            )

    def _mark(self, line: PegLine, key: str, left_out: Floats, others: Floats) -> None:
        """A blunder beyond the other readings is drawn at their edge, not to squash them."""
        x, y = np.hstack([profiles(date, line)[key] for date in left_out])
        if len(x) and len(others):
            margin = np.ptp(others) / 10
            self.add_points(
                x, np.clip(y, others.min() - margin, others.max() + margin), _WRONG, _("Left out")
            )


class PegPlot(Plot):
    """One peg's subsidence, or its speed, against time, with the fit and its forecast."""

    def show_peg(self, results: StationResults, peg: int, as_speed: bool) -> None:
        survey, analysis, forecast = results.survey, results.analysis, results.forecast
        self.reset()
        self.plotItem.invertY(not as_speed)
        is_order = survey.clock == "order"
        kept = np.ones(len(survey.times), bool) if is_order else survey.is_dated
        times = np.arange(1.0, len(kept) + 1) if is_order else survey.times[kept]
        zero = times[0] if survey.clock in ("calendar", "yearless") and len(times) else 0
        x_label = _("Surveys, in order") if is_order else _("Days")
        if survey.clock == "calendar" and len(times):
            x_label = _("Days since {date}").format(date=day_of(zero))
        speed = _("Change since the survey before (mm)") if is_order else _("Speed (mm/d)")
        self.set_labels(
            x_label,
            speed if as_speed else QUANTITIES["W"].caption,
            "" if as_speed else survey.names[peg],
        )
        subsidence = survey.measured[kept, peg, 0]
        is_blunder = analysis.blunders[kept, peg, 0] if analysis else np.zeros(len(times), bool)
        curve = Profile(times - zero, np.where(is_blunder, np.nan, subsidence))
        if analysis and forecast:
            days = forecast.days - analysis.days[-1] + times[-1] - zero
            fitted = Profile(days, forecast.subsidence[:, peg])
            self.add_line(
                *(speeds(*fitted) if as_speed else fitted),
                2,
                "" if as_speed else _("Fit and forecast"),
            )
        item = self.add_points(
            *(speeds(*curve) if as_speed else curve), 0, "" if as_speed else _("Measured")
        )
        item.setPen(None if forecast else series_colour(0))
        if is_blunder.any() and not as_speed:
            self.add_points(
                curve.chainage[is_blunder], subsidence[is_blunder], _WRONG, _("Left out")
            )


class StationPlan(PlanPlot):
    """The pegs over the outlines of the panels."""

    def show_station(self, results: StationResults) -> None:
        survey, analysis, outlines = results.survey, results.analysis, results.outlines
        self.reset()
        self.add_inked([shapely.get_coordinates(it) for _name, it in outlines], 1.5)
        names = ((min(it.exterior.coords), name) for name, it in outlines[:_MOST_LINES_NAMED])
        self.add_labels(names, anchor=(0, 1))
        positions = analysis.positions if analysis else survey.positions
        for series, line in enumerate(survey.lines):
            points = positions[line.pegs]
            if np.isfinite(points).all():
                is_named = series < _MOST_LINES_NAMED
                self.add_points(
                    points[:, 0], points[:, 1], series, line.name if is_named else ""
                ).setSymbolSize(6)
                ends = ((points[end], survey.names[line.pegs[end]]) for end in (0, -1) if is_named)
                self.add_labels(ends, anchor=(-0.15, -0.1))


def _ramp(share: float) -> QColor:
    return QColor(*(_EARLY + share * (_LATE - _EARLY)).astype(int).tolist())
