"""One input swept, the values of it that meet a goal, and each input moved in turn."""

import numpy as np
import pyqtgraph as pg

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Variable
from geoopt_gui.learning.model.prediction import Estimate
from geoopt_gui.project.physics.opinions import SecondOpinion
from geoopt_gui.project.questions.solve import Basis, Solved
from geoopt_gui.project.questions.sweep import Sweep, Tornado
from geoopt_gui.studies.study import long_title
from geoopt_gui.ui.plots.answer_plot import (
    CHECK,
    MODEL,
    AnswerPlot,
    class_colours,
    grade_symbol,
    runs,
)
from geoopt_gui.ui.plots.plot import tinted
from geoopt_gui.ui.theme import SERIES
from geoopt_gui.views.numbers import span
from geoopt_gui.views.questions.case import amount
from geoopt_gui.views.questions.what_if import tornado_measure

MOST_BARS = 14


class CurvePlot(AnswerPlot):
    """The model with its band, the classical check beside it, and unfamiliar stretches shaded."""

    def draw(self, sweep: Sweep) -> None:
        self.reset()
        (varied,), (x,), trials = sweep.varied, sweep.grids, sweep.trials
        estimate, opinion = trials.prediction.estimates[sweep.target], trials.opinion(sweep.target)
        study, is_category = sweep.case.study, bool(varied.variable.levels)
        label = (
            _("Confidence (%)") if estimate.target.levels else long_title(estimate.target, study)
        )
        self.set_labels(long_title(varied.variable, study), label)
        if estimate.probabilities is None:
            self._draw_number(x, estimate, opinion, sweep.case.level, is_category)
        else:
            self._draw_classes(x, estimate.target, estimate.probabilities, opinion, is_category)
        self.add_shade(x, trials.outside, _("Unlike the known cases"))
        if np.isfinite(varied.value):
            pen = pg.mkPen(self._scheme.muted, width=1.5)
            self.plotItem.addItem(pg.InfiniteLine(varied.value, pen=pen), ignoreBounds=True)
            self.add_to_legend(pg.PlotDataItem(pen=pen), _("This case"))
        for limit in sweep.case.expected(sweep.target).limits(sweep.case.thresholds):
            self.add_guide((0, limit))
        self.name_levels("bottom", varied.variable)
        self.plotItem.setXRange(x[0] - is_category / 2, x[-1] + is_category / 2, padding=0)

    def draw_solved(self, solved: Solved) -> None:
        sweep, goal = solved.sweep, solved.goal
        self.draw(sweep)
        is_class = bool(sweep.case.targets[sweep.target].levels)
        height = 50.0 if is_class else goal.value or 0
        if not is_class:
            self.add_guide((0, height))
            unseen = pg.ScatterPlotItem(sweep.grids[0][:1], [height], pen=None, brush=(0, 0, 0, 0))
            self.plotItem.addItem(unseen)  # keeps the goal in view
        looks: tuple[tuple[Basis, str, str, str], ...] = (
            ("estimate", MODEL, "d", _("Best estimate")),
            ("cautious", SERIES[3], "t1", _("Cautious value")),
            ("check", CHECK, "s", _("By the check")),
        )
        for basis, colour, symbol, name in looks:
            values = np.array([it.value for it in solved.crossings(basis)])
            if len(values):
                mark = 100 * sweep.case.level if is_class and basis == "cautious" else height
                self.add_marks(values, np.full(len(values), mark), colour, symbol, name, 14)

    def _draw_number(
        self,
        x: Floats,
        estimate: Estimate,
        opinion: SecondOpinion | None,
        level: float,
        is_category: bool,
    ) -> None:
        def add(y: Floats, colour: str, name: str) -> None:
            if is_category:
                self.add_marks(x, y, colour, "o", name)
            else:
                self.add_curve(x, y, colour, name, is_dashed=colour == CHECK)

        def add_band(low: Floats, high: Floats, colour: str, name: str) -> None:
            along = x
            if is_category:
                along, gap = (x[:, None] + [-0.2, 0.2, 0.3]).ravel(), np.full(len(x), np.nan)
                low, high = (np.column_stack([end, end, gap]).ravel() for end in (low, high))
            self.add_band(along, low, high, colour, name)

        add(estimate.values, MODEL, _("Model"))
        if estimate.low is not None and estimate.high is not None:
            name = _("{percent:g} % interval").format(percent=100 * level)
            add_band(estimate.low, estimate.high, MODEL, name)
        if opinion and opinion.is_range:
            add_band(opinion.low, opinion.high, CHECK, opinion.findings[0].title)
        elif opinion:
            add(opinion.low + bool(opinion.target.levels), CHECK, opinion.findings[0].title)

    def _draw_classes(
        self,
        x: Floats,
        target: Variable,
        shares: Floats,
        opinion: SecondOpinion | None,
        is_category: bool,
    ) -> None:
        """The check's classes are strips beneath the curves."""
        scale = opinion.target if opinion else target
        colours = class_colours(scale)
        for level, share in zip(target.levels, 100 * shares.T, strict=True):
            place = scale.levels.index(level)
            symbol = grade_symbol(place, len(colours))
            if not is_category:
                self.add_curve(x, share, colours[place])
            every = slice(None) if is_category else slice(2 * place % 10, None, 10)
            self.add_marks(x[every], share[every], colours[place], symbol, str(level), 9)
        edges = np.concatenate(
            [x[:1] - is_category / 2, (x[1:] + x[:-1]) / 2, x[-1:] + is_category / 2]
        )
        findings = opinion.findings if opinion else ()
        ticks = [(float(value), str(value)) for value in range(0, 101, 25)]
        for line, finding in enumerate(findings):
            height = -9.0 * (line + 1)
            for place, colour in enumerate(colours):
                for first, last in runs(finding.values == place):
                    left, right = edges[first], edges[last + 1]
                    self.add_bars(
                        tinted(colour, 110), x0=[left], x1=[right], y=[height], height=7.5
                    )
                    if last - first >= len(x) // 10:
                        self.add_text((left + right) / 2, height, str(scale.levels[place]))
            ticks.append((height, finding.title))
        self.plotItem.getAxis("left").setTicks([ticks, []])
        self.plotItem.setYRange(-9 * len(findings) - 4, 102, padding=0)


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
            known = np.nan_to_num(answers[:, end], nan=base)
            self.add_bars(colour, name, x0=base, x1=known, y=heights, height=0.3)
        heights = (places[:, None] + [-0.15, 0.15]).ravel()
        if np.isfinite(checks := tornado.checks[:MOST_BARS].ravel()).any():
            self.add_marks(checks, heights, CHECK, "d", _("Classical check"))
        if (outside := tornado.outside[:MOST_BARS].ravel() > 0).any():
            name = _("Unlike the known cases")
            self.add_marks(answers.ravel()[outside], heights[outside], self._scheme.text, "x", name)
        self.add_guide((base, 0), 90)
