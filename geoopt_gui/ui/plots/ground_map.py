"""The trough in plan: colours and labelled contours over the mine's drawing, with all on top."""

import html
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.assessment import Assessment
from geoopt_gui.ground.contours import (
    contours_of,
    label_places,
    limit_levels,
    name_places,
    zone_boundaries,
)
from geoopt_gui.ground.site import BaseLayer, Site
from geoopt_gui.ground.trough.fields import ALL_QUANTITIES
from geoopt_gui.i18n import _
from geoopt_gui.ui.plots import ground_objects
from geoopt_gui.ui.plots.ground_objects import GRADE_COLOURS
from geoopt_gui.ui.plots.ground_plan import Labels, PlanPlot
from geoopt_gui.ui.theme import NEUTRAL, Colours, series_colour

ZONES = "zones"
"""In place of a quantity, this shows the damage zones."""

_MOST_BASE_LABELS, _MOST_AVOIDED = 60, 150
_LABEL_HEIGHT = 4.5
"""Over the panels, pegs and lines, and under the towers and buildings."""

_LINE_COLOUR = "#9b4fd6"
_BLUES = [(86, 180, 233, 0), (86, 180, 233, 110), (30, 135, 205, 170), (20, 90, 170, 205)]
_ORANGES = [(230, 159, 0, 0), (230, 159, 0, 110), (222, 115, 0, 170), (190, 70, 0, 205)]


class MapPlot(PlanPlot):
    """The map of an assessment, in layers of which only those that have changed are drawn again.

    `pointed` and `clicked` give an east and a north. `line_moved` gives a line's two ends.
    """

    pointed = Signal(float, float)
    clicked = Signal(float, float)
    line_moved = Signal(tuple)

    def __init__(self) -> None:
        self._bar = pg.ColorBarItem(interactive=False, width=12, colorMapMenu=False)
        super().__init__()
        self._extent = QRectF()
        self._layers: dict[str, tuple[tuple[Any, ...], list[Any]]] = {}
        self.line: pg.LineSegmentROI | None = None
        self.image: pg.ImageItem | None = None
        self.plotItem.layout.addItem(self._bar, 2, 5)
        self.plotItem.layout.setColumnFixedWidth(4, 6)
        self._bar.axis.enableAutoSIPrefix(False)
        self._bar.axis.setWidth(52)
        self.legend.setOffset((4, -4))
        self.scene().sigMouseMoved.connect(partial(self._announce, self.pointed))
        self.scene().sigMouseClicked.connect(self._click)

    @property
    def is_dragging(self) -> bool:
        return self.scene().dragItem is not None

    def show_trough(
        self, assessment: Assessment, key: str = "W", scale: float = 0, with_base: bool = True
    ) -> None:
        """Colours reach at least to `scale`. A view that the user has zoomed stays as it is."""
        self._frame(assessment)
        is_first = not self._layers
        site, damage = assessment.site, assessment.damage
        base = site.base if with_base else ()
        self._layer("base", 1, [base], lambda: self._add_base(base, site))
        if key == ZONES:
            self._layer("trough", 0, [assessment.zones], lambda: self._add_zones(assessment))
        else:
            shown = [assessment.trough, ALL_QUANTITIES[key], site.contour_levels]
            self._layer("trough", 0, shown, lambda: self._add_quantity(assessment, key, scale))
        panels = [assessment.trough, assessment.readings.standing.panels[assessment.section_panel]]
        layers: dict[Callable[[PlanPlot, Assessment], None], list[Any]] = {
            ground_objects.add_panels: panels,
            ground_objects.add_pegs: [assessment.pegs],
            ground_objects.add_lines: [assessment.lines],
            ground_objects.add_towers: [assessment.towers],
            ground_objects.add_buildings: [damage and damage.by_reading, assessment.grade_by_day],
            ground_objects.add_names: panels,
        }
        for place, (add, depends_on) in enumerate(layers.items()):
            self._layer(add.__name__, 2 + place, depends_on, partial(add, self, assessment))
        if not is_first:
            self._tidy_legend()

    def show_line(self, ends: Floats, movable: bool = False) -> None:
        """Mark a section, and its start."""
        if not movable:
            self.add_lines([ends], _LINE_COLOUR, width=1.5, style=Qt.PenStyle.DashLine)
            cross = pg.ScatterPlotItem(pos=ends[:1], symbol="x", brush=_LINE_COLOUR, pen=None)
            self.plotItem.addItem(cross)
            return
        pen = pg.mkPen(_LINE_COLOUR, width=2)
        start, run = ends[0].tolist(), (ends - ends[0]).tolist()
        self.line = pg.LineSegmentROI(run, start, pen=pen, handlePen=pen, rotatable=False)
        self.line.sigRegionChangeFinished.connect(self._announce_line)
        self.plotItem.addItem(self.line, ignoreBounds=True)

    def show_marks(self, line: Floats | None, movable: bool, point: Any) -> None:
        """The one section and the one point that are being looked at, in place of earlier ones."""

        def add() -> None:
            self.line = None
            if line is not None:
                self.show_line(line[[0, -1]], movable)
            if point:
                mark = pg.ScatterPlotItem(pos=[point], symbol="+", size=16, brush=_LINE_COLOUR)
                self.plotItem.addItem(mark)

        self._layer("marks", 9, [line, point], add)

    def recolour(self, scheme: Colours) -> None:
        super().recolour(scheme)
        self._bar.axis.setPen(scheme.faint)
        self._bar.axis.setTextPen(scheme.muted)

    def _layer(
        self, name: str, height: int, depends_on: list[Any], add: Callable[[], None]
    ) -> None:
        earlier, items = self._layers.get(name, ((), []))
        if list(map(id, earlier)) == list(map(id, depends_on)):
            return
        for item in items:
            self.legend.removeItem(item)
            self.plotItem.removeItem(item)
        kept = set(self.plotItem.items)
        add()
        items = [item for item in self.plotItem.items if item not in kept]
        for item in items:
            item.setZValue(max(height, _LABEL_HEIGHT) if isinstance(item, Labels) else height)
        self._layers[name] = tuple(depends_on), items

    def _tidy_legend(self) -> None:
        """It would keep the rows of what was removed."""
        entries = [(sample.item, text.text) for sample, text in self.legend.items]
        self.legend.clear()
        for entry in sorted(entries, key=lambda it: it[0].zValue()):
            self.legend.addItem(*entry)
        self.legend.setVisible(bool(entries))

    def _frame(self, assessment: Assessment) -> None:
        grid = assessment.grid
        corner = QPointF(grid.east[0], grid.north[0]) - QPointF(grid.cell, grid.cell) / 2
        extent = QRectF(corner.x(), corner.y(), *(np.array(grid.shape[::-1]) * grid.cell))
        is_whole = self.viewRect().contains(self._extent.adjusted(1, 1, -1, -1))
        is_zoomed = not (self._extent.isEmpty() or is_whole) and self.viewRect().intersects(extent)
        if extent != self._extent and not is_zoomed:
            self.plotItem.setRange(extent, padding=0)
        self._extent = extent

    def _add_base(self, layers: tuple[BaseLayer, ...], site: Site) -> None:
        if layers:
            self.add_lines((layer.strokes for layer in layers), (138, 143, 152, 120))
        labels = [label for layer in layers for label in layer.labels]
        if len(labels) <= _MOST_BASE_LABELS:
            names = [panel.name for panel in site.panels]
            others = (it for it in labels if not any(name in it[1] for name in names))
            self.add_labels(others).setOpacity(0.55)

    def _add_quantity(self, assessment: Assessment, key: str, least_size: float) -> None:
        values = assessment.trough.values[key]
        size = max(abs(values).max(), least_size, 10.0 ** -ALL_QUANTITIES[key].decimals)
        is_signed = key not in ("W", "tilt", "U") or values.min() < -size / 1000
        colours = [*_BLUES[::-1], *_ORANGES] if is_signed else _BLUES
        places = [0, 1 / 6, 1 / 3, 0.499, 0.501, 2 / 3, 5 / 6, 1] if is_signed else None
        self._add_image(values)
        self._bar.setColorMap(pg.ColorMap(places, colours))
        self._bar.setImageItem(self.image)
        self._bar.setLevels((-size if is_signed else 0, size))
        self._bar.axis.setLabel(html.escape(ALL_QUANTITIES[key].caption))
        self._bar.show()

        contours, limits = contours_of(assessment, key), limit_levels(assessment, key)
        usual = (it for level in contours if level not in limits for it in contours[level])
        self.add_lines(usual, NEUTRAL)
        if lines := [it for level in contours if level in limits for it in contours[level]]:
            item = self.add_lines(lines, series_colour(0), width=1.5, style=Qt.PenStyle.DashLine)
            name = _("Affected land") if key == "W" else _("Limits of the grades")
            self.add_to_legend(item, name)
        self._label_contours(assessment, {f"{level:g}": it for level, it in contours.items()})

    def _add_zones(self, assessment: Assessment) -> None:
        self._bar.hide()
        if assessment.zones is None:
            return
        shades = np.array([pg.mkColor(it).getRgb() for it in GRADE_COLOURS], np.uint8)
        shades[:, 3] = 0, 70, 70, 70
        self._add_image(shades[(assessment.zones > 1).sum(axis=0)])
        boundaries = zone_boundaries(assessment)
        for (grade, lines), colour in zip(boundaries.items(), GRADE_COLOURS[1:], strict=True):
            if lines:
                item = self.add_lines(lines, colour, width=1.5)
                self.add_to_legend(item, _("Zone {grade}").format(grade=grade))
        self._label_contours(assessment, boundaries)

    def _add_image(self, values: Any) -> None:
        self.image = pg.ImageItem(values, axisOrder="row-major", rect=self._extent)
        self.plotItem.addItem(self.image)

    def _label_contours(self, assessment: Assessment, contours: dict[str, list[Floats]]) -> None:
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 0.8)
        spacing = max(self._extent.width() / 1.5, self._extent.height()) / 18
        buildings = assessment.site.buildings.positions
        avoided = name_places(assessment)
        if len(buildings) <= _MOST_AVOIDED:
            avoided += list(buildings)
        self.add_labels(label_places(contours, spacing, avoided), font)

    def _announce(self, signal: Any, place: QPointF) -> None:
        position = self.plotItem.vb.mapSceneToView(place)
        signal.emit(position.x(), position.y())

    def _click(self, event: Any) -> None:
        is_inside = self.plotItem.vb.sceneBoundingRect().contains(event.scenePos())
        if event.button() == Qt.MouseButton.LeftButton and is_inside and not event.isAccepted():
            self._announce(self.clicked, event.scenePos())

    def _announce_line(self, line: pg.LineSegmentROI) -> None:
        ends = (line.mapToParent(end) for end in line.listPoints())
        self.line_moved.emit(tuple((round(end.x(), 2), round(end.y(), 2)) for end in ends))
