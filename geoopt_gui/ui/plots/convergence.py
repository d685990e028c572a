"""The error of one training stage against its iterations, live or afterwards."""

import math
from array import array

import numpy as np
import pyqtgraph as pg

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import symbol_title
from geoopt_gui.learning.model.trained import TrainedModel
from geoopt_gui.progress import CurveSegment, Stage
from geoopt_gui.ui.plots.plot import Plot, series_pen, shortened

# An error of exactly 0 has no place on a logarithmic axis.
LEAST_ERROR = 1e-12
MOST_POINTS = 600
MOST_NAMED = 7
# In decades: the steps by which a live range widens, and the narrowest range of a finished curve.
STEP, LEAST_SPAN = 0.25, 0.1
LEAST_TICKS = 4
TICK_SERIES = (
    (1,),
    (1, 2, 5),
    (1, 1.5, 2, 3, 5, 7),
    range(1, 10),
    np.arange(1, 10, 0.5),
    np.arange(1, 10, 0.1),
)
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class ErrorPlot(Plot):
    """One colour for each target, on a logarithmic axis.

    While training, the range only widens, and in steps: ranging every frame slows training.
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
        self._reach: tuple[float, float] | None = None
        self._hint.setText("")
        self.plotItem.disableAutoRange()
        self.plotItem.setXRange(0, steps, padding=0.02)
        self._show_range(-2, 0)
        for series, label in enumerate(labels):
            self._curve(label).setData([], pen=series_pen(series, width), antialias=width > 1)

    def show_hint(self, text: str) -> None:
        self._hint.setText(text)
        self._hint.setPos(self.plotItem.viewRect().center())

    def add(self, segment: CurveSegment) -> None:
        """Keep it for the next `redraw`. Each batch of networks has a line of its own."""
        batches = self.histories.setdefault(segment.label, {})
        batches.setdefault(segment.batch, array("d")).extend(segment.errors)
        self._changed.add(segment.label)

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
        if means:
            shown_errors = np.concatenate([curve.getData()[1] for curve in self._curves.values()])
            middle = (shown_errors.min() + shown_errors.max()) / 2
            half = max(np.ptp(shown_errors), LEAST_SPAN) / 2
            self._show_range(middle - half, middle + half)

    def _curve(self, label: str) -> pg.PlotCurveItem:
        if label not in self._curves:
            curve = pg.PlotCurveItem(pen=series_pen(len(self._curves), 1))
            self._curves[label] = curve
            self.plotItem.addItem(curve, ignoreBounds=True)
            if len(self._curves) <= MOST_NAMED:
                self.add_to_legend(curve, shortened(symbol_title(label), 14))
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
        low, high = (math.ceil(y.min() / STEP) - 1) * STEP, math.ceil(y.max() / STEP) * STEP
        if self._reach:
            low, high = min(low, self._reach[0]), max(high, self._reach[1])
        if (low, high) != self._reach:
            self._reach = low, high
            self._show_range(low, high)

    def _show_range(self, low: float, high: float) -> None:
        self.plotItem.getAxis("left").setTicks([log_ticks(low, high), []])
        self.plotItem.setYRange(low, high, padding=0.04)


def log_ticks(low: float, high: float) -> list[tuple[float, str]]:
    """Round values between two powers of ten: the sparsest series that gives enough of them."""
    powers = range(math.floor(low), math.ceil(high) + 1, 1 + int(high - low) // 8)
    for factors in TICK_SERIES:
        ticks = [(power + math.log10(it), _tick(it, power)) for power in powers for it in factors]
        ticks = [tick for tick in ticks if low - 1e-9 <= tick[0] <= high + 1e-9]
        if len(ticks) >= LEAST_TICKS:
            break
    return ticks


def _tick(factor: float, power: int) -> str:
    if abs(power) <= 3:
        return f"{factor * 10.0**power:g}"
    return f"{factor:g}×10".removeprefix("1×") + str(power).translate(SUPERSCRIPTS)
