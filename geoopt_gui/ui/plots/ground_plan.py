"""A plan to one scale, which the map and the drawing's preview build on."""

import html
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter

from geoopt_gui.arrays import Floats, joined_lines
from geoopt_gui.i18n import _
from geoopt_gui.ui.plots.plot import Plot, tinted
from geoopt_gui.ui.theme import NEUTRAL, Colours


class Labels(pg.GraphicsObject):
    """Texts at places of a plan, which keep their size when it is zoomed.

    One item holds them all, since a hundred of pyqtgraph's own would stall the window. `anchor` is
    the point of each text's box that lies on its place, from (0, 0) at the top left to (1, 1).
    """

    def __init__(
        self,
        labels: Iterable[tuple[Any, str]],
        font: QFont,
        anchor: tuple[float, float] = (0.5, 0.5),
        framed: bool = False,
    ) -> None:
        super().__init__()
        self.labels = [(QPointF(*place), text) for place, text in labels]
        self._font, self._anchor, self._framed = font, anchor, framed
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)

    def recolour(self, scheme: Colours) -> None:
        self._scheme = scheme
        self.update()

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()

    def viewRangeChanged(self) -> None:
        self.prepareGeometryChange()

    def paint(self, painter: QPainter, *_options: Any) -> None:
        to_device, metrics = painter.transform(), QFontMetricsF(self._font)
        painter.resetTransform()
        painter.setFont(self._font)
        for place, text in self.labels:
            width, height = metrics.horizontalAdvance(text) + 3, metrics.height() + 2
            box = QRectF(-self._anchor[0] * width, -self._anchor[1] * height, width, height)
            box.translate(to_device.map(place))
            painter.fillRect(box, tinted(self._scheme.surface, 170))
            if self._framed:
                painter.setPen(NEUTRAL)
                painter.drawRect(box)
            painter.setPen(self._scheme.text)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


class _InkedLines(pg.PlotCurveItem):
    """Lines in the colour of text, which they keep in every scheme."""

    def recolour(self, scheme: Colours) -> None:
        self.setPen(scheme.text, width=self.opts["pen"].widthF())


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

    def add_labels(
        self, labels: Iterable[tuple[Any, str]], font: QFont | None = None, **look: Any
    ) -> Labels:
        """Each label is a place and its text. `look` is as `Labels` takes it."""
        item = Labels(labels, font or self.font(), **look)
        item.recolour(self._scheme)
        self.plotItem.addItem(item, ignoreBounds=True)
        return item

    def recolour(self, scheme: Colours) -> None:
        super().recolour(scheme)
        letter = html.escape(_("N"))
        self._north.setText(f"<center>▲<br><b>{letter}</b></center>", color=scheme.text)
        for item in self.plotItem.items:
            if isinstance(item, Labels | _InkedLines):
                item.recolour(scheme)

    def add_lines(self, lines: Iterable[Floats], colour: Any = None, **look: Any) -> Any:
        """With no colour, they have that of text. `look` is as `pg.mkPen` takes it."""
        kind = _InkedLines if colour is None else pg.PlotCurveItem
        pen = pg.mkPen(colour or self._scheme.text, **look)
        points = np.ascontiguousarray(joined_lines(lines).T)
        # An SVG keeps six digits, which of a grid's own coordinates would be steps of 100 m.
        origin = np.fmin.reduce(points, axis=1) if np.isfinite(points).any() else np.zeros(2)
        east, north = points - origin[:, None]
        item = kind(east, north, pen=pen, connect="finite", antialias=len(east) < 20_000)
        item.setPos(*origin)
        self.plotItem.addItem(item)
        return item


def _in_full(values: Sequence[float], scale: float, spacing: float) -> list[str]:
    return [f"{value:.{0 if spacing >= 1 else 2}f}" for value in values]
