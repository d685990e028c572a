"""The report's figures: the window's own plots, drawn off the screen."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from geoopt_gui.export.contents import Contents
from geoopt_gui.export.report.chapters import Figure, Section
from geoopt_gui.ground.assessment import Assessment
from geoopt_gui.ground.trough.fields import QUANTITIES
from geoopt_gui.ground.trough.sections import TITLES
from geoopt_gui.i18n import _
from geoopt_gui.learning.comparison.folds import error_label
from geoopt_gui.learning.comparison.ranking import ranking
from geoopt_gui.learning.comparison.record import Comparison
from geoopt_gui.learning.evaluation.explanation import principal_components
from geoopt_gui.learning.evaluation.scores import confusion_matrix
from geoopt_gui.learning.model.head import likeliest
from geoopt_gui.learning.model.trained import TrainedModel
from geoopt_gui.progress import Job, Progress, within
from geoopt_gui.project.questions.replies import Replies
from geoopt_gui.project.questions.sweep import Tornado
from geoopt_gui.ui.plots import pictures
from geoopt_gui.ui.plots.batch import CasesPlot
from geoopt_gui.ui.plots.chance import ChancePlot, CirclePlot
from geoopt_gui.ui.plots.comparison import RankingPlot
from geoopt_gui.ui.plots.convergence import ErrorPlot
from geoopt_gui.ui.plots.explanation import ComponentsPlot, ImportancePlot
from geoopt_gui.ui.plots.fit import AgreementPlot, ConfusionPlot
from geoopt_gui.ui.plots.ground_map import MapPlot
from geoopt_gui.ui.plots.ground_section import SectionPlot
from geoopt_gui.ui.plots.plot import Plot
from geoopt_gui.ui.plots.roc import RocPlot
from geoopt_gui.ui.plots.station import LinePlot
from geoopt_gui.ui.plots.sweep_curve import CurvePlot
from geoopt_gui.ui.plots.sweep_map import ContourPlot
from geoopt_gui.ui.plots.tornado import TornadoPlot
from geoopt_gui.ui.widgets.notices import DEMONSTRATION
from geoopt_gui.views.review import Review
from geoopt_gui.views.station.account import StationAccount

_MOST_SURVEY_LINES = 4
HALF, WIDE, MAP = (380, 290), (760, 290), (760, 500)


@dataclass(frozen=True)
class _Drawing:
    """One plot of a figure, yet to be drawn: `draw` is a method of `kind`, and is given `data`."""

    kind: Callable[[], Plot]
    draw: Callable[..., object]
    data: tuple[Any, ...]

    def plot(self, synthetic: bool) -> Plot:
        plot = self.kind()
        plot.setProperty(DEMONSTRATION, synthetic)
        self.draw(plot, *self.data)
        return plot


_Plan = tuple[Section, str, list[_Drawing]]


def report_figures(contents: Contents) -> Job[list[Figure]]:
    """It may run on any thread, once there is an application."""
    plans, figures, text = list(_plans(contents)), [], _("Drawing the figures")
    for number, (section, caption, panels) in enumerate(plans):
        size = HALF if len(panels) > 1 else MAP if panels[0].kind is MapPlot else WIDE
        done, images = number / len(plans), []
        for panel in panels:
            yield Progress(done, text)
            job = pictures.rendering(partial(panel.plot, contents.synthetic), *size)
            images.append((yield from within(job, done, done, text)))
        figures.append(Figure(section, caption, tuple(images)))
    return figures


def _plans(contents: Contents) -> Iterator[_Plan]:
    if contents.review:
        yield from _training(contents.review.model)
        yield from _targets(contents.review)
    yield from _replies(contents.replies)
    if contents.project.comparison:
        yield from _comparison(contents.project.comparison)
    if contents.ground:
        yield from _ground(contents.ground)
    for account in contents.stations:
        yield from _back_analysis(account)


def _training(model: TrainedModel) -> Iterator[_Plan]:
    if components := principal_components(model):
        data = components.shares, components.loadings.shape[1]
        caption = _("The variance held by each principal component")
        yield "method", caption, [_Drawing(ComponentsPlot, ComponentsPlot.draw, data)]
    stages = dict.fromkeys(curve.stage for curve in model.log.curves)
    panels = [_Drawing(partial(ErrorPlot, stage), ErrorPlot.draw, (model,)) for stage in stages]
    if panels:
        yield "method", _("The training error, averaged over the networks"), panels


def _targets(review: Review) -> Iterator[_Plan]:
    cases = review.model.cases
    for index in sorted(set(review.score_targets)) if review.model.has_cases else ():
        target, answers = cases.targets[index], review.answers[index]
        panels = [_Drawing(AgreementPlot, AgreementPlot.draw, (cases, index, answers))]
        if target.levels:
            counts = confusion_matrix(cases.y[:, index], likeliest(answers), len(target.levels))
            panels = [_Drawing(ConfusionPlot, ConfusionPlot.draw, (target, counts))]
            panels.append(_Drawing(RocPlot, RocPlot.draw, (cases, index, answers)))
        if review.model.validated:
            data = cases.inputs, target, review.model.scorecards[index].importances
            panels.append(_Drawing(ImportancePlot, ImportancePlot.draw, data))
        yield "scores", _("{target} on unseen cases").format(target=target.title), panels


def _replies(replies: Replies) -> Iterator[_Plan]:
    batch, what_if, solved, chance = replies.batch, replies.what_if, replies.solved, replies.chance
    if batch and batch.overview.chainage:
        drawing = _Drawing(CasesPlot, CasesPlot.draw_profile, (batch,))
        yield "predictions", _("The cases along the chainage"), [drawing]
    if batch and batch.overview.east and batch.overview.north:
        drawing = _Drawing(CasesPlot, CasesPlot.draw_map, (batch,))
        yield "predictions", _("The cases on the map"), [drawing]
    if isinstance(what_if, Tornado):
        yield "questions", _("Tornado"), [_Drawing(TornadoPlot, TornadoPlot.draw, (what_if,))]
    elif what_if:
        kind = CurvePlot if len(what_if.varied) == 1 else ContourPlot
        yield "questions", _("What if"), [_Drawing(kind, kind.draw, (what_if,))]
    if solved:
        yield (
            "questions",
            _("Value needed"),
            [_Drawing(CurvePlot, CurvePlot.draw_solved, (solved,))],
        )
    if chance:
        panels = [_Drawing(ChancePlot, ChancePlot.draw, (chance,))]
        if chance.bishop:
            panels.append(_Drawing(CirclePlot, CirclePlot.draw, (chance.bishop,)))
        yield "questions", _("How likely"), panels


def _comparison(comparison: Comparison) -> Iterator[_Plan]:
    for index, target in enumerate(comparison.targets):
        data = ranking(comparison, index), error_label(target)
        caption = _("Methods compared on {target}").format(target=target.title)
        yield "comparison", caption, [_Drawing(RankingPlot, RankingPlot.draw, data)]


def _ground(assessment: Assessment) -> Iterator[_Plan]:
    caption = _("Subsidence of the settled trough, with the lines of the sections")
    yield "ground", caption, [_Drawing(MapPlot, _draw_map, (assessment,))]
    for name, section in assessment.sections.items():
        # One legend serves them all, and this quantity leaves room for it.
        panels = [
            _Drawing(SectionPlot, SectionPlot.show_section, (section, key, key == "tilt"))
            for key in QUANTITIES
        ]
        yield "ground", _(TITLES[name]), panels


def _draw_map(plot: MapPlot, assessment: Assessment) -> None:
    plot.show_trough(assessment)
    for section in assessment.sections.values():
        plot.show_line(section.points[[0, -1]])
    for item in plot.plotItem.items:
        if isinstance(item, pg.PlotCurveItem) and item.opts["pen"].style() == Qt.PenStyle.SolidLine:
            item.setSegmentedLineMode("on")  # as one long path, contours are slow at 300 dpi


def _back_analysis(account: StationAccount) -> Iterator[_Plan]:
    survey = account.survey
    dates = list(range(survey.has_baseline, len(survey.times)))
    for line in survey.lines[:_MOST_SURVEY_LINES]:
        keys = ("W", "U") if np.isfinite(survey.measured[:, line.pegs, 1:]).any() else ("W",)
        for key in keys:
            drawing = _Drawing(LinePlot, LinePlot.show_line, (account, line, key, dates))
            yield "back_analysis", _("The survey and its fit"), [drawing]
