"""The chance of an event, and a slope's critical circle."""

import numpy as np
import pyqtgraph as pg

from geoopt_gui.i18n import _
from geoopt_gui.project.questions.chance import BishopChance, Chance
from geoopt_gui.ui.plots.answer_plot import CHECK, MODEL, AnswerPlot, class_colours
from geoopt_gui.ui.theme import NEUTRAL
from geoopt_gui.views.questions.case import percent
from geoopt_gui.views.questions.chance import curve_label, curve_table


class ChancePlot(AnswerPlot):
    """The chance at every limit, or the confidence in every class."""

    def draw(self, chance: Chance) -> None:
        table, target = curve_table(chance), chance.case.targets[chance.target]
        self.reset()
        self.set_labels(table.columns[0], curve_label(chance))
        self.plotItem.setYRange(0, 108 if target.levels else 100)
        if np.isnan(chance.chance) and not chance.bishop:
            return
        if not target.levels:
            for colour, name in zip((MODEL, CHECK), table.columns[1:], strict=False):
                self.add_curve(chance.limits, table[name].to_numpy(), colour, name, colour == CHECK)
            self.add_guide((chance.event.limit or 0, 0), 90)
        elif not np.isnan(chance.chance):
            places, colours = np.arange(len(table)), class_colours(target)
            look = {"width": 0.6, "brushes": colours, "pen": pg.mkPen(None)}
            self.plotItem.addItem(pg.BarGraphItem(x=places, height=100 * chance.curve, **look))
            self.name_levels("bottom", target)
            for place, share in enumerate(chance.curve):
                self.add_text(place, 100 * share, percent(share), (0.5, 1))


class CirclePlot(AnswerPlot):
    """A section through the slope with the mean inputs, at equal scales."""

    def draw(self, bishop: BishopChance) -> None:
        circle = bishop.circle
        self.reset()
        self.plotItem.setAspectLocked(True)
        title = _("Critical circle at the mean inputs: F = {factor:.2f}")
        self.set_labels(_("From the toe (m)"), _("Height (m)"), title.format(factor=circle.factor))
        (x, depth), ground = circle.arc, circle.ground
        edges = np.unique([*x, *ground[0, 1:3].clip(x[0], x[-1])])
        self.add_band(edges, np.interp(edges, x, depth), np.interp(edges, *ground), CHECK)
        self.add_curve(ground[0], ground[1], NEUTRAL)
        self.add_curve(x, depth, CHECK)
