"""Maps for paper, where a legend must explain every line and a bar gives the scale."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from geoopt_gui.ground.assessment import Assessment
from geoopt_gui.ground.trough.maps import round_down
from geoopt_gui.i18n import _
from geoopt_gui.ui.plots.ground_map import MapPlot
from geoopt_gui.ui.plots.ground_plan import PlanPlot
from geoopt_gui.ui.plots.station import StationPlan
from geoopt_gui.ui.theme import LIGHT, NEUTRAL
from geoopt_gui.views.station.results import StationResults


def draw_trough(plot: MapPlot, assessment: Assessment, key: str) -> None:
    plot.show_trough(assessment, key)
    plot.add_to_legend(pg.PlotCurveItem(pen=pg.mkPen(LIGHT.text, width=1.5)), _("Panels"))
    if key in assessment.trough.values:
        plot.add_to_legend(pg.PlotCurveItem(pen=pg.mkPen(NEUTRAL)), _("Contours"))
    if key == "W":
        for section in assessment.sections.values():
            plot.show_line(section.points[[0, -1]])
        plot.add_to_legend(plot.plotItem.curves[-2], _("Sections"))
    for item in plot.plotItem.items:
        if isinstance(item, pg.PlotCurveItem):
            _speed_up(item, key)
    _finish(plot, max(np.ptp(assessment.grid.east), np.ptp(assessment.grid.north)))


def draw_station(plot: StationPlan, results: StationResults) -> None:
    plot.show_station(results)
    plot.add_to_legend(pg.PlotCurveItem(pen=pg.mkPen(LIGHT.text, width=1.5)), _("Panels"))
    _finish(plot, np.ptp(plot.plotItem.vb.childrenBounds(), axis=1).max())


def _speed_up(curve: pg.PlotCurveItem, key: str) -> None:
    """As one long path, contours are slow at 300 dpi, and the many dashed limits most of all."""
    pen = curve.opts["pen"]
    if key != "W" and pen.style() == Qt.PenStyle.DashLine:
        pen.setStyle(Qt.PenStyle.SolidLine)
    if pen.style() == Qt.PenStyle.SolidLine:
        curve.setSegmentedLineMode("on")


def _finish(plot: PlanPlot, metres_across: float) -> None:
    """The legend goes beneath the map, where it hides nothing."""
    legend, layout = plot.legend, plot.plotItem.layout
    legend.setColumnCount(min(len(legend.items), 4))
    legend.setParentItem(plot.plotItem)
    legend.anchor((0.5, 1), (0.5, 1))
    legend.updateSize()
    layout.setContentsMargins(6, 8, 6, legend.height() + 4)
    bar = pg.ScaleBar(round_down(metres_across / 4), 4, LIGHT.text, LIGHT.text)
    bar.text.setText(f"{bar.size:g} m", LIGHT.text)
    bar.setParentItem(plot.plotItem.vb)
    bar.setZValue(10)
    bar.anchor((1, 1), (1, 1), (-14, -14))
