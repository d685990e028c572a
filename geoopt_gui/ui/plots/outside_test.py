"""New cases' answers against their measured values."""

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import _
from geoopt_gui.learning.model.prediction import Estimate
from geoopt_gui.ui.plots.fit import MOST_POINTS
from geoopt_gui.ui.plots.plot import Plot


class CoveragePlot(Plot):
    """Predicted against measured, with the cases that their interval missed set apart."""

    def draw(self, estimate: Estimate, measured: Floats) -> None:
        name, predicted = estimate.target.caption, estimate.values
        rows = np.flatnonzero(~np.isnan(measured + predicted))
        title = _("Predicted against measured")
        if len(rows) > MOST_POINTS:  # evenly through the errors, so both extremes stay
            ranks = np.linspace(0, len(rows) - 1, MOST_POINTS).astype(int)
            rows = rows[np.argsort((predicted - measured)[rows])[ranks]]
            title = _("{title} (a selection)").format(title=title)
        self.reset()
        self.legend.setOffset((8, 4))
        labels = _("Measured {target}"), _("Predicted {target}")
        self.set_labels(labels[0].format(target=name), labels[1].format(target=name), title)
        self.add_guide(angle=45)
        low, high = np.array([estimate.low, estimate.high], float)
        for series, kind, flags in (
            (0, _("Inside the interval"), (low <= measured) & (measured <= high)),
            (3, _("Outside the interval"), (measured < low) | (measured > high)),
            (6, _("No interval"), np.isnan(low)),
        ):
            if len(chosen := rows[flags[rows]]):
                self.add_points(measured[chosen], predicted[chosen], series, kind)
        ends = np.min([measured[rows], predicted[rows]]), np.max([measured[rows], predicted[rows]])
        self.plotItem.setRange(xRange=ends, yRange=ends, padding=0.06)
