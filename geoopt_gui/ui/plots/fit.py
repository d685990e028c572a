"""Measured against predicted: agreement, residuals, coverage, confusion and ROC curves."""

from collections.abc import Iterator

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, QSizeF

from geoopt_gui.arrays import Flags, Floats, Ints
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Cases, Variable
from geoopt_gui.learning.evaluation.scores import answered, roc_curve
from geoopt_gui.learning.model.prediction import Estimate
from geoopt_gui.ui.plots.answer_plot import class_pen
from geoopt_gui.ui.plots.plot import Plot, shortened
from geoopt_gui.ui.theme import SERIES

MOST_POINTS = 1500
MOST_COUNTED_CLASSES = 16
MOST_LETTERS_ACROSS = 56
MOST_ROC_POINTS = 400
MOST_ROC_CURVES = 8


class SquarePlot(Plot):
    """A plot whose axes are equally long, in the middle of its widget."""

    is_square = True

    def __init__(self) -> None:
        super().__init__()
        # The room that the axes' labels take is known only once they have been painted.
        self.scene().sigPrepareForPaint.connect(self._square_up)

    def _square_up(self) -> None:
        item, room = self.plotItem, QRectF(self.rect())
        item.layout.activate()
        around = item.size() - item.vb.size()
        side = min(room.width() - around.width(), room.height() - around.height())
        square = QRectF(room.topLeft(), around + QSizeF(side, side))
        square.moveCenter(room.center())
        item.setGeometry(square)
        item.layout.activate()


class AgreementPlot(SquarePlot):
    """Predicted against measured, to one scale, with the line on which they would agree."""

    def draw(self, cases: Cases, target: int, predicted: Floats) -> None:
        measured = cases.y[:, target]
        _set_up_agreement(self, cases.targets[target], measured, predicted)
        for series, kind, rows in _kinds_of_row(cases, predicted - measured):
            self.add_points(measured[rows], predicted[rows], series, kind)


class ResidualPlot(SquarePlot):
    """What each prediction missed by."""

    def draw(self, cases: Cases, target: int, predicted: Floats) -> None:
        variable, residuals = cases.targets[target], cases.y[:, target] - predicted
        unit = f" ({variable.unit})" if variable.unit else ""
        self.reset()
        self.set_labels(
            _("Predicted {target}").format(target=variable.caption),
            _("Measured − predicted") + unit,
            _title(_("Residuals"), residuals),
        )
        self.add_guide()
        for series, _kind, rows in _kinds_of_row(cases, residuals):
            self.add_points(predicted[rows], residuals[rows], series)
        reach = float(np.fmax.reduce(np.abs(residuals), initial=0)) or 1
        self.plotItem.setYRange(-reach, reach, padding=0.06)


class ConfusionPlot(Plot):
    """How many cases of each class were put in each."""

    def draw(self, target: Variable, counts: Ints) -> None:
        """`counts` has a row for each measured class and a column for each predicted one."""
        names = [str(level) for level in target.levels]
        self.reset()
        self.set_labels(_("Predicted class"), _("Measured class"), _("Confusion matrix (cases)"))
        if len(names) * max(map(len, names)) <= MOST_LETTERS_ACROSS:
            self.set_categories("left", names)
            self.set_categories("bottom", names)
        else:
            self.set_categories("left", [f"{name} [{at}]" for at, name in enumerate(names, 1)])
            self.set_categories("bottom", [f"[{at + 1}]" for at in range(len(names))])
        # One hue, fading to nothing, reads on white and on dark alike.
        shades = np.empty((*counts.shape, 4), np.uint8)
        shades[...] = pg.mkColor(SERIES[0]).getRgb()
        shades[..., 3] = 10 + 165 * counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        image = pg.ImageItem(shades, axisOrder="row-major", levels=(0, 255))
        image.setPos(-0.5, -0.5)
        self.plotItem.addItem(image)
        if len(names) <= MOST_COUNTED_CLASSES:
            for (measured, predicted), count in np.ndenumerate(counts):
                self.add_text(predicted, measured, str(count))
        ends = -0.5, len(names) - 0.5
        self.plotItem.invertY()
        self.plotItem.setRange(xRange=ends, yRange=ends, padding=0)


class CoveragePlot(Plot):
    """Predicted against measured, with the cases that their interval missed set apart."""

    def draw(self, estimate: Estimate, measured: Floats) -> None:
        predicted = estimate.values
        rows = _selection(np.flatnonzero(~np.isnan(measured + predicted)), predicted - measured)
        _set_up_agreement(self, estimate.target, measured, predicted)
        low, high = np.array([estimate.low, estimate.high], float)
        for series, kind, flags in (
            (0, _("Inside the interval"), (low <= measured) & (measured <= high)),
            (3, _("Outside the interval"), (measured < low) | (measured > high)),
            (6, _("No interval"), np.isnan(low)),
        ):
            if len(chosen := rows[flags[rows]]):
                self.add_points(measured[chosen], predicted[chosen], series, kind)


class RocPlot(SquarePlot):
    """The ROC curve of each class against the rest. Of many classes it shows the commonest."""

    def draw(self, cases: Cases, target: int, probabilities: Floats) -> None:
        rows = answered(cases.y[:, target], probabilities)
        measured, levels = cases.y[rows, target].astype(int), cases.targets[target].levels
        self.reset()
        self.legend.setOffset((-8, -8))
        self.set_labels(_("False alarm rate (%)"), _("Recall (%)"), _("ROC curves"))
        self.add_guide(angle=45)
        counts = np.bincount(measured)
        shown = np.argsort(-counts, kind="stable")[: min(MOST_ROC_CURVES, np.count_nonzero(counts))]
        for level in sorted(shown):
            points = 100 * np.array(roc_curve(measured == level, probabilities[rows, level]))
            kept = np.linspace(0, points.shape[1] - 1, min(points.shape[1], MOST_ROC_POINTS))
            curve = pg.PlotCurveItem(
                *points[:, kept.astype(int)], pen=class_pen(cases.targets[target], level)
            )
            self.plotItem.addItem(curve)
            self.add_to_legend(curve, shortened(str(levels[level]), 14))
        self.plotItem.setRange(xRange=(0, 100), yRange=(0, 100), padding=0.03)


def _set_up_agreement(plot: Plot, target: Variable, measured: Floats, predicted: Floats) -> None:
    plot.reset()
    plot.legend.setOffset((8, 4))
    plot.set_labels(
        _("Measured {target}").format(target=target.caption),
        _("Predicted {target}").format(target=target.caption),
        _title(_("Predicted against measured"), predicted - measured),
    )
    plot.add_guide(angle=45)
    pairs = np.array([measured, predicted])[:, ~np.isnan(measured + predicted)]
    if pairs.size:
        ends = pairs.min(), pairs.max()
        plot.plotItem.setRange(xRange=ends, yRange=ends, padding=0.06)


def _selection(rows: Ints, residuals: Floats) -> Ints:
    """Of too many rows, some taken evenly through the residuals, so that both extremes stay."""
    if len(rows) <= MOST_POINTS:
        return rows
    return rows[np.argsort(residuals[rows])[np.linspace(0, len(rows) - 1, MOST_POINTS).astype(int)]]


def _title(title: str, residuals: Floats) -> str:
    count = np.sum(~np.isnan(residuals))
    return title if count <= MOST_POINTS else _("{title} (a selection)").format(title=title)


def _kinds_of_row(cases: Cases, residuals: Floats) -> Iterator[tuple[int, str, Ints]]:
    """Each kind's series, its name if there are other kinds, and the rows to draw."""
    usual = cases.trains
    kinds: list[tuple[int, str, Flags]] = [
        (0, "" if usual.all() else _("Cross-validated"), usual),
        (1, _("Held out"), cases.held_out),
        (3, _("Poor fit"), cases.poor_fit),
    ]
    for series, name, chosen in kinds:
        if len(rows := _selection(np.flatnonzero(chosen & ~np.isnan(residuals)), residuals)):
            yield series, name, rows
