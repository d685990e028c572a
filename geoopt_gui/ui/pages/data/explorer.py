"""A look at the cases: correlations, and the histogram and scatter plot of a chosen pair."""

import numpy as np
import pandas as pd
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.i18n import _, prose
from geoopt_gui.ui.pages.data.plots import CorrelationPlot, Histogram, ScatterPlot, Series
from geoopt_gui.ui.widgets.controls import Choice
from geoopt_gui.ui.widgets.layout import Card, row
from geoopt_gui.ui.widgets.text import label

MOST_POINTS = 1500
MOST_CORRELATED = 20


class Explorer(QWidget):
    """Plots of the inputs and targets in the rows that are used. `row_picked` is a sheet row."""

    row_picked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._series: dict[str, Series] = {}
        self._sample = np.empty(0, np.int64)
        self._sheet_rows = np.empty(0, np.int64)
        self._correlated: list[str] = []
        self.across, self.up = Choice(), Choice()
        self.correlations, self.histogram = CorrelationPlot(), Histogram()
        self.scatter = ScatterPlot()
        self.note = label("", "muted")
        choices = row(
            label(_("Across"), "muted", wrap=False),
            (self.across, 1),
            label(_("Up"), "muted", wrap=False),
            (self.up, 1),
            gap=6,
        )
        left = Card("", (self.correlations, 1), self.note)
        right = Card("", choices, (self.scatter, 3), (self.histogram, 2))
        self.histogram.setMinimumHeight(110)
        self.setLayout(row((left, 1), (right, 1)))
        self.across.chosen.connect(self._draw_pair)
        self.up.chosen.connect(self._draw_pair)
        self.correlations.pair_picked.connect(self._pick_pair)
        self.scatter.point_picked.connect(self._pick_point)

    def show_dataset(self, dataset: Dataset) -> None:
        cases = dataset.assembly.cases
        self._series = {
            variable.name: Series(variable, values)
            for variable, values in zip(
                cases.inputs + cases.targets, (*cases.x.T, *cases.y.T), strict=True
            )
        }
        self._sheet_rows = cases.sheet_rows
        self._sample = np.linspace(0, len(cases) - 1, min(len(cases), MOST_POINTS)).astype(int)
        names = {name: series.variable.caption for name, series in self._series.items()}
        is_new = self.up.key not in names
        self.across.set_options(names)
        self.up.set_options(names)
        if is_new and cases.targets:
            self.up.set_key(cases.targets[0].name)
        ordered = [name for name, series in self._series.items() if series.is_ordered]
        self._correlated = ordered[-MOST_CORRELATED:]
        frame = pd.DataFrame({n: self._series[n].values[self._sample] for n in self._correlated})
        symbols = [self._series[name].variable.title for name in self._correlated]
        self.correlations.show_matrix(symbols, frame.corr().to_numpy())
        notes = [_("Click a square to plot that pair, and a point to go to its row.")]
        if len(cases) > MOST_POINTS:
            text = _("Correlations and points are of {count:,} evenly spaced rows.")
            notes.append(text.format(count=MOST_POINTS))
        if len(ordered) > MOST_CORRELATED:
            notes.append(
                _("The last {count} columns are correlated.").format(count=MOST_CORRELATED)
            )
        self.note.setText(prose(notes) if names else _("Choose inputs and a target first."))
        self._draw_pair()

    def _draw_pair(self) -> None:
        self.histogram.reset()
        self.scatter.reset()
        if self._series:
            across, up = self._series[self.across.key], self._series[self.up.key]
            self.histogram.show_series(across)
            self.scatter.show_pair(across, up, self._sample)

    def _pick_pair(self, across: int, up: int) -> None:
        self.across.set_key(self._correlated[across])
        self.up.choose(self._correlated[up])

    def _pick_point(self, place: int) -> None:
        self.row_picked.emit(int(self._sheet_rows[place]))
