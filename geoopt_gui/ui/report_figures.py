"""The report's figures: the window's own plots, drawn off the screen."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

from PySide6.QtCore import QSize

from geoopt_gui.export.contents import Contents
from geoopt_gui.export.report.blocks import Figure, PlotRequest
from geoopt_gui.ground.objects.lines import LineMovement
from geoopt_gui.progress import Job, Progress, within
from geoopt_gui.ui.plots import ground_curves, pictures, station
from geoopt_gui.ui.plots.batch import CasesPlot
from geoopt_gui.ui.plots.chance import ChancePlot, CirclePlot
from geoopt_gui.ui.plots.comparison import AnswersPlot, OverlayPlot, RankingPlot
from geoopt_gui.ui.plots.convergence import ErrorPlot
from geoopt_gui.ui.plots.explanation import ComponentsPlot, ImportancePlot
from geoopt_gui.ui.plots.fit import AgreementPlot, ConfusionPlot, RocPlot
from geoopt_gui.ui.plots.ground_curves import SectionPlot
from geoopt_gui.ui.plots.ground_map import MapPlot
from geoopt_gui.ui.plots.plot import Plot
from geoopt_gui.ui.plots.printed_map import draw_station, draw_trough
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


def _draw_route(plot: ground_curves.ChainagePlot, movement: LineMovement, key: str) -> None:
    """Several stand above each other, so their chainages must line up."""
    plot.show_line(movement, key)
    plot.plotItem.getAxis("left").setWidth(64)
    plot.plotItem.layout.setContentsMargins(6, 8, _ROUTE_LEGEND, 6)


PLOTS: dict[str, tuple[Callable[[], Plot], Callable[..., object]]] = {
    "map": (MapPlot, draw_trough),
    "section": (SectionPlot, SectionPlot.show_section),
    "history": (ground_curves.HistoryPlot, ground_curves.HistoryPlot.show_history),
    "route": (ground_curves.ChainagePlot, _draw_route),
    "pegs": (station.StationPlan, draw_station),
    "peg_line": (station.LinePlot, station.LinePlot.show_line),
    "last_survey": (partial(station.LinePlot, False), station.LinePlot.show_line),
    "peg": (station.PegPlot, station.PegPlot.show_peg),
    "profile": (CasesPlot, CasesPlot.draw_profile),
    "case_map": (CasesPlot, CasesPlot.draw_map),
    "tornado": (TornadoPlot, TornadoPlot.draw),
    "curve": (CurvePlot, CurvePlot.draw),
    "contours": (ContourPlot, ContourPlot.draw),
    "solved": (CurvePlot, CurvePlot.draw_solved),
    "chance": (ChancePlot, ChancePlot.draw),
    "circle": (CirclePlot, CirclePlot.draw),
    "agreement": (AgreementPlot, AgreementPlot.draw),
    "confusion": (ConfusionPlot, ConfusionPlot.draw),
    "roc": (RocPlot, RocPlot.draw),
    "importance": (ImportancePlot, ImportancePlot.draw),
    "components": (ComponentsPlot, ComponentsPlot.draw),
    "swarm": (partial(ErrorPlot, "swarm"), ErrorPlot.draw),
    "bp": (partial(ErrorPlot, "bp"), ErrorPlot.draw),
    "ranking": (RankingPlot, RankingPlot.draw),
    "answers": (AnswersPlot, AnswersPlot.draw),
    "overlay": (OverlayPlot, OverlayPlot.draw_paper),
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
                make, fill = PLOTS[request.kind][0], partial(_fill, request, notice)
                drawing = pictures.rendering(make, fill, QSize(*SIZES[figure.shape]))
                picture = yield from within(drawing, number / len(figures), 1)
                encoded[number].append(encoder.submit(pictures.encode_png, picture))
    return [[png.result() for png in pngs] for pngs in encoded]


def _fill(request: PlotRequest, notice: str, plot: Plot) -> None:
    PLOTS[request.kind][1](plot, *request.data)
    if notice:
        left, _top, right, bottom = plot.plotItem.layout.getContentsMargins()
        plot.plotItem.layout.setContentsMargins(left, _MARK_HEIGHT, right, bottom)
    plot.setProperty(DEMONSTRATION, notice)
