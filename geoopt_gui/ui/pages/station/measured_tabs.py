"""A station's lines by date, its pegs in time, and its angles."""

from dataclasses import replace

import numpy as np

from geoopt_gui.ground.surveys.choices import Criteria
from geoopt_gui.ground.surveys.station import Station
from geoopt_gui.ground.surveys.survey import HORIZONTAL
from geoopt_gui.ground.trough.fields import QUANTITIES
from geoopt_gui.i18n import _
from geoopt_gui.ui.forms import SettingsForm
from geoopt_gui.ui.pages.station.tab import StationTab
from geoopt_gui.ui.plots.station import LinePlot, PegPlot
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.widgets.controls import Choice, button
from geoopt_gui.ui.widgets.layout import STRETCH, Fold, column, framed, holder, row
from geoopt_gui.ui.widgets.listing import show_listing
from geoopt_gui.ui.widgets.table import FrameView
from geoopt_gui.ui.widgets.text import label
from geoopt_gui.views.station.angles import angles_note, angles_table
from geoopt_gui.views.station.results import StationResults, line_title
from geoopt_gui.views.station.tables import pegs_listing

_MOST_LINES_IN_FULL = 12
"""Sizing the rows of more lines to their remarks would stall the window."""


class PegLinesTab(StationTab):
    """One quantity along one line, on one date or on all."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.line, self.quantity, self.date, self.plot = Choice(), Choice(), Choice(), LinePlot()
        self._key = label(role="muted", wrap=False)
        for choice in (self.line, self.quantity, self.date):
            choice.chosen.connect(self.redraw)
        bar = row(self.line, self.quantity, self.date, STRETCH, self._key, gap=6)
        self.setLayout(column(framed(bar, (self.plot, 1))))

    def draw(self, results: StationResults) -> None:
        survey = results.survey
        lines = {it.name: it for it in survey.lines}
        self.line.set_options({name: line_title(it) for name, it in lines.items()})
        self.line.setVisible(len(lines) > 1)
        line = lines[self.line.key]
        keys = ["W"]
        if survey.is_placed(line):
            keys += ["tilt", "curvature"]
            if np.isfinite(survey.measured[:, line.pegs, HORIZONTAL]).any():
                keys += ["U", "strain"]
        self.quantity.set_options({key: _(QUANTITIES[key].label) for key in keys})
        dates = {date: survey.date_labels[date] for date in results.later_dates}
        self.date.set_options({None: _("All dates"), **dates})
        self.date.setVisible(len(dates) > 1)
        self._key.setText(_("Points are measured, lines are fitted.") if results.analysis else "")
        shown = list(dates) if self.date.key is None else [self.date.key]
        self.plot.show_line(results, line, self.quantity.key, shown)


class PegsTab(StationTab):
    """Every peg, the chosen one's subsidence and speed, and the dropping and restoring of pegs."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table, self.curve, self.speed = FrameView(), PegPlot(), PegPlot()
        self.table.row_chosen.connect(self._show_peg)
        self.drop = button(
            _("Drop"), lambda: self._mark("dropped"), tip=_("Leave the selected pegs out.")
        )
        self.restore = button(
            _("Restore"),
            lambda: self._mark("restored"),
            tip=_("Keep every reading of the selected pegs, even a blunder or a jump."),
        )
        self.leave = button(
            _("Let the fit decide"),
            lambda: self._mark(""),
            "link",
            _("Undo Drop or Restore for the selected pegs."),
        )
        buttons = row(self.drop, self.restore, self.leave, STRETCH, gap=6)
        self._plots = framed(self.curve, self.speed)
        self.setLayout(row((holder(column((self.table, 1), buttons, gap=6)), 6), (self._plots, 5)))

    def draw(self, results: StationResults) -> None:
        peg, survey = self.table.current_row(), results.survey
        show_listing(self.table, pegs_listing(results), wrap_headers=True)
        self._plots.setVisible(len(survey.times) > 1)
        is_kept = 0 <= peg < len(survey.names)
        self.table.selectRow(peg if is_kept else int(np.nanargmax(survey.latest)))

    def _show_peg(self, peg: int) -> None:
        if self.result and peg >= 0 and len(self.result.survey.times) > 1:
            self.curve.show_peg(self.result, peg, as_speed=False)
            self.speed.show_peg(self.result, peg, as_speed=True)

    def _mark(self, field: str) -> None:
        keys = self.result.survey.keys if self.result else []
        selected = {keys[peg] for peg in self.table.selected_rows()}

        def change(station: Station) -> Station:
            station = station.marking("dropped", selected, field == "dropped")
            return station.marking("restored", selected, field == "restored")

        self.edit(change)


class AnglesTab(StationTab):
    """The angles, speeds and durations, over the critical values that define them."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table, self.criteria = FrameView(), SettingsForm()
        self.criteria.edited.connect(self._take_criteria)
        self.criteria.setMaximumWidth(390)
        form = Fold(_("Critical values"), self.criteria)
        self.setLayout(column((self.table, 1), label(angles_note(), "muted"), form, gap=4))

    def draw(self, results: StationResults) -> None:
        show_listing(self.table, angles_table(results))
        if len(results.angles) <= _MOST_LINES_IN_FULL:
            self.table.resizeRowsToContents()
        self.criteria.set_settings(results.station.criteria)

    def _take_criteria(self, criteria: Criteria) -> None:
        self.edit(lambda station: replace(station, criteria=criteria))
