"""What was read from the field book, the choice of sheets, dates and lines, and the plan."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem

from geoopt_gui.ground.surveys.choices import ORIGIN_HELP, SurveyLine
from geoopt_gui.ground.surveys.station import Station
from geoopt_gui.ground.surveys.survey import time_label
from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError
from geoopt_gui.tables.dates import typed_date
from geoopt_gui.ui.forms import SettingsForm, add_field, form_grid, show_error
from geoopt_gui.ui.pages.station.tab import StationTab
from geoopt_gui.ui.plots.station import StationPlan
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.widgets.controls import Choice
from geoopt_gui.ui.widgets.layout import STRETCH, Card, column, framed, holder, row
from geoopt_gui.ui.widgets.text import label, tooltip
from geoopt_gui.views.station.results import StationResults
from geoopt_gui.views.station.tables import sheet_summary

TickItem = tuple[Any, str, bool | None]
"""A key, its text, and whether it is ticked, or None if it must stay so."""


class TickList(QListWidget):
    """Things to tick. `on_tick` gets the key of one, and whether it is now ticked."""

    def __init__(self, on_tick: Callable[[Any, bool], None]) -> None:
        super().__init__()
        self._keys: list[Any] = []
        self._on_tick = on_tick
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setSpacing(2)
        self.itemChanged.connect(self._announce)

    def show_items(self, items: Sequence[TickItem]) -> None:
        self.blockSignals(True)
        self._keys = [key for key, _text, _ticked in items]
        if self.count() != len(items):
            self.clear()
            self.addItems([""] * len(items))
        for place, (_key, text, is_ticked) in enumerate(items):
            item = self.item(place)
            item.setText(text)
            item.setToolTip(tooltip(text))
            item.setCheckState(
                Qt.CheckState.Unchecked if is_ticked is False else Qt.CheckState.Checked
            )
            flags = Qt.ItemFlag.ItemIsUserCheckable | Qt.ItemFlag.ItemIsEnabled
            item.setFlags(Qt.ItemFlag.NoItemFlags if is_ticked is None else flags)
        self.blockSignals(False)

    def _announce(self, item: QListWidgetItem) -> None:
        self._on_tick(self._keys[self.row(item)], item.checkState() == Qt.CheckState.Checked)


class RecordsTab(StationTab):
    """The sheets, dates and lines to tick, beside the plan. It works on unreadable sheets too."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.sheets = TickList(partial(self._tick, "skipped_sheets"))
        self.dates = TickList(partial(self._tick, "skipped_times"))
        self.lines = TickList(partial(self._tick, "skipped_lines"))
        self.plan, self.placed_line, self.placement = StationPlan(), Choice(), SettingsForm()
        self.placed_line.chosen.connect(self.redraw)
        self.placement.edited.connect(self._place)
        self.day_zero, grid = QLineEdit(placeholderText=_("The start of the face")), form_grid()
        self.day_zero.editingFinished.connect(self._set_day_zero)
        self._wrong_day = add_field(grid, _("Date of day 0"), self.day_zero)
        self._days = holder(grid)
        hint = label(_(ORIGIN_HELP), "muted")
        self._placing = Card(
            _("Where the line lies"), self.placed_line, self.placement, hint, STRETCH
        )
        self._placing.setMaximumWidth(270)
        lists = row(
            (column(label(_("Dates"), "heading"), self.dates, gap=4), 3),
            (column(label(_("Survey lines"), "heading"), self.lines, gap=4), 2),
        )
        left = Card(_("Sheets"), (self.sheets, 2), (lists, 5), self._days)
        left.setFixedWidth(450)
        self.setLayout(row(left, self._placing, (framed(self.plan), 1)))

    def draw(self, results: StationResults) -> None:
        station, choices, survey = results.station, results.station.choices, results.reading.survey
        summaries = {it.name: sheet_summary(results, it.name) for it in station.book}
        self._show_sheets(station, summaries)
        counts = np.isfinite(survey.measured).any(axis=2).sum(axis=1)
        caption = _("{name}, pegs: {count}")
        dates: list[TickItem] = []
        for at, time in enumerate(survey.times.tolist()):
            text = caption.format(name=time_label(survey.clock, time), count=counts[at])
            dates.append((time, text, time not in choices.skipped_times))
        if survey.has_baseline or len(dates) == 1:
            dates[0] = (*dates[0][:2], None)
        self.dates.show_items(dates)
        names = {it.name: it.name or _("Survey line") for it in survey.lines}
        lines: list[TickItem] = []
        for it in survey.lines:
            text = caption.format(name=names[it.name], count=len(it.pegs))
            lines.append((it.name, text, it.name not in choices.skipped_lines))
        self.lines.show_items(lines)
        unplaced = {it.name: names[it.name] for it in survey.lines if it.direction is None}
        self.placed_line.set_options(unplaced)
        self.placed_line.setVisible(len(unplaced) > 1)
        self._placing.setVisible(bool(unplaced))
        self.placement.set_settings(choices.placement(self.placed_line.key or ""))
        self._days.setVisible(survey.clock == "days")
        self.day_zero.setText(str(choices.day_zero or ""))
        show_error(self.day_zero, self._wrong_day, "")
        self.plan.show_station(results)

    def show_unread(self, station: Station) -> None:
        self.station_id, self.result = station.id, None
        self._show_sheets(station, {})
        for ticks in (self.dates, self.lines):
            ticks.show_items(())
        self.plan.reset()
        self._placing.hide()
        self._days.hide()

    def _show_sheets(self, station: Station, summaries: dict[str, str]) -> None:
        items: list[TickItem] = []
        for name in (it.name for it in station.book):
            text = f"{name or station.name}\n{summaries.get(name, '')}".strip()
            items.append((name, text, name not in station.choices.skipped_sheets))
        self.sheets.show_items(items)

    def _tick(self, field: str, key: Any, is_ticked: bool) -> None:
        self.edit(lambda station: station.marking(field, [key], not is_ticked))

    def _place(self, placement: SurveyLine) -> None:
        own = {self.placed_line.key: placement}
        self.edit(lambda station: station.with_choices(placements=station.choices.placements | own))

    def _set_day_zero(self) -> None:
        text = self.day_zero.text().strip()
        try:
            self.choose(day_zero=typed_date(text) if text else None)
        except ProblemError as error:
            show_error(self.day_zero, self._wrong_day, error.problem.message)
