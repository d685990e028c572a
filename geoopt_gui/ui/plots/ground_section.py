"""One quantity along a section."""

import pyqtgraph as pg
from PySide6.QtCore import Qt

from geoopt_gui.ground.trough.fields import QUANTITIES
from geoopt_gui.ground.trough.sections import Section
from geoopt_gui.i18n import _
from geoopt_gui.ui.plots.plot import Plot, tinted
from geoopt_gui.ui.theme import series_colour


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
