"""A station's lines by date, its pegs in time, and its pegs on the plan."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
import shapely
from PySide6.QtGui import QColor, QPen

from geoopt_gui.arrays import Floats, joined_lines
from geoopt_gui.ground.surveys.profiles import Profile, profiles, speeds
from geoopt_gui.ground.surveys.survey import PegLine
from geoopt_gui.ground.trough.basin import day_of
from geoopt_gui.ground.trough.fields import QUANTITIES
from geoopt_gui.i18n import _
from geoopt_gui.ui.plots.ground_plan import PlanPlot
from geoopt_gui.ui.plots.plot import LikeMarks, Plot
from geoopt_gui.ui.theme import series_colour
from geoopt_gui.views.station.results import StationResults, line_title

_MOST_COLOURS = 12
_SYMBOLS_ACROSS = np.array([90, 50])
_MOST_LINES_NAMED = 20
_FORECAST, _WRONG = 2, 3
_EARLY, _LATE = np.array([245, 190, 60]), np.array([20, 90, 200])


class LinePlot(Plot):
    """One quantity along a line of pegs, from yellow for early dates to blue for late ones.

    Of many dates, several in a row share a colour, which the legend names by the last.
    """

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
        self.set_labels(distance, QUANTITIES[key].caption, line_title(line) if line.name else "")
        self.plotItem.invertY(key == "W")
        self.add_guide()

        def curves(readings: Floats, some: Iterable[int]) -> Floats:
            each = (np.column_stack(profiles(readings[it, line.pegs], line)[key]) for it in some)
            return joined_lines(each)

        kept = results.kept.measured
        readings = curves(kept, dates)
        for group in np.array_split(np.array(dates), min(len(dates), _MOST_COLOURS)):
            colour = _ramp(group[-1] / (len(survey.times) - 1) if len(dates) > 1 else 1)
            fitted = [it for it in group if analysis and analysis.used[it, line.pegs].any()]
            if analysis and fitted:
                self._add_curve(curves(analysis.fitted, fitted), pg.mkPen(colour, width=1.5))
            if unfitted := [it for it in group if it not in fitted]:
                self._add_curve(curves(kept, unfitted), pg.mkPen(colour))
            spots = _visible(curves(kept, group), readings)
            points = LikeMarks(pos=spots, size=5, brush=colour, pen=None, antialias=True)
            self.plotItem.addItem(points)
            self.add_to_legend(points, survey.date_labels[group[-1]])
        if key in ("W", "U"):
            left_out = curves(np.where(results.left_out, survey.measured, np.nan), dates)
            self._add_left_out(left_out, readings[:, 1])
        if analysis and analysis.state == "timed" and len(dates) > 1:
            final = profiles(analysis.final[line.pegs], line)[key]
            self.add_line(*final, _FORECAST, _("Final, fitted"), 1.5)

    def _add_curve(self, points: Floats, pen: QPen) -> None:
        """A bare item, since `add_line`'s is worked out anew at every change of the view."""
        self.plotItem.addItem(
            pg.PlotCurveItem(*points.T, pen=pen, connect="finite", antialias=True)
        )

    def _add_left_out(self, points: Floats, others: Floats) -> None:
        """A blunder beyond the other readings is drawn at their edge, not to squash them."""
        x, y = points[np.isfinite(points[:, 1])].T
        others = others[np.isfinite(others)]
        if len(x) and len(others):
            margin = np.ptp(others) / 10
            y = np.clip(y, others.min() - margin, others.max() + margin)
            self.add_points(x, y, _WRONG, _("Left out"))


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
        fitted = None
        if analysis and forecast:
            days = forecast.days - analysis.days[-1] + times[-1] - zero
            fitted = Profile(days, forecast.subsidence[:, peg])
        pen = None if fitted else series_colour(0)
        if as_speed:
            if fitted:
                self.add_line(*speeds(*fitted), _FORECAST)
            self.add_points(*speeds(*curve), pen=pen)
            return
        if fitted:
            self.add_line(*fitted, _FORECAST, _("Fit and forecast"))
        self.add_points(*curve, 0, _("Measured"), pen=pen)
        if is_blunder.any():
            self.add_points(
                curve.chainage[is_blunder], subsidence[is_blunder], _WRONG, _("Left out")
            )


class StationPlan(PlanPlot):
    """The pegs over the outlines of the panels."""

    def show_station(self, results: StationResults) -> None:
        survey, analysis, outlines = results.survey, results.analysis, results.outlines
        self.reset()
        self.add_lines([shapely.get_coordinates(it) for _name, it in outlines], width=1.5)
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


def _visible(points: Floats, extent: Floats) -> Floats:
    """One of the points whose symbols would cover each other, since each is slow to draw."""
    points = points[np.isfinite(points[:, 1])]
    if not len(points):
        return points
    cell = np.fmax(np.nanmax(extent, axis=0) - np.nanmin(extent, axis=0), 1e-9) / _SYMBOLS_ACROSS
    return points[np.unique(points // cell, axis=0, return_index=True)[1]]


def _ramp(share: float) -> QColor:
    return QColor(*(_EARLY + share * (_LATE - _EARLY)).astype(int).tolist())
