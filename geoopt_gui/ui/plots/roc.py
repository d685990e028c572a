"""How many cases of a class are found, against the false alarms that it costs."""

import numpy as np
import pyqtgraph as pg

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Cases
from geoopt_gui.learning.evaluation.scores import answered, roc_curve
from geoopt_gui.ui.plots.answer_plot import class_pen
from geoopt_gui.ui.plots.plot import shortened
from geoopt_gui.ui.plots.square import SquarePlot

MOST_POINTS = 400
MOST_CLASSES = 8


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
        shown = np.argsort(-counts, kind="stable")[: min(MOST_CLASSES, np.count_nonzero(counts))]
        for level in sorted(shown):
            points = 100 * np.array(roc_curve(measured == level, probabilities[rows, level]))
            kept = np.linspace(0, points.shape[1] - 1, min(points.shape[1], MOST_POINTS))
            curve = pg.PlotCurveItem(
                *points[:, kept.astype(int)], pen=class_pen(cases.targets[target], level)
            )
            self.plotItem.addItem(curve)
            self.add_to_legend(curve, shortened(str(levels[level]), 14))
        self.plotItem.setRange(xRange=(0, 100), yRange=(0, 100), padding=0.03)
