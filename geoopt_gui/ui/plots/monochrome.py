"""Plots in black and white. What differed by colour then differs by dashes or by filling."""

import base64
import re
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage, QPen, qGray

from geoopt_gui.ui.plots.pictures import encode_png
from geoopt_gui.ui.theme import LIGHT

SCHEME = replace(LIGHT, text="#000000", muted="#000000", faint="#000000", warning="#000000")
# Dashes and gaps, in widths of the line. The first four are like Qt's own styles, in their order.
DASHES = (
    (),
    (5, 2),
    (1, 2),
    (6, 2, 1, 2),
    (2.5, 2),
    (4, 2, 1, 2, 1, 2),
    (1, 5),
    (8, 2, 3, 2),
    (4, 5),
)
FILLINGS = ("#000000", "#ffffff", "#909090", "#d0d0d0", "#505050")
LEAST_SATURATION = 0.3


def make_black(plot: Any, undo: ExitStack) -> None:
    """Restyle the coloured lines and marks, until `undo` is closed."""
    lines: dict[tuple[str, int], int] = {}
    marks: dict[str, int] = {}
    for item in plot.plotItem.items:
        if isinstance(item, pg.PlotDataItem | pg.PlotCurveItem):
            _ink_line(item, lines, undo)
        if isinstance(item, pg.PlotDataItem) and item.opts["symbol"] is not None:
            keys, setters = ("symbolBrush", "symbolPen"), (item.setSymbolBrush, item.setSymbolPen)
        elif isinstance(item, pg.ScatterPlotItem):
            keys, setters = ("brush", "pen"), (item.setBrush, item.setPen)
        else:
            continue
        if not isinstance(brush := item.opts[keys[0]], list | np.ndarray):
            place = marks.setdefault(pg.mkBrush(brush).color().name(), len(marks))
            looks = pg.mkBrush(FILLINGS[place % len(FILLINGS)]), pg.mkPen("k")
            for key, set_look, look in zip(keys, setters, looks, strict=True):
                undo.callback(set_look, item.opts[key])
                set_look(look)


def grey_svg(drawing: bytes) -> bytes:
    def grey_paint(found: re.Match[bytes]) -> bytes:
        return found[1] + b"#" + b"%02x" % qGray(QColor(found[2].decode()).rgb()) * 3

    def grey_picture(found: re.Match[bytes]) -> bytes:
        picture = QImage.fromData(base64.b64decode(found[2]))
        grey = picture.convertToFormat(QImage.Format.Format_Grayscale8)
        grey.setAlphaChannel(picture.convertToFormat(QImage.Format.Format_Alpha8))
        return found[1] + base64.b64encode(encode_png(grey))

    drawing = re.sub(rb'( (?:fill|stroke|stop-color)=")(#[0-9a-f]{6})', grey_paint, drawing)
    return re.sub(rb'(href="data:image/png;base64,)([^"]+)', grey_picture, drawing)


def _ink_line(item: Any, lines: dict[tuple[str, int], int], undo: ExitStack) -> None:
    pen = QPen(pg.mkPen(item.opts["pen"]))
    if not pen.style().value or pen.color().saturationF() < LEAST_SATURATION:
        return
    undo.callback(item.setPen, item.opts["pen"])
    own, taken = pen.style().value - 1, lines.values()
    free = next((it for it in (own, *range(len(DASHES))) if it not in taken), len(lines))
    if dashes := DASHES[lines.setdefault((pen.color().name(), own), free) % len(DASHES)]:
        pen.setDashPattern(dashes)
    else:
        pen.setStyle(Qt.PenStyle.SolidLine)
    pen.setColor(QColor(0, 0, 0, pen.color().alpha()))
    pen.setWidthF(min(pen.widthF(), 1.5))
    item.setPen(pen)
