"""The error of one training stage against its iterations, live or afterwards."""

import math
from array import array

import numpy as np
import pyqtgraph as pg

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import shown
from geoopt_gui.learning.model.trained import TrainedModel
from geoopt_gui.progress import CurvePoint, Stage
from geoopt_gui.ui.plots.plot import Plot, series_pen, shortened

# An error of exactly 0 has no place on a logarithmic axis.
LEAST_ERROR = 1e-12
MOST_POINTS = 600
MOST_NAMED = 7
# To a decade. An axis of whole decades would flatten a curve that falls by half.
STEPS = 4
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class ErrorPlot(Plot):
    """One colour for each target, on a logarithmic axis.

    While training, the ranges only widen, and in steps: ranging every frame slows training.
    """

    def __init__(self, stage: Stage) -> None:
        titles = {
            "swarm": (_("Iteration"), _("Swarm search")),
            "bp": (_("Epoch"), _("Back-propagation")),
        }
        steps, title = titles[stage]
        super().__init__(steps, _("MSE on scaled data"), title)
        self.stage = stage
        self.plotItem.getAxis("left").setWidth(62)
        self.put_legend_beside()
        self.histories: dict[str, dict[int, array[float]]] = {}
        self._curves: dict[str, pg.PlotCurveItem] = {}
        self._changed: set[str] = set()
        self._hint = self.add_text(0, 0, "")
        self.begin([], 100)

    def begin(self, labels: list[str], steps: int, width: int = 1) -> None:
        """Start afresh. `labels` fixes the order of the colours."""
        if labels != list(self._curves):  # a legend is slow to rebuild
            self.reset()
            self._curves = {}
            self._hint = self.add_text(0, 0, "")
        self.histories, self._changed = {}, set()
        self._decades: tuple[float, float] | None = None
        self._hint.setText("")
        self.plotItem.disableAutoRange()
        self.plotItem.setXRange(0, steps, padding=0.02)
        self._show_decades(-2, 0)
        for series, label in enumerate(labels):
            self._curve(label).setData([], pen=series_pen(series, width), antialias=width > 1)

    def show_hint(self, text: str) -> None:
        self._hint.setText(text)
        self._hint.setPos(self.plotItem.viewRect().center())

    def add(self, point: CurvePoint) -> None:
        """Keep a point for the next `redraw`. Each batch of networks has a line of its own."""
        batches = self.histories.setdefault(point.label, {})
        batches.setdefault(point.batch, array("d")).append(point.error)
        self._changed.add(point.label)

    def redraw(self) -> None:
        for label in self._changed:
            self._draw(label, [np.array(errors) for errors in self.histories[label].values()])
        self._changed.clear()

    def draw(self, model: TrainedModel) -> None:
        """Each committee's mean error over all of its runs."""
        means = {
            curve.label: curve.errors.mean(axis=0)
            for curve in model.log.curves
            if curve.stage == self.stage
        }
        self.begin(list(means), max([2, *map(len, means.values())]) - 1, width=2)
        for label, errors in means.items():
            self._draw(label, [errors])

    def _curve(self, label: str) -> pg.PlotCurveItem:
        if label not in self._curves:
            curve = pg.PlotCurveItem(pen=series_pen(len(self._curves), 1))
            self._curves[label] = curve
            self.plotItem.addItem(curve, ignoreBounds=True)
            if len(self._curves) <= MOST_NAMED:
                self.add_to_legend(curve, shortened(shown(label), 14))
        return self._curves[label]

    def _draw(self, label: str, histories: list[Floats]) -> None:
        steps = [
            np.linspace(0, len(errors) - 1, min(len(errors), MOST_POINTS)).round().astype(int)
            for errors in histories
        ]
        x = np.concatenate(steps)
        y = np.concatenate([errors[at] for errors, at in zip(histories, steps, strict=True)])
        y = np.log10(np.clip(np.nan_to_num(y, nan=np.inf), LEAST_ERROR, 1 / LEAST_ERROR))
        self._curve(label).setData(x, y, connect=np.roll(x, -1) > 0, skipFiniteCheck=True)
        low, high = (math.ceil(y.min() * STEPS) - 1) / STEPS, math.ceil(y.max() * STEPS) / STEPS
        if self._decades:
            low, high = min(low, self._decades[0]), max(high, self._decades[1])
        if (low, high) != self._decades:
            self._decades = low, high
            self._show_decades(low, high)

    def _show_decades(self, low: float, high: float) -> None:
        span = high - low
        factors = range(1, 10) if span <= 0.5 else (1, 2, 5) if span <= 2.5 else (1,)
        powers = range(math.floor(low), math.ceil(high) + 1, 1 + int(span) // 8)
        ticks = [
            (power + math.log10(factor), _tick(factor, power))
            for power in powers
            for factor in factors
        ]
        self.plotItem.getAxis("left").setTicks([ticks, []])
        self.plotItem.setYRange(low, high, padding=0.04)


def _tick(factor: int, power: int) -> str:
    if abs(power) <= 3:
        return f"{factor * 10.0**power:g}"
    return f"{factor}×10".removeprefix("1×") + str(power).translate(SUPERSCRIPTS)
