"""The plots of a comparison."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyqtgraph as pg

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import _
from geoopt_gui.learning.comparison.folds import error_label
from geoopt_gui.learning.comparison.hidden_size import SizeSearch
from geoopt_gui.learning.comparison.ranking import Standing
from geoopt_gui.learning.comparison.record import Comparison, Convergence
from geoopt_gui.learning.comparison.reproduction import Reproduction, nearest_levels
from geoopt_gui.studies.papers import PAPERS
from geoopt_gui.ui.plots.convergence import LEAST_ERROR, log_ticks
from geoopt_gui.ui.plots.plot import Plot, tinted
from geoopt_gui.ui.theme import NEUTRAL, series_colour

# Of the mean's error: below this a network only learns its rows by heart.
FLATTENING = 1e-3
MOST_LABELS = 16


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
            heights = place + np.linspace(-0.2, 0.2, len(errors))
            folds = pg.ScatterPlotItem(errors, heights, size=5, pen=None, brush=tinted(colour, 90))
            self.plotItem.addItem(folds)
            self.add_points(
                [standing.error], [place], symbol="d", symbolSize=15, symbolBrush=colour
            )
        if standings:
            self.add_guide((standings[0].error, 0), 90)
            self.plotItem.setYRange(-0.6, len(standings) - 0.4, padding=0)


class OverlayPlot(Plot):
    """Each method's median training error. A point marks where BP takes over from a swarm."""

    def __init__(self) -> None:
        super().__init__(zoomable=True)
        self.plotItem.setLogMode(x=True, y=True)
        self.plotItem.getAxis("left").setWidth(62)
        self.put_legend_beside()

    def draw(self, comparison: Comparison, index: int, by_evaluations: bool) -> None:
        courses = {
            entry.entrant.title: course
            for entry in comparison.finished
            if (course := entry.performances[index].convergence)
        }
        self._draw(courses, comparison.settings.common_goal, by_evaluations)

    def draw_paper(self, result: Reproduction, index: int) -> None:
        networks = (method for method in result.finished if method.courses)
        courses = {it.entrant.title: it.courses[index].convergence for it in networks}
        has_goal = "iterations_to_goal" in PAPERS[result.study].scores
        self._draw(courses, result.goal * has_goal, by_evaluations=False)

    def _draw(self, courses: Mapping[str, Convergence], goal: float, by_evaluations: bool) -> None:
        self.reset()
        # pyqtgraph's own labels run into each other.
        counts = [factor * 10**power for power in range(9) for factor in (1, 3)]
        self.plotItem.getAxis("bottom").setTicks([[(np.log10(it), f"{it:,}") for it in counts]])
        steps = _("Evaluations for each network") if by_evaluations else _("Iterations and epochs")
        self.set_labels(steps, _("Training error (the mean's is 1)"))
        heights = [goal] if goal else []
        for series, (title, course) in enumerate(courses.items()):
            stages = [
                [trace.evaluations if by_evaluations else trace.iterations, trace.errors]
                for trace in course.traces
            ]
            x, y = np.maximum(np.hstack(stages), np.array([[1], [LEAST_ERROR]]))
            heights += [y.min(), y.max()]
            self.add_line(x, y, series, title)
            if len(stages) > 1:
                handover = len(course.traces[0].errors)
                self.add_points([x[handover]], [y[handover]], series)
        if goal:
            self.add_guide((0, np.log10(goal)))
            left = self.plotItem.vb.childrenBounds()[0]
            self.add_text(left[0] if left else 0, np.log10(goal), _("Error goal"), anchor=(0, 0))
        if heights:
            self._fit_errors(min(heights), max(heights))

    def _fit_errors(self, least: float, most: float) -> None:
        """The axis ends where the curves do, unless one falls so far as to flatten the others."""
        low, high = np.log10(max(least, FLATTENING * min(most, 1))), np.log10(most)
        self.plotItem.getAxis("left").setTicks([log_ticks(low, high), []])
        self.plotItem.setYRange(low, high, padding=0.04)


class AnswersPlot(Plot):
    """Each method's answer for each test case, beside the measured value."""

    def __init__(self) -> None:
        super().__init__()
        self.put_legend_beside()

    def draw(self, result: Reproduction, index: int) -> None:
        self.reset()
        cases, target = result.cases, result.cases.targets[index]
        self.set_labels(_("Test case, by its row"), target.caption)
        places, methods = np.arange(len(cases)), result.finished
        shown = places[:: 1 + len(places) // MOST_LABELS].tolist()
        labels = [(at, str(cases.sheet_rows[at] + 1)) for at in shown]
        self.plotItem.getAxis("bottom").setTicks([labels, []])
        if target.levels:
            self.set_categories("left", list(map(str, target.levels)))
            self.plotItem.setYRange(-0.4, len(target.levels) - 0.6, padding=0)
        if (known := np.isfinite(measured := cases.y[:, index])).any():
            ends = (places[known, None] + [-0.4, 0.4]).ravel(), measured[known].repeat(2)
            bars = self.plotItem.plot(*ends, connect="pairs", pen=pg.mkPen(NEUTRAL, width=3))
            self.add_to_legend(bars, _("Measured"))
        for series, method in enumerate(methods):
            answers = method.of(index)
            heights = nearest_levels(target, answers) if target.levels else answers
            shift = 0.6 * ((series + 0.5) / len(methods) - 0.5)
            given = np.isfinite(heights)
            self.add_points(places[given] + shift, heights[given], series, method.entrant.title)


class SchedulePlot(Plot):
    """How one coefficient of the optimisers changes with the iteration."""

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
