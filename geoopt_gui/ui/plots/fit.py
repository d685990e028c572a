"""Measured against predicted: the agreement, the residuals, and the confusion of classes."""

from collections.abc import Iterator

import numpy as np
import pyqtgraph as pg

from geoopt_gui.arrays import Flags, Floats, Ints
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Cases, Variable
from geoopt_gui.ui.plots.plot import Plot
from geoopt_gui.ui.plots.square import SquarePlot
from geoopt_gui.ui.theme import SERIES

MOST_POINTS = 1500
MOST_COUNTED_CLASSES = 16
MOST_LETTERS_ACROSS = 56


class AgreementPlot(SquarePlot):
    """Predicted against measured, to one scale, with the line on which they would agree."""

    def draw(self, cases: Cases, target: int, predicted: Floats) -> None:
        measured, name = cases.y[:, target], cases.targets[target].caption
        self.reset()
        self.legend.setOffset((8, 4))
        self.set_labels(
            _("Measured {target}").format(target=name),
            _("Predicted {target}").format(target=name),
            _title(_("Predicted against measured"), predicted - measured),
        )
        self.add_guide(angle=45)
        for series, kind, rows in _kinds_of_row(cases, predicted - measured):
            self.add_points(measured[rows], predicted[rows], series, kind)
        ends = np.nanmin([measured, predicted]), np.nanmax([measured, predicted])
        self.plotItem.setRange(xRange=ends, yRange=ends, padding=0.06)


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
        rows = np.flatnonzero(chosen & ~np.isnan(residuals))
        if len(rows) > MOST_POINTS:  # evenly through the residuals, so both extremes stay
            ranks = np.linspace(0, len(rows) - 1, MOST_POINTS).astype(int)
            rows = rows[np.argsort(residuals[rows])[ranks]]
        if len(rows):
            yield series, name, rows
