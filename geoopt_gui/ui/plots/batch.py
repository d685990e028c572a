"""Many cases along a chainage, or on a map."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, QTimer, Signal

from geoopt_gui.arrays import Flags, Floats, Ints
from geoopt_gui.i18n import _
from geoopt_gui.project.questions.overview import Batch
from geoopt_gui.project.questions.positions import east_scale
from geoopt_gui.ui.plots.answer_plot import (
    CALM_TO_ALARMING,
    CHECK,
    LOW_TO_HIGH,
    MODEL,
    AnswerPlot,
    calm_colours,
    grade_colours,
    grade_symbol,
)
from geoopt_gui.ui.theme import NEUTRAL
from geoopt_gui.views.questions.batch import grade_counts, grade_names, result_title

# With more in view, each cell of a grid shows its worst case.
MOST_POINTS = 8000
CELLS = 110, 70
MOST_JOINED = 2000
PICKING_PIXELS = 12
SETTLING_MS = 80


def _whole_ticks(values: list[float], scale: float, spacing: float) -> list[str]:
    """Coordinates keep all their digits."""
    return [f"{value * scale:z.10g}" for value in np.round(values, 12 - int(np.log10(spacing)))]


def _colours(batch: Batch) -> list[str]:
    variable, count = batch.result.variable, len(batch.order)
    if not batch.is_ranked:
        return calm_colours(count) if variable.levels else grade_colours(count, LOW_TO_HIGH)
    if variable.levels and not variable.graded:
        return [*calm_colours(count - 1), CALM_TO_ALARMING[-1]]
    return grade_colours(count)


class CasesPlot(AnswerPlot):
    """A mark for each case, by grade, with the worst on top. A click chooses the nearest."""

    row_chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__(zoomable=True)
        self._points: Floats = np.empty((2, 0))
        self._grades: Floats = np.empty(0)
        self._ranking: Ints = np.arange(0)
        self._drawn: Ints = np.arange(0)
        self._marks: list[pg.ScatterPlotItem] = []
        self._titles = "", "", ""
        self._is_ranked = False
        self._far: Flags = np.zeros(0, bool)
        self._crosses = pg.ScatterPlotItem(symbol="x", size=9, pen=None, brush=self._scheme.text)
        self._ring = pg.ScatterPlotItem(
            size=18, brush=None, pen=pg.mkPen(self._scheme.text, width=2)
        )
        self._settling = QTimer(self, singleShot=True, interval=SETTLING_MS)
        self._settling.timeout.connect(self._thin)
        self.plotItem.vb.sigRangeChanged.connect(lambda: self._settling.start())
        for side in ("left", "bottom"):
            self.plotItem.getAxis(side).tickStrings = _whole_ticks
        self.scene().sigMouseClicked.connect(self._pick)

    def draw_map(self, batch: Batch) -> None:
        headers = batch.overview.east, batch.overview.north
        east, north = (batch.columns[header] for header in headers)
        self.reset()
        self.plotItem.setAspectLocked(True, east_scale(east, north, headers))
        self._draw_cases(batch, east, north, (*headers, result_title(batch)))

    def draw_profile(self, batch: Batch) -> None:
        header, result = batch.overview.chainage, batch.result
        along, opinion = batch.columns[header], result.opinion
        self.reset()
        self.plotItem.setMouseEnabled(True, False)
        heights = batch.grades if result.variable.levels else result.values
        order = np.argsort(along, kind="stable")[: np.isfinite(along).sum()]
        x = along[order]
        if len(order) <= MOST_JOINED:
            self.plotItem.plot(x, heights[order], pen=pg.mkPen(NEUTRAL), connect="finite")
            if result.low is not None and result.high is not None:
                name = _("{percent:g} % interval").format(
                    percent=100 * batch.answers.predictor.level
                )
                self.add_band(x, result.low[order], result.high[order], MODEL, name)
            if opinion and opinion.is_range:
                self.add_band(x, opinion.low[order], opinion.high[order], CHECK, _("Typical range"))
            elif opinion and not result.variable.levels:
                self.add_curve(x, opinion.low[order], CHECK, opinion.findings[0].title, True)
            elif opinion and opinion.target.graded:
                ends = opinion.low[order] - 0.12, opinion.high[order] + 0.12
                self.add_band(x, *ends, CHECK, _("Classical check"))
            self.add_shade(x, batch.marked[order], _("Unlike the known cases"))
        self._draw_cases(batch, along, heights, (header, result_title(batch), ""))
        if result.variable.levels:
            self.set_categories("left", grade_names(batch))
            self.plotItem.setYRange(-0.4, len(batch.order) - 0.6, padding=0)

    def mark_row(self, row: int) -> None:
        point = self._points[:, row : row + 1]
        self._ring.setData(*point[:, np.isfinite(point).all(axis=0)])

    def _draw_cases(self, batch: Batch, x: Floats, y: Floats, titles: tuple[str, str, str]) -> None:
        self._points, self._grades, self._titles = np.array([x, y]), batch.grades, titles
        self._ranking = batch.ranking[np.isfinite(x + y)[batch.ranking]]
        self._is_ranked, count = batch.is_ranked, len(batch.order)
        self._marks = [
            pg.ScatterPlotItem(symbol=grade_symbol(grade, count), brush=colour, pen=None, size=9)
            for grade, colour in enumerate(_colours(batch))
        ]
        self._far = batch.far
        for item in (*self._marks, self._crosses, self._ring):
            self.plotItem.addItem(item, ignoreBounds=True)
        for item, name, cases in list(
            zip(self._marks, grade_names(batch), grade_counts(batch), strict=True)
        )[::-1]:
            self.add_to_legend(item, f"{name} ({cases})")
        if count := batch.far.sum():
            far = _("Far outside")
            self.add_to_legend(self._crosses, f"{far} ({count})")
        self._crosses.clear()
        self._drawn = np.arange(0)
        self.set_labels(*titles)
        if len(self._ranking):
            placed = self._points[:, self._ranking]
            corners = np.column_stack([placed.min(axis=1), placed.max(axis=1)])
            # The marks change with the view, so they cannot set its range.
            self.plotItem.addItem(
                pg.ScatterPlotItem(*corners, size=9, pen=None, brush=(0, 0, 0, 0))
            )
            self._show_within(corners)

    def _thin(self) -> None:
        if len(self._ranking) > MOST_POINTS:
            self._show_within(np.array(self.plotItem.viewRange()))

    def _show_within(self, corners: Floats) -> None:
        """`corners` is (x and y, low and high)."""
        rows, sizes = self._ranking, np.ptp(corners, axis=1, keepdims=True)
        shares = (self._points[:, rows] - corners[:, :1]) / np.where(sizes > 0, sizes, 1)
        is_seen = ((shares >= 0) & (shares <= 1)).all(axis=0)
        rows, title = rows[is_seen], self._titles[2]
        if len(rows) > MOST_POINTS:
            across, up = (shares[:, is_seen] * np.array(CELLS)[:, None]).astype(int)
            rows = rows[np.unique(across * (CELLS[1] + 1) + up, return_index=True)[1]]
            title = _("One case of each cell: zoom in for all")
            if self._is_ranked:
                title = _("The worst case of each cell: zoom in for all")
        self.set_labels(*self._titles[:2], title)
        if not np.array_equal(rows, self._drawn):
            self._drawn = rows
            self._crosses.setData(*self._points[:, rows[self._far[rows]]])
            for grade, item in enumerate(self._marks):
                item.opts["size"] = 10 if len(rows) <= 500 else 5
                item.setData(*self._points[:, rows[self._grades[rows] == grade]])

    def _pick(self, event: Any) -> None:
        box = self.plotItem.vb
        if event.button() == Qt.MouseButton.LeftButton and len(self._drawn):
            place = box.mapSceneToView(event.scenePos())
            offsets = self._points[:, self._drawn].T - (place.x(), place.y())
            gaps = np.hypot(*(offsets / box.viewPixelSize()).T)
            if gaps.min() <= PICKING_PIXELS:
                self.row_chosen.emit(int(self._drawn[gaps.argmin()]))
