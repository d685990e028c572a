"""The Data page's plots."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Signal

from geoopt_gui.arrays import Floats, Ints
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Variable
from geoopt_gui.tables.sheet import cell_text
from geoopt_gui.ui.plots.plot import Plot, shortened
from geoopt_gui.ui.theme import series_colour

MOST_NAMED_LEVELS = 12
MOST_NUMBERED_SQUARES = 9
# Beyond this, a square has no room for a number's leading zero.
MOST_IN_FULL = 12


@dataclass(frozen=True, eq=False)
class Series:
    """The values of one input or target, in the rows that are used."""

    variable: Variable
    values: Floats

    @property
    def is_ordered(self) -> bool:
        """Whether a correlation with it means anything."""
        return len(self.variable.levels) <= 2 or self.variable.graded

    def name_levels(self, plot: Plot, side: str) -> None:
        if 0 < len(levels := self.variable.levels) <= MOST_NAMED_LEVELS:
            names = [
                cell_text(level) if isinstance(level, float) else str(level) for level in levels
            ]
            plot.set_categories(side, [shortened(name, 12) for name in names])


class Histogram(Plot):
    """The spread of one series."""

    def show_series(self, series: Series) -> None:
        self.set_labels(series.variable.caption, _("Cases"))
        values = series.values[np.isfinite(series.values)]
        if not values.size:
            return
        if levels := len(series.variable.levels):
            counts, edges = np.histogram(values, np.arange(levels + 1) - 0.5)
        else:
            counts, edges = np.histogram(values, int(np.clip(np.sqrt(values.size), 5, 40)))
        middles, width = (edges[:-1] + edges[1:]) / 2, 0.9 * np.diff(edges)
        self.addItem(
            pg.BarGraphItem(
                x=middles, width=width, height=counts, brush=series_colour(0), pen=pg.mkPen(None)
            )
        )
        series.name_levels(self, "bottom")


class ScatterPlot(Plot):
    """One series against another. `point_picked` gives a place in the series."""

    point_picked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._places = np.empty(0, np.int64)

    def show_pair(self, across: Series, up: Series, places: Ints) -> None:
        self.set_labels(across.variable.caption, up.variable.caption)
        self._places = places[np.isfinite(across.values[places] + up.values[places])]
        points = self.add_points(across.values[self._places], up.values[self._places])
        points.sigPointsClicked.connect(self._pick)
        across.name_levels(self, "bottom")
        up.name_levels(self, "left")

    def _pick(self, _item: Any, points: Any, _event: Any) -> None:
        self.point_picked.emit(int(self._places[points[0].index()]))


class CorrelationPlot(Plot):
    """The correlation of every pair of series.

    Blue where two columns rise together, orange where one falls. Columns go by number along
    the bottom, where their names would not fit.
    """

    pair_picked = Signal(int, int)

    def __init__(self) -> None:
        super().__init__(title=_("Correlation (Pearson)"))
        self._size = 0
        self.plotItem.invertY()
        self.scene().sigMouseClicked.connect(self._pick)

    def show_matrix(self, names: list[str], matrix: Floats) -> None:
        self.reset()
        self._size = size = len(names)
        self.set_categories("left", [f"{shortened(n, 14)}  {at}" for at, n in enumerate(names, 1)])
        self.set_categories("bottom", [str(at + 1) for at in range(size)])
        if not size:
            return
        rising, falling = (pg.mkColor(series_colour(series)).getRgb() for series in (0, 3))
        pixels = np.where(matrix[..., None] > 0, rising, falling)
        pixels[..., 3] = 170 * np.abs(np.nan_to_num(matrix))
        image = pg.ImageItem(pixels.astype(np.uint8), axisOrder="row-major", levels=(0, 255))
        image.setRect(QRectF(-0.5, -0.5, size, size))
        self.addItem(image)
        self.setRange(QRectF(-0.5, -0.5, size, size), padding=0)
        digits = 2 if size <= MOST_NUMBERED_SQUARES else 1
        for up, across in np.argwhere(np.isfinite(matrix)).tolist():
            if size <= MOST_NUMBERED_SQUARES or (up > across and abs(matrix[up, across]) >= 0.5):
                text = f"{round(matrix[up, across], digits) + 0.0:.{digits}f}"
                self.add_text(
                    across, up, text if len(matrix) <= MOST_IN_FULL else text.replace("0.", ".")
                )

    def _pick(self, event: Any) -> None:
        point = self.plotItem.vb.mapSceneToView(event.scenePos())
        across, up = round(point.x()), round(point.y())
        if 0 <= across < self._size and 0 <= up < self._size:
            self.pair_picked.emit(across, up)
