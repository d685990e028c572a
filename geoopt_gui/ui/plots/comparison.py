"""The plots of a comparison."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyqtgraph as pg

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import _
from geoopt_gui.learning.comparison.folds import error_label
from geoopt_gui.learning.comparison.hidden_size import SizeSearch
from geoopt_gui.learning.comparison.ranking import Standing
from geoopt_gui.learning.comparison.record import Comparison
from geoopt_gui.ui.plots.convergence import LEAST_ERROR
from geoopt_gui.ui.plots.plot import Plot
from geoopt_gui.ui.theme import NEUTRAL, series_colour


class RankingPlot(Plot):
    """A dot for each fold's error, and a diamond for the whole. The leader is at the top."""

    def draw(self, standings: Sequence[Standing], error_name: str) -> None:
        self.reset()
        self.set_labels(error_name, "")
        self.plotItem.invertY()
        self.setMinimumHeight(max(150, 60 + len(standings) * self.fontMetrics().height()))
        self.set_categories("left", [standing.title for standing in standings])
        for place, standing in enumerate(standings):
            errors = standing.performance.fold_errors
            errors = errors[~np.isnan(errors)]
            colour = pg.mkColor(NEUTRAL if standing.is_behind else series_colour(0))
            faint = pg.mkColor(colour)
            faint.setAlpha(90)
            heights = place + np.linspace(-0.2, 0.2, len(errors))
            self.plotItem.addItem(
                pg.ScatterPlotItem(errors, heights, size=5, pen=None, brush=faint)
            )
            self.plotItem.addItem(
                pg.ScatterPlotItem(
                    [standing.error], [place], symbol="d", size=15, pen=None, brush=colour
                )
            )
        if standings:
            self.add_guide((standings[0].error, 0), 90)
            self.plotItem.setYRange(-0.6, len(standings) - 0.4, padding=0)


class OverlayPlot(Plot):
    """Each method's median training error. A point marks where BP takes over from a swarm."""

    def __init__(self) -> None:
        super().__init__(zoomable=True)
        self.plotItem.setLogMode(x=True, y=True)
        self.legend.setOffset((10, -10))

    def draw(self, comparison: Comparison, index: int, by_evaluations: bool) -> None:
        self.reset()
        # pyqtgraph's own labels run into each other.
        counts = [factor * 10**power for power in range(9) for factor in (1, 3)]
        self.plotItem.getAxis("bottom").setTicks([[(np.log10(it), f"{it:,}") for it in counts]])
        steps = _("Evaluations for each network") if by_evaluations else _("Iterations and epochs")
        self.set_labels(steps, _("Training error (the mean's is 1)"))
        courses = {
            entry.entrant.title: course
            for entry in comparison.finishers
            if (course := entry.performances[index].convergence)
        }
        self.legend.setColumnCount(1 + len(courses) // 5)
        for series, (title, course) in enumerate(courses.items()):
            stages = [
                [trace.evaluations if by_evaluations else trace.iterations, trace.errors]
                for trace in course.traces
            ]
            x, y = np.maximum(np.hstack(stages), np.array([[1], [LEAST_ERROR]]))
            self.add_line(x, y, series, title)
            if len(stages) > 1:
                handover = len(course.traces[0].errors)
                self.add_points([x[handover]], [y[handover]], series)
        if comparison.settings.common_goal:
            goal = np.log10(comparison.settings.common_goal)
            self.add_guide((0, goal))
            left = self.plotItem.vb.childrenBounds()[0]
            self.add_text(left[0] if left else 0, goal, _("Error goal"), anchor=(0, 0))


class SchedulePlot(Plot):
    def __init__(self, name: str, schedules: Mapping[str, Floats]) -> None:
        """`schedules` is by method. Methods with the same one share a line."""
        super().__init__(_("Iteration"), name)
        sharers: dict[tuple[float, ...], list[str]] = {}
        for title, values in schedules.items():
            sharers.setdefault(tuple(values), []).append(title)
        for series, (line, titles) in enumerate(sharers.items()):
            self.add_line(np.arange(len(line)) + 1, line, series, ", ".join(titles))


class SizePlot(Plot):
    """The error of each hidden size, with its standard error."""

    def draw(self, search: SizeSearch) -> None:
        self.reset()
        self.set_labels(_("Hidden nodes"), error_label(search.target))
        table = search.table().dropna(subset="error")
        sizes, errors = table["hidden"].to_numpy(), table["error"].to_numpy()
        heights = 2 * table["standard_error"].fillna(0).to_numpy()
        self.plotItem.addItem(pg.ErrorBarItem(x=sizes, y=errors, height=heights, pen=NEUTRAL))
        self.add_line(sizes, errors)
        self.add_points(sizes, errors)
        self.add_guide((search.size, 0), 90)
        self.plotItem.getAxis("bottom").setTicks([[(size, str(size)) for size in sizes], []])
