"""The plot that every other plot derives from."""

import html
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from pyqtgraph.graphicsItems.ScatterPlotItem import renderSymbol
from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QColor, QContextMenuEvent, QPaintEngine, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QApplication, QMenu, QSizePolicy, QToolButton

from geoopt_gui.i18n import _
from geoopt_gui.ui.plots import pictures
from geoopt_gui.ui.plots.figure_dialog import FigureDialog, ask_and_save
from geoopt_gui.ui.theme import NEUTRAL, SERIES, Colours, colours, icon, series_colour
from geoopt_gui.ui.widgets.symbols import typeset

SYMBOLS = ("o", "s", "t1", "d", "t", "p", "star")
DASHES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine)
SMOOTH_UP_TO = 2000
TITLE_GROWTH = 1.12


def series_pen(series: int, width: float) -> QPen:
    """Beyond the palette's end, its colours repeat with dashes."""
    dashes = DASHES[series // len(SERIES) % len(DASHES)]
    return pg.mkPen(series_colour(series), width=width, style=dashes)


def shortened(name: str, length: int = 32) -> str:
    """Names that begin alike often differ in their endings, so those stay."""
    ending = length // 3
    return name if len(name) <= length else f"{name[: length - ending - 1]}…{name[-ending:]}"


class LikeMarks(pg.ScatterPlotItem):
    """Marks that look alike. Into a picture, pyqtgraph would slowly draw each one anew."""

    def paint(self, painter: QPainter, option: Any, widget: Any) -> None:
        if widget or painter.paintEngine().type() != QPaintEngine.Type.Raster:
            return super().paint(painter, option, widget)
        look = (self.opts[key] for key in ("symbol", "size", "pen", "brush"))
        mark = renderSymbol(*look, dpr=painter.device().devicePixelRatioF())
        centres = pg.transformCoordinates(painter.transform(), np.array(self.getData()))
        painter.resetTransform()
        for x, y in (centres.T - mark.deviceIndependentSize().width() / 2).tolist():
            painter.drawImage(QPointF(x, y), mark)
        return None


class Plot(pg.PlotWidget):
    """A plot of plain data that can be saved as a picture. Text given to it is escaped.

    A `series` is a place in the colour-blind-safe palette. The wheel and dragging do nothing
    unless `zoomable`, so that a page of plots can be scrolled.
    """

    is_square = False

    def __init__(
        self, x_label: str = "", y_label: str = "", title: str = "", zoomable: bool = False
    ) -> None:
        super().__init__(enableMenu=False)
        self._scheme = colours()
        self._zoomable = zoomable
        self._fitted: list[str] = []
        self._texts: list[pg.TextItem] = []
        self._save_button = QToolButton(self)
        self._save_button.setIcon(icon("save"))
        self._save_button.setToolTip(_("Save or copy this plot"))
        self._save_button.clicked.connect(self._show_menu)
        self.setMinimumSize(240, 150)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.plotItem.layout.setContentsMargins(6, 8, 14, 6)
        self.plotItem.setMouseEnabled(zoomable, zoomable)
        self.plotItem.showGrid(x=True, y=True, alpha=0.12)
        if not zoomable:
            self.plotItem.hideButtons()
        for side in ("left", "bottom"):
            self.plotItem.getAxis(side).enableAutoSIPrefix(False)
            self.plotItem.getAxis(side).setStyle(maxTickLevel=1)
        self.legend = self.plotItem.addLegend(offset=(-24, 4), verSpacing=-4)
        self.legend.hide()
        self.recolour(self._scheme)
        self.set_labels(x_label, y_label, title)

    def set_labels(self, x_label: str, y_label: str, title: str = "") -> None:
        self.labels = x_label, y_label, title
        self._fit_labels()

    def set_categories(self, side: str, names: Sequence[str]) -> None:
        """Name the positions 0, 1, 2 ... of the `left` or `bottom` axis."""
        self.plotItem.getAxis(side).setTicks([list(enumerate(map(shortened, names))), []])
        self.plotItem.getAxis(side).setGrid(False)

    def reset(self) -> None:
        self.plotItem.clear()
        self._texts.clear()
        self.legend.clear()  # swatches are not among the plot's items
        self.legend.hide()
        self._make_room_for_legend()
        for side in ("left", "bottom"):
            self.plotItem.getAxis(side).setTicks(None)
        self.plotItem.enableAutoRange()

    def add_line(
        self, x: ArrayLike, y: ArrayLike, series: int = 0, name: str = "", width: float = 2
    ) -> pg.PlotDataItem:
        """Live curves take `width=1`, which is several times quicker to draw."""
        pen = series_pen(series, width)
        smooth = width > 1 and np.size(x) <= SMOOTH_UP_TO
        return self._add(x, y, name, pen=pen, antialias=smooth, connect="finite")

    def add_points(
        self, x: ArrayLike, y: ArrayLike, series: int = 0, name: str = "", **style: Any
    ) -> pg.PlotDataItem:
        """`style` replaces pyqtgraph's options. A later change of each would draw them anew."""
        usual = {
            "pen": None,
            "symbol": SYMBOLS[series % len(SYMBOLS)],
            "symbolSize": 8 if np.size(x) <= 300 else 5,
            "symbolPen": None,
            "symbolBrush": tinted(series_colour(series), 190),
            "antialias": True,
        }
        return self._add(x, y, name, **usual | style)

    def add_bars(self, colour: QColor | str, name: str = "", **shape: Any) -> None:
        bars = pg.BarGraphItem(brush=colour, pen=pg.mkPen(None), **shape)
        self.plotItem.addItem(bars)
        if name:
            self.add_to_legend(bars, name)

    def add_guide(self, position: tuple[float, float] = (0, 0), angle: float = 0) -> None:
        """A dashed line to read the data against."""
        pen = pg.mkPen(NEUTRAL, style=Qt.PenStyle.DashLine)
        self.plotItem.addItem(pg.InfiniteLine(position, angle, pen), ignoreBounds=True)

    def add_text(
        self, x: float, y: float, text: str, anchor: tuple[float, float] = (0.5, 0.5)
    ) -> pg.TextItem:
        item = pg.TextItem(text, self._scheme.text, anchor=anchor)
        item.setPos(x, y)
        self.plotItem.addItem(item, ignoreBounds=True)
        self._texts.append(item)
        return item

    def add_to_legend(self, item: Any, name: str) -> None:
        self.legend.addItem(item, html.escape(shortened(name)))
        self.legend.show()
        self._make_room_for_legend()

    def put_legend_beside(self) -> None:
        """For data that may lie anywhere in the plot."""
        self.legend.setParentItem(self.plotItem)
        self.legend.setOffset((-1, 26))

    def recolour(self, scheme: Colours) -> None:
        """Pictures are made in the light scheme. Extend this for other items that depend on it."""
        self._scheme = scheme
        self.setBackground(scheme.surface)
        for side in ("left", "bottom"):
            axis = self.plotItem.getAxis(side)
            axis.setPen(scheme.faint)
            axis.setTextPen(scheme.muted)
        title = self.plotItem.titleLabel
        title.setText(
            title.text, color=scheme.text, size=f"{self.font().pointSizeF() * TITLE_GROWTH:.1f}pt"
        )
        self.legend.setBrush(tinted(scheme.surface, 210))
        self.legend.setLabelTextColor(scheme.text)
        for _sample, name in self.legend.items:
            name.setText(name.text)
        for item in self._texts:
            item.setColor(scheme.text)

    def picture_for(self, path: Path) -> bytes:
        """As SVG if that is the file's suffix, and otherwise as PNG."""
        if path.suffix.lower() == ".svg":
            return pictures.svg_bytes(self)
        return pictures.encode_png(pictures.image(self))

    def copy(self) -> None:
        QApplication.clipboard().setImage(pictures.image(self))

    def sizeHint(self) -> QSize:
        return QSize(360, 170)

    def wheelEvent(self, event: Any) -> None:
        if self._zoomable:
            super().wheelEvent(event)
        else:
            event.ignore()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event:  # pyqtgraph calls this with None, also during its own construction
            self._save_button.setGeometry(self.width() - 26, 0, 26, 26)
            self._fit_labels()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._show_menu()

    def _make_room_for_legend(self) -> None:
        if self.legend.parentItem() is self.plotItem:
            room = self.legend.width() if self.legend.items else 14
            self.plotItem.layout.setContentsMargins(6, 8, room, 6)

    def _fit_labels(self) -> None:
        """pyqtgraph would let a long title push the plot out of its widget."""
        rooms = self.width() - 60, self.height() - 20, int((self.width() - 90) / TITLE_GROWTH)
        fitted = [
            typeset(self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, room))
            for text, room in zip(self.labels, rooms, strict=True)
        ]
        if fitted != self._fitted:
            self._fitted = fitted
            self.plotItem.setLabels(bottom=fitted[0], left=fitted[1])
            self.plotItem.setTitle(fitted[2] or None)

    def _add(self, x: ArrayLike, y: ArrayLike, name: str, **style: Any) -> pg.PlotDataItem:
        item = self.plotItem.plot(np.asarray(x, float), np.asarray(y, float), **style)
        if name:
            self.add_to_legend(item, name)
        return item

    def _show_menu(self) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(_("Copy"), self.copy)
        menu.addAction(_("Save as PNG…"), lambda: ask_and_save("png", self.picture_for))
        menu.addAction(_("Save as SVG…"), lambda: ask_and_save("svg", self.picture_for))
        menu.addAction(_("Save as a figure…"), lambda: FigureDialog(self).open())
        menu.popup(self.cursor().pos())


def tinted(colour: QColor | str, alpha: int) -> QColor:
    tint = QColor(colour)
    tint.setAlpha(alpha)
    return tint
