"""The trough in plan: colours and contours, with the panels and buildings on top."""

import html
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.assessment import Assessment, Trough
from geoopt_gui.ground.objects.damage import GRADES
from geoopt_gui.ground.trough.fields import ALL_QUANTITIES
from geoopt_gui.i18n import _
from geoopt_gui.ui.plots.plot import Plot
from geoopt_gui.ui.theme import NEUTRAL, Colours, series_colour

_MOST_LABELS = 30
_LINE_COLOUR = "#9b4fd6"
_GRADE_STYLES = (("o", 2), ("s", 1), ("t1", 3), ("star", 4))
_BLUES = [(86, 180, 233, 0), (86, 180, 233, 130), (30, 135, 205, 200), (20, 90, 170, 235)]
_ORANGES = [(230, 159, 0, 0), (230, 159, 0, 130), (222, 115, 0, 200), (190, 70, 0, 235)]


class PlanPlot(Plot):
    """East against north to one scale, with coordinates written in full and a north arrow."""

    def __init__(self) -> None:
        self._north = pg.LabelItem()
        super().__init__(_("East (m)"), _("North (m)"), zoomable=True)
        self.plotItem.setAspectLocked()
        for side in ("left", "bottom"):
            self.plotItem.getAxis(side).tickStrings = _in_full
        self._north.setParentItem(self.plotItem.vb)
        self._north.anchor((0, 0), (0, 0), (6, 2))

    def add_lines(self, lines: Iterable[Floats], colour: Any, **pen: Any) -> pg.PlotCurveItem:
        gap = np.full((1, 2), np.nan)
        east, north = np.vstack([gap[:0], *(part for line in lines for part in (line, gap))]).T
        item = pg.PlotCurveItem(
            east, north, pen=pg.mkPen(colour, **pen), connect="finite", antialias=len(east) < 20_000
        )
        self.plotItem.addItem(item)
        return item

    def recolour(self, scheme: Colours) -> None:
        super().recolour(scheme)
        letter = html.escape(_("N"))
        self._north.setText(f"<center>▲<br><b>{letter}</b></center>", color=scheme.text)


class MapPlot(PlanPlot):
    """`pointed` gives the east and north under the cursor. `line_moved` gives a line's two ends."""

    pointed = Signal(float, float)
    line_moved = Signal(tuple)

    def __init__(self) -> None:
        self._bar = pg.ColorBarItem(interactive=False, width=12, colorMapMenu=False)
        self._inked: list[tuple[pg.PlotCurveItem, float]] = []
        super().__init__()
        self._extent = QRectF()
        self.line: pg.LineSegmentROI | None = None
        self.plotItem.layout.addItem(self._bar, 2, 5)
        self.plotItem.layout.setColumnFixedWidth(4, 6)
        self._bar.axis.enableAutoSIPrefix(False)
        self._bar.axis.setWidth(52)
        self.legend.setOffset((4, -4))
        self.legend.setColumnCount(3)
        self.scene().sigMouseMoved.connect(self._point)

    @property
    def is_dragging(self) -> bool:
        return self.scene().dragItem is not None

    def show_trough(
        self, assessment: Assessment, key: str = "W", trough: Trough | None = None, scale: float = 0
    ) -> None:
        """Colours reach at least to `scale`. A view that the user has zoomed stays as it is."""
        grid, trough = assessment.grid, trough or assessment.trough
        corner = QPointF(grid.east[0], grid.north[0]) - QPointF(grid.cell, grid.cell) / 2
        extent = QRectF(corner.x(), corner.y(), *(np.array(grid.shape[::-1]) * grid.cell))
        is_whole = self.viewRect().contains(self._extent.adjusted(1, 1, -1, -1))
        keep_view = (
            not self._extent.isEmpty() and not is_whole and self.viewRect().intersects(extent)
        )
        self.reset()
        self.plotItem.disableAutoRange()
        self._extent = extent
        self._add_colours(trough.values[key], key, scale)
        self._add_contours(assessment.contours(key, trough), key, assessment.limits["affected_W"])
        self._add_panels(assessment)
        self._add_buildings(assessment)
        self.recolour(self._scheme)
        if not keep_view:
            self.plotItem.setRange(extent, padding=0)

    def show_line(self, ends: Floats, movable: bool = False) -> None:
        """Mark a section, and its start."""
        colour = _LINE_COLOUR
        if not movable:
            self.add_lines([ends], colour, width=1.5, style=Qt.PenStyle.DashLine)
            self.plotItem.addItem(
                pg.ScatterPlotItem(pos=ends[:1], symbol="x", brush=colour, pen=None)
            )
            return
        pen = pg.mkPen(colour, width=2)
        self.line = pg.LineSegmentROI(ends.tolist(), pen=pen, handlePen=pen, rotatable=False)
        self.line.sigRegionChangeFinished.connect(self._announce_line)
        self.plotItem.addItem(self.line, ignoreBounds=True)

    def reset(self) -> None:
        self._inked.clear()
        self.line = None
        self.plotItem.clear()
        self._texts.clear()
        self.legend.clear()
        self.legend.hide()

    def recolour(self, scheme: Colours) -> None:
        super().recolour(scheme)
        self._bar.axis.setPen(scheme.faint)
        self._bar.axis.setTextPen(scheme.muted)
        for item, width in self._inked:
            item.setPen(scheme.text, width=width)
        backing = pg.mkColor(scheme.surface)
        backing.setAlpha(170)
        for name in self._texts:
            name.fill = pg.mkBrush(backing)

    def _add_colours(self, values: Floats, key: str, least_size: float) -> None:
        size = max(abs(values).max(), least_size, 10.0 ** -ALL_QUANTITIES[key].decimals)
        is_signed = key not in ("W", "tilt", "U") or values.min() < -size / 1000
        colours = [*_BLUES[::-1], *_ORANGES] if is_signed else _BLUES
        places = [0, 1 / 6, 1 / 3, 0.499, 0.501, 2 / 3, 5 / 6, 1] if is_signed else None
        image = pg.ImageItem(values, axisOrder="row-major", rect=self._extent)
        self.plotItem.addItem(image)
        self._bar.setColorMap(pg.ColorMap(places, colours))
        self._bar.setImageItem(image)
        self._bar.setLevels((-size if is_signed else 0, size))
        self._bar.axis.setLabel(html.escape(ALL_QUANTITIES[key].caption))

    def _add_contours(self, contours: dict[float, list[Floats]], key: str, affected: float) -> None:
        if key == "W" and (boundary := contours.pop(affected, None)):
            item = self.add_lines(boundary, series_colour(0), width=1.5, style=Qt.PenStyle.DashLine)
            self.add_to_legend(item, f"{affected:g} mm")
        self.add_lines((line for lines in contours.values() for line in lines), NEUTRAL)

    def _add_panels(self, assessment: Assessment) -> None:
        goafs, chosen = assessment.basin.goafs, assessment.site.panels[assessment.view.panel]
        rings = [np.array(outline.exterior.coords) for outline in goafs.outlines]
        for lines, width in ((rings, 1), ([rings[goafs.panels.index(chosen)]], 2)):
            self._inked.append((self.add_lines(lines, NEUTRAL), width))
        for panel, outline in zip(goafs.panels, goafs.outlines, strict=True):
            if len(rings) <= _MOST_LABELS or panel is chosen:
                east, north = outline.representative_point().coords[0]
                self.add_text(east, north, panel.name).textItem.document().setDocumentMargin(1)

    def _add_buildings(self, assessment: Assessment) -> None:
        buildings, damage = assessment.site.buildings, assessment.damage
        grades = damage.grade if damage else np.full(len(buildings.names), -1)
        for grade in np.unique(grades).tolist():
            symbol, series = _GRADE_STYLES[grade] if damage else ("o", 6)
            name = _("Grade {grade}").format(grade=GRADES[grade]) if damage else ""
            east, north = buildings.positions[grades == grade].T
            item = pg.ScatterPlotItem(
                east,
                north,
                symbol=symbol,
                size=(17 if symbol == "star" else 11) if len(grades) < 300 else 6,
                brush=series_colour(series),
                pen="white",
            )
            self.plotItem.addItem(item)
            if name:
                self.add_to_legend(item, name)

    def _point(self, place: QPointF) -> None:
        position = self.plotItem.vb.mapSceneToView(place)
        self.pointed.emit(position.x(), position.y())

    def _announce_line(self, line: pg.LineSegmentROI) -> None:
        ends = (line.mapToParent(end) for end in line.listPoints())
        self.line_moved.emit(tuple((round(end.x(), 2), round(end.y(), 2)) for end in ends))


def _in_full(values: Sequence[float], scale: float, spacing: float) -> list[str]:
    return [f"{value:.{0 if spacing >= 1 else 2}f}" for value in values]
