"""Each input moved in turn."""

import numpy as np
import pyqtgraph as pg

from geoopt_gui.i18n import _
from geoopt_gui.project.questions.sweep import Tornado
from geoopt_gui.ui.plots.answer_plot import (
    CHECK,
    MODEL,
    AnswerPlot,
)
from geoopt_gui.ui.theme import SERIES
from geoopt_gui.views.numbers import span
from geoopt_gui.views.questions.case import amount
from geoopt_gui.views.questions.what_if import tornado_measure

MOST_BARS = 14


class TornadoPlot(AnswerPlot):
    """Bars from the case's own answer, the widest swing at the top."""

    def draw(self, tornado: Tornado) -> None:
        self.reset()
        self.plotItem.invertY()
        varied, scale = tornado.varied[:MOST_BARS], 100 if tornado.label else 1
        base, answers = scale * tornado.base, scale * tornado.answers[:MOST_BARS]
        places = np.arange(len(varied), dtype=float)
        self.set_labels(tornado_measure(tornado) + " (%)" * bool(tornado.label), "")
        names = [
            f"{it.variable.title}: " + span(*(amount(it.variable, end) for end in ends))
            for it, ends in zip(varied, tornado.ends, strict=False)
        ]
        self.set_categories("left", names)
        for end, (colour, name) in enumerate(
            ((MODEL, _("Input low")), (SERIES[1], _("Input high")))
        ):
            heights = places + 0.3 * end - 0.15
            look = {"height": 0.3, "brush": colour, "pen": pg.mkPen(None)}
            known = np.nan_to_num(answers[:, end], nan=base)
            self.plotItem.addItem(pg.BarGraphItem(x0=base, x1=known, y=heights, **look))
            self.add_swatch(colour, name)
        heights = (places[:, None] + [-0.15, 0.15]).ravel()
        if np.isfinite(checks := tornado.checks[:MOST_BARS].ravel()).any():
            self.add_marks(checks, heights, CHECK, "d", _("Classical check"))
        if (outside := tornado.outside[:MOST_BARS].ravel() > 0).any():
            name = _("Unlike the known cases")
            self.add_marks(answers.ravel()[outside], heights[outside], self._scheme.text, "x", name)
        self.add_guide((base, 0), 90)
