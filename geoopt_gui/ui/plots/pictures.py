"""Any plot as a picture on white, whether or not it is on the screen."""

import gc
import sys
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import numpy as np
from pyqtgraph import PlotWidget
from PySide6.QtCore import QBuffer, QRectF, QSize, Qt, QThread
from PySide6.QtGui import QFont, QImage, QImageWriter, QPaintDevice, QPainter, QPen
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QAbstractGraphicsShapeItem, QApplication

from geoopt_gui.progress import Job
from geoopt_gui.ui.theme import LIGHT, Colours, colours
from geoopt_gui.ui.widgets.notices import DEMONSTRATION
from geoopt_gui.ui.worker import on_window_thread, post_to_window

DPI = 300
SCREEN_DPI = 96
INCHES_PER_METRE = 39.3701


def ensure_application() -> None:
    """Let plots be built where there is no window, and perhaps no display."""
    if QApplication.instance() is None:
        # Qt's offscreen platform finds no fonts on Windows, which always has a display.
        QApplication(["geoopt"] + ([] if sys.platform == "win32" else ["-platform", "offscreen"]))


def rendering(
    make: Callable[[], PlotWidget], fill: Callable[[Any], object], size: QSize
) -> Job[QImage]:
    """The picture of a plot that is in no window. Its size is in 96ths of an inch."""
    picture = _blank(size * (DPI / SCREEN_DPI))
    # Only the window's thread ever holds the plot. Freeing it on the job's would crash Qt.
    held: list[PlotWidget] = []
    try:
        # In several turns, since a map would stall the window in one.
        yield from on_window_thread(lambda: held.append(make()))
        yield from on_window_thread(lambda: fill(held[0]))
        yield from on_window_thread(lambda: _lay_out(held[0], size))
        if not QThread.isMainThread():
            # Left to the collector, all of a report's plots would go in one stall.
            yield from on_window_thread(gc.collect)
        return (yield from on_window_thread(lambda: _used_up(held.pop(), picture)))
    finally:
        if not QThread.isMainThread():
            post_to_window(lambda: held.clear())


def _lay_out(plot: PlotWidget, size: QSize) -> None:
    plot.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    plot.resize(size)
    plot.show()
    resize(plot, plot.size())
    plot.hide()


def resize(plot: PlotWidget, size: QSize) -> None:
    plot.resize(size)
    # An axis learns the width of its labels by being painted, and hides those that do not fit.
    plot.grab()
    plot.plotItem.layout.activate()


def _used_up(plot: PlotWidget, picture: QImage) -> QImage:
    plot.deleteLater()
    return _painted(plot, picture, DPI, LIGHT)


def image(
    plot: PlotWidget, size: QSize | None = None, dpi: int = DPI, scheme: Colours = LIGHT
) -> QImage:
    """With no `size` in pixels, it prints as large as it is on the screen."""
    return _painted(plot, _blank(size or plot.size() * (dpi / SCREEN_DPI)), dpi, scheme)


def _blank(size: QSize) -> QImage:
    picture = QImage(size, QImage.Format.Format_RGB32)
    # Qt's own fill would hold the interpreter while the system hands over the memory.
    np.frombuffer(picture.bits(), np.uint8)[:] = 255
    return picture


def _painted(plot: PlotWidget, picture: QImage, dpi: int, scheme: Colours) -> QImage:
    picture.setDevicePixelRatio(picture.width() / plot.width())
    _paint(plot, picture, scheme)
    picture.setDevicePixelRatio(1)
    picture.setDotsPerMeterX(round(dpi * INCHES_PER_METRE))
    picture.setDotsPerMeterY(round(dpi * INCHES_PER_METRE))
    return picture


def encode_png(picture: QImage) -> bytes:
    """Unlike drawing, this may be done on any thread."""
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(picture)
    return bytes(buffer.data().data())


def svg_bytes(plot: PlotWidget, size: QSize | None = None, scheme: Colours = LIGHT) -> bytes:
    # pyqtgraph's own SVGExporter raises with current versions of Qt.
    buffer, drawing = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    drawing.setOutputDevice(buffer)
    drawing.setSize(size or plot.size())
    drawing.setViewBox(plot.rect())
    drawing.setResolution(plot.logicalDpiX())
    _paint(plot, drawing, scheme)
    return bytes(buffer.data().data())


def _paint(plot: PlotWidget, device: QPaintDevice, scheme: Colours) -> None:
    scene, source = plot.scene(), plot.mapToScene(plot.rect()).boundingRect()
    with ExitStack() as undo:
        plot.recolour(scheme)
        undo.callback(plot.recolour, colours())
        scene.prepareForPaint()
        _widen_pens(scene.items(), device.devicePixelRatioF(), undo)
        for item in scene.items():
            if hasattr(item, "setExportMode"):
                item.setExportMode(True, {"antialias": True})
                undo.callback(item.setExportMode, False)
        with QPainter(device) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(plot.rect().adjusted(0, 0, 1, 1), Qt.GlobalColor.white)
            scene.render(painter, QRectF(plot.rect()), source)
            if notice := plot.window().property(DEMONSTRATION):
                painter.setPen(scheme.warning)
                painter.setFont(QFont(plot.font().family(), 7))
                painter.drawText(plot.rect().adjusted(4, 2, 0, 0), notice)


def _widen_pens(items: list[Any], factor: float, undo: ExitStack) -> None:
    """pyqtgraph's pens are measured in the device's pixels, which at 300 dpi makes hairlines."""
    held = (value for item in items for value in (vars(item) | getattr(item, "opts", {})).values())
    for pen in {id(value): value for value in held if isinstance(value, QPen)}.values():
        if pen.isCosmetic():
            undo.callback(pen.setWidthF, pen.widthF())
            pen.setWidthF(pen.widthF() * factor)
    for shape in items:
        if isinstance(shape, QAbstractGraphicsShapeItem) and (pen := shape.pen()).isCosmetic():
            undo.callback(shape.setPen, shape.pen())
            pen.setWidthF(pen.widthF() * factor)
            shape.setPen(pen)
