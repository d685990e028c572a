"""One quantity along a section, along a line by chainage, and at a point by date."""

from datetime import date

import pyqtgraph as pg
from PySide6.QtCore import Qt

from geoopt_gui.ground.assessment import View
from geoopt_gui.ground.objects.kinds import LINE_QUANTITIES
from geoopt_gui.ground.objects.lines import LineMovement
from geoopt_gui.ground.timeline import PointHistory
from geoopt_gui.ground.trough.fields import QUANTITIES
from geoopt_gui.ground.trough.maps import Section
from geoopt_gui.i18n import _
from geoopt_gui.ui.plots.ground_objects import GRADE_COLOURS
from geoopt_gui.ui.plots.plot import Plot, tinted
from geoopt_gui.ui.theme import series_colour
from geoopt_gui.views.ground.trough import HISTORY_QUANTITIES


class SectionPlot(Plot):
    """One quantity along a section, with subsidence drawn downward."""

    def show_section(self, section: Section, key: str, legend: bool = True) -> None:
        self.reset()
        self.set_labels(_("Distance (m)"), QUANTITIES[key].caption)
        self.plotItem.invertY(key == "W")
        distances = section.distances
        self.add_guide()
        self.add_line(distances, section.values[key])
        if section.band:
            shade = tinted(series_colour(0), 55)
            edges = (pg.PlotCurveItem(distances, edge) for edge in section.band[key])
            band = pg.FillBetweenItem(*edges, brush=shade)
            self.plotItem.addItem(band)
            self.add_to_legend(
                pg.BarGraphItem(x=[], height=[], width=0, brush=shade), _("90 % band")
            )
        for series, (title, profiles) in enumerate(section.by_reading.items(), 1):
            line = self.add_line(distances, profiles[key], series, title)
            line.setPen(series_colour(series), width=1.5, style=Qt.PenStyle.DashLine)
            line.setZValue(-1)
        self.legend.setOffset((-4, -4) if key == "W" else (-4, 4))
        self.legend.setVisible(legend and bool(self.legend.items))


class ChainagePlot(Plot):
    """The settled values, the range that they pass through, and the stretches over the limit."""

    def __init__(self) -> None:
        super().__init__()
        self.put_legend_beside()

    def show_line(self, movement: LineMovement, key: str) -> None:
        self.reset()
        self.set_labels(_("Chainage (m)"), LINE_QUANTITIES[key].caption)
        self.plotItem.invertY(key == "W")
        chainage = movement.route.chainage
        self.add_guide()
        self.add_line(chainage, movement.settled[key], 0, _("Settled"))
        if key != "W":
            self.add_line(chainage, movement.highest[key], 1, _("As the faces advance"), 1)
            self.add_line(chainage, movement.lowest[key], 1, width=1)
        if limit := movement.limits.get(key):
            pen = pg.mkPen(GRADE_COLOURS[-1], style=Qt.PenStyle.DashLine)
            for level in (limit,) if key == "W" else (limit, -limit):
                item = self.plotItem.plot(chainage[[0, -1]], [level] * 2, pen=pen)
            self.add_to_legend(item, _("Limit"))
        shade = tinted(GRADE_COLOURS[-1], 28)
        for stretch in movement.stretches:
            if stretch.quantity == key:
                ends = stretch.start, stretch.end
                self.plotItem.addItem(
                    pg.LinearRegionItem(ends, brush=shade, pen=pg.mkPen(None), movable=False)
                )


class HistoryPlot(Plot):
    """One quantity at a point against the date, with the chosen day marked."""

    def __init__(self) -> None:
        super().__init__()
        self.plotItem.getAxis("bottom").setStyle(maxTickLevel=0)

    def show_history(self, history: PointHistory, key: str, view: View) -> None:
        self.reset()
        self.set_labels("", HISTORY_QUANTITIES[key].caption)
        self.plotItem.invertY(key == "W")
        days = [day.toordinal() for day in history.days]
        self.plotItem.getAxis("bottom").setTicks([_month_ticks(history.days[0], history.days[-1])])
        if view.azimuth is None and f"{key}_max" in history.values:
            for series, side in enumerate(("max", "min")):
                name = (_("Greater principal"), _("Lesser principal"))[series]
                self.add_line(days, history.values[f"{key}_{side}"], series, name)
        else:
            self.add_line(days, history.values[key])
        self.add_guide()
        if view.day:
            self.add_guide((view.day.toordinal(), 0), 90)


def _month_ticks(first: date, last: date) -> list[tuple[int, str]]:
    """About four first days of months."""
    start, end = (day.year * 12 + day.month - 1 for day in (first, last))
    step = next(
        (it for it in (1, 2, 3, 6) if end - start <= 4 * it), 12 * ((end - start) // 48 + 1)
    )
    days = (
        date(month // 12, month % 12 + 1, 1) for month in range(start, end + 1) if not month % step
    )
    return [(day.toordinal(), f"{day:%Y-%m}") for day in days]
