"""What drives a target: importance, response curves and principal components."""

from collections.abc import Sequence

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Variable
from geoopt_gui.ui.plots.answer_plot import class_colours, class_pen
from geoopt_gui.ui.plots.plot import Plot, shortened
from geoopt_gui.ui.theme import NEUTRAL, SERIES

MOST_BARS = 14


class ImportancePlot(Plot):
    """A bar for each input, as long as its effect on the error."""

    def draw(self, inputs: Sequence[Variable], target: Variable, growth: Floats) -> None:
        """`growth` is the share by which the error grows when each input is shuffled."""
        order = np.argsort(-growth, kind="stable")[:MOST_BARS]
        self.reset()
        self.set_labels(
            _("Growth in error when the input is shuffled (%)"),
            "",
            _("What drives {target}").format(target=target.title),
        )
        self.set_categories("left", [inputs[index].symbol for index in order])
        self.plotItem.invertY()
        self.add_bars(
            SERIES[0], x0=0, width=100 * growth[order], y=np.arange(len(order)), height=0.62
        )


class ResponsePlot(Plot):
    """The mean answer as one input changes."""

    def draw(self, varied: Variable, target: Variable, values: Floats, answers: Floats) -> None:
        """`answers` is (values,) for a number, and (values, levels) probabilities for a class."""
        self.reset()
        self.set_labels(
            varied.caption,
            _("Confidence") if target.levels else target.caption,
            _("Mean response of {target} to {input}").format(
                target=target.title, input=varied.symbol
            ),
        )
        self.put_legend_beside()
        add = self.add_points if varied.levels else self.add_line
        names = [shortened(str(level), 18) for level in target.levels] or [""]
        for series, curve in enumerate(answers.reshape(len(values), -1).T):
            item = add(values, curve, series, names[series])
            if target.graded and varied.levels:
                item.setSymbolBrush(class_colours(target)[series])
            elif target.graded:
                item.setPen(class_pen(target, series))
        if varied.levels:
            self.set_categories("bottom", [str(level) for level in varied.levels])
            self.plotItem.setXRange(-0.5, len(values) - 0.5)
        if target.levels:
            self.plotItem.setYRange(0, 1)


class ComponentsPlot(Plot):
    """Each principal component's share of the variance."""

    def draw(self, shares: Floats, kept: int) -> None:
        places = np.arange(len(shares))
        self.reset()
        self.put_legend_beside()
        self.set_labels(_("Component"), _("Share of variance (%)"), _("Principal components"))
        self.set_categories("bottom", [str(place + 1) for place in places])
        for name, part, colour in (
            (_("Kept"), places[:kept], SERIES[0]),
            (_("Dropped"), places[kept:], NEUTRAL),
        ):
            if len(part):
                self.add_bars(colour, name, x=part, height=100 * shares[part], width=0.62)
        self.add_line(places, 100 * np.cumsum(shares), 1, _("Cumulative"))
        self.plotItem.setYRange(0, 100)
