"""The report's figures: the window's own plots, drawn off the screen."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any

from geoopt_gui.export.contents import Contents
from geoopt_gui.export.report.blocks import Figure, PlotRequest
from geoopt_gui.ground.objects.lines import LineMovement
from geoopt_gui.learning.model.trained import TrainedModel
from geoopt_gui.progress import Job, Progress, within
from geoopt_gui.ui.plots import ground_curves, pictures, station
from geoopt_gui.ui.plots.batch import CasesPlot
from geoopt_gui.ui.plots.chance import ChancePlot, CirclePlot
from geoopt_gui.ui.plots.comparison import AnswersPlot, OverlayPlot, RankingPlot
from geoopt_gui.ui.plots.convergence import ErrorPlot
from geoopt_gui.ui.plots.explanation import ComponentsPlot, ImportancePlot
from geoopt_gui.ui.plots.fit import AgreementPlot, ConfusionPlot, RocPlot
from geoopt_gui.ui.plots.ground_curves import SectionPlot
from geoopt_gui.ui.plots.plot import Plot
from geoopt_gui.ui.plots.printed_map import station_map, trough_map
from geoopt_gui.ui.plots.sweep_curve import CurvePlot, TornadoPlot
from geoopt_gui.ui.plots.sweep_map import ContourPlot
from geoopt_gui.ui.widgets.notices import DEMONSTRATION
from geoopt_gui.views.demonstration import demonstration_notice

SIZES = {
    "half": (420, 260),
    "square": (420, 370),
    "wide": (840, 360),
    "strip": (840, 230),
    "map": (840, 560),
}
_MARK_HEIGHT, _ROUTE_LEGEND = 20, 190


def _drawn(make: Callable[[], Plot], method: Callable[..., object]) -> Callable[..., Plot]:
    def plotted(*data: Any) -> Plot:
        plot = make()
        method(plot, *data)
        return plot

    return plotted


def _error_plot(stage: Any, model: TrainedModel) -> Plot:
    return _drawn(partial(ErrorPlot, stage), ErrorPlot.draw)(model)


def _route_plot(movement: LineMovement, key: str) -> Plot:
    """Several stand above each other, so their chainages must line up."""
    plot = ground_curves.ChainagePlot()
    plot.show_line(movement, key)
    plot.plotItem.getAxis("left").setWidth(64)
    plot.plotItem.layout.setContentsMargins(6, 8, _ROUTE_LEGEND, 6)
    return plot


PLOTS: dict[str, Callable[..., Plot]] = {
    "map": trough_map,
    "section": _drawn(SectionPlot, SectionPlot.show_section),
    "history": _drawn(ground_curves.HistoryPlot, ground_curves.HistoryPlot.show_history),
    "route": _route_plot,
    "pegs": station_map,
    "peg_line": _drawn(station.LinePlot, station.LinePlot.show_line),
    "last_survey": _drawn(partial(station.LinePlot, False), station.LinePlot.show_line),
    "peg": _drawn(station.PegPlot, station.PegPlot.show_peg),
    "profile": _drawn(CasesPlot, CasesPlot.draw_profile),
    "case_map": _drawn(CasesPlot, CasesPlot.draw_map),
    "tornado": _drawn(TornadoPlot, TornadoPlot.draw),
    "curve": _drawn(CurvePlot, CurvePlot.draw),
    "contours": _drawn(ContourPlot, ContourPlot.draw),
    "solved": _drawn(CurvePlot, CurvePlot.draw_solved),
    "chance": _drawn(ChancePlot, ChancePlot.draw),
    "circle": _drawn(CirclePlot, CirclePlot.draw),
    "agreement": _drawn(AgreementPlot, AgreementPlot.draw),
    "confusion": _drawn(ConfusionPlot, ConfusionPlot.draw),
    "roc": _drawn(RocPlot, RocPlot.draw),
    "importance": _drawn(ImportancePlot, ImportancePlot.draw),
    "components": _drawn(ComponentsPlot, ComponentsPlot.draw),
    "error": _error_plot,
    "ranking": _drawn(RankingPlot, RankingPlot.draw),
    "answers": _drawn(AnswersPlot, AnswersPlot.draw),
    "overlay": _drawn(OverlayPlot, OverlayPlot.draw_paper),
}


def draw(figures: Sequence[Figure], contents: Contents) -> Job[list[list[bytes]]]:
    """The PNGs of each figure. In the window, it may run on any thread."""
    pictures.ensure_application()
    notice = demonstration_notice(contents.from_standard) if contents.synthetic else ""
    encoded: list[list[Future[bytes]]] = [[] for _figure in figures]
    # Encoding takes a third of a report's time, and can go on while the next plot is drawn.
    with ThreadPoolExecutor(1) as encoder:
        for number, figure in enumerate(figures):
            for request in figure.drawings:
                yield Progress(number / len(figures))
                drawing = pictures.rendering(partial(_plot, request, notice), *SIZES[figure.shape])
                picture = yield from within(drawing, number / len(figures), 1)
                encoded[number].append(encoder.submit(pictures.encode_png, picture))
    return [[png.result() for png in pngs] for pngs in encoded]


def _plot(drawing: PlotRequest, notice: str) -> Plot:
    plot = PLOTS[drawing.kind](*drawing.data)
    if notice:
        left, _top, right, bottom = plot.plotItem.layout.getContentsMargins()
        plot.plotItem.layout.setContentsMargins(left, _MARK_HEIGHT, right, bottom)
    plot.setProperty(DEMONSTRATION, notice)
    return plot
