"""The small drawings on a result card."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from geoopt_gui.ui.plots.answer_plot import grade_colours
from geoopt_gui.ui.theme import colours

Span = tuple[float, float]
STEP_WIDTH = 8


class Band(NamedTuple):
    """A span of values, and how it is drawn."""

    span: Span
    colour: str
    thickness: float


class Bar(QWidget):
    """A drawing of bands over one another on one scale, with a dot at `point`."""

    def __init__(self, *bands: Band, point: float = np.nan) -> None:
        super().__init__()
        self._bands = [band for band in bands if np.isfinite(band.span).all()]
        self._point = point
        self.setFixedHeight(14)
        self.setMinimumWidth(60)

    def paintEvent(self, event: QPaintEvent) -> None:
        ends = [end for band in self._bands for end in band.span]
        ends += [] if np.isnan(self._point) else [self._point]
        if not ends:
            return
        middle = self.height() / 2

        def across(value: float) -> float:
            return float(np.interp(value, (min(ends), max(ends)), (6, self.width() - 6)))

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for band in self._bands:
                left, right = map(across, band.span)
                half = band.thickness / 2
                painter.setBrush(QColor(band.colour))
                painter.drawRoundedRect(QRectF(left, middle - half, right - left, 2 * half), 3, 3)
            if not np.isnan(self._point):
                painter.setPen(QPen(QColor(colours().accent), 2))
                painter.setBrush(QColor(colours().surface))
                painter.drawEllipse(QPointF(across(self._point), middle), 4, 4)


def interval_bar(known: Span, interval: Span, value: float) -> Bar:
    scheme = colours()
    return Bar(Band(known, scheme.outline, 3), Band(interval, scheme.accent, 7), point=value)


def chance_bar(chance: float, colour: str) -> Bar:
    return Bar(Band((0, 1), colours().border, 8), Band((0, chance), colour, 8))


class GradeMeter(QWidget):
    """Rising steps, filled as far as a grade, so that it can be read without its colour."""

    def __init__(self) -> None:
        super().__init__()
        self.grade, self.count = 0, 0
        self.hide()

    def show_grade(self, grade: int, count: int) -> None:
        self.grade, self.count = grade, count
        self.setFixedSize(STEP_WIDTH * count, 22)
        self.show()

    def paintEvent(self, event: QPaintEvent) -> None:
        filled = grade_colours(self.count)[self.grade]
        with QPainter(self) as painter:
            for step in range(self.count):
                height = self.height() * (step + 1) / self.count
                box = QRectF(step * STEP_WIDTH, self.height() - height, STEP_WIDTH - 2, height)
                painter.fillRect(box, QColor(filled if step <= self.grade else colours().border))
