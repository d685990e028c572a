"""What the plots of answers share: bands, shading, and the colours of grades."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainterPath, QPen, QPolygonF
from PySide6.QtWidgets import QGraphicsPathItem

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.learning.cases import Variable
from geoopt_gui.ui.plots.plot import DASHES, Plot, series_pen, tinted
from geoopt_gui.ui.theme import NEUTRAL, SERIES, series_colour

CALM_TO_ALARMING = ("#3f8fc5", "#62b8a0", "#e3c233", "#ec7d1b", "#c81d25")
LOW_TO_HIGH = ("#9ecae1", "#3f8fc5", "#5b4ba8")
"""For numbers of which neither end is known to be a hazard."""
_CALM_SERIES = (0, 2, 5, 6, 4)
GRADE_SYMBOLS = ("o", "s", "d", "t", "p", "h")
MODEL, CHECK = SERIES[0], SERIES[4]
SHADE_ALPHA = 55


def grade_colours(count: int, ramp: Sequence[str] = CALM_TO_ALARMING) -> list[str]:
    colour_map = pg.ColorMap(None, ramp)
    return [colour_map.mapToQColor(share).name() for share in np.linspace(0, 1, count)]


def calm_colours(count: int) -> list[str]:
    """For classes of which none is known to be a hazard."""
    return [series_colour(_CALM_SERIES[at % len(_CALM_SERIES)]) for at in range(count)]


def class_colours(target: Variable) -> list[str]:
    count = len(target.levels)
    return grade_colours(count) if target.graded else list(map(series_colour, range(count)))


def class_pen(target: Variable, place: int) -> QPen:
    if not target.graded:
        return series_pen(place, 2)
    dashes = DASHES[(len(target.levels) - 1 - place) % len(DASHES)]
    return pg.mkPen(class_colours(target)[place], width=2, style=dashes)


def grade_symbol(grade: int, count: int) -> str:
    return "t1" if grade == count - 1 else GRADE_SYMBOLS[grade % len(GRADE_SYMBOLS)]


def runs(flags: Flags) -> list[tuple[int, int]]:
    """The first and the last place of each run of true flags."""
    turns = np.flatnonzero(np.diff(np.concatenate([[0], flags, [0]])))
    return list(zip(turns[::2].tolist(), (turns[1::2] - 1).tolist(), strict=True))


class AnswerPlot(Plot):
    """A plot with its legend beside it, since answers may lie anywhere."""

    def __init__(self, zoomable: bool = False) -> None:
        super().__init__(zoomable=zoomable)
        self.put_legend_beside()

    def add_curve(
        self, x: Floats, y: Floats, colour: str, name: str = "", is_dashed: bool = False
    ) -> None:
        style = Qt.PenStyle.DashLine if is_dashed else Qt.PenStyle.SolidLine
        pen = pg.mkPen(colour, width=2, style=style)
        self._add(x, y, name, pen=pen, antialias=True, connect="finite")

    def add_marks(
        self, x: Floats, y: Floats, colour: str, symbol: str, name: str = "", size: int = 11
    ) -> pg.PlotDataItem:
        look = {"symbolBrush": colour, "symbolPen": self._scheme.surface, "symbolSize": size}
        return self._add(x, y, name, pen=None, symbol=symbol, antialias=True, **look)

    def add_band(self, x: Floats, low: Floats, high: Floats, colour: str, name: str = "") -> None:
        """It has a gap wherever an end is missing."""
        path, tint = QPainterPath(), tinted(colour, 50)
        for first, last in runs(np.isfinite(low + high)):
            part = slice(first, last + 1)
            around = zip([*x[part], *x[part][::-1]], [*low[part], *high[part][::-1]], strict=True)
            path.addPolygon(QPolygonF([QPointF(*point) for point in around]))
        if not path.isEmpty():
            band = QGraphicsPathItem(path)
            band.setBrush(tint)
            band.setPen(pg.mkPen(None))
            self.plotItem.addItem(band)
            self.add_swatch(tint, name)

    def add_shade(self, x: Floats, flags: Flags, name: str) -> None:
        """Grey over the stretches of `x` that are flagged."""
        edges = np.concatenate([x[:1], (x[1:] + x[:-1]) / 2, x[-1:]])
        tint = tinted(NEUTRAL, SHADE_ALPHA)
        for first, last in runs(flags):
            ends = edges[first], edges[last + 1]
            region = pg.LinearRegionItem(ends, brush=tint, pen=pg.mkPen(None), movable=False)
            region.setZValue(-10)
            self.plotItem.addItem(region, ignoreBounds=True)
        if flags.any():
            self.add_swatch(tint, name)

    def add_swatch(self, colour: QColor | str, name: str) -> None:
        if name:
            swatch = pg.BarGraphItem(x=[0], height=[0], width=0, brush=colour, pen=pg.mkPen(None))
            self.add_to_legend(swatch, name)

    def name_levels(self, side: str, variable: Variable) -> None:
        if variable.levels:
            self.set_categories(side, [str(level) for level in variable.levels])
