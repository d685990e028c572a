"""Many cases: the table with its counts, the profile and the map."""

import math
from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import _, prose
from geoopt_gui.project.answers import Answers
from geoopt_gui.project.questions.outside_test import OutsideTest, outside_test_of
from geoopt_gui.project.questions.overview import Batch
from geoopt_gui.ui.pages.predict.questions.tab import NumberBox, change_questions
from geoopt_gui.ui.pages.predict.worst_class import WorstClassChoice
from geoopt_gui.ui.plots.answer_plot import grade_colours
from geoopt_gui.ui.plots.batch import CasesPlot
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.widgets.controls import Choice
from geoopt_gui.ui.widgets.layout import STRETCH, EmptyState, column, framed, holder, row
from geoopt_gui.ui.widgets.row_order import sort_keys
from geoopt_gui.ui.widgets.symbols import SymbolChoice
from geoopt_gui.ui.widgets.table import FrameView
from geoopt_gui.ui.widgets.table_view import filter_help
from geoopt_gui.ui.widgets.text import label, tooltip
from geoopt_gui.views.answers import every_case
from geoopt_gui.views.questions import batch as views

SIDE_WIDTH = 250


@dataclass(frozen=True, eq=False)
class ListedAnswers:
    """Answers with what is slow to make of them: the table of all cases, and their scores."""

    answers: Answers
    columns: dict[str, Any]
    ranks: dict[str, Floats]
    test: OutsideTest | None

    @classmethod
    def of(cls, answers: Answers) -> "ListedAnswers":
        if len(answers.table.frame) == 1:
            return cls(answers, {}, {}, outside_test_of(answers))
        columns = every_case(answers)
        ranks = {header: sort_keys(it) for header, it in columns.items()}
        return cls(
            answers, columns, ranks | views.grade_ranks(answers, columns), outside_test_of(answers)
        )


class BatchTab(QWidget):
    """A view of all cases, under the choice of the result that grades them."""

    row_chosen = Signal(int)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.batch: Batch | None = None
        self.result, self.limit = SymbolChoice(_("Result")), NumberBox(_("Limit"))
        self.worst_side, self.worst_class = Choice(name=_("The worst")), WorstClassChoice(session)
        self._for_numbers = holder(
            row(self.worst_side, label(_("Limit"), wrap=False), self.limit, gap=6)
        )
        self.controls = row(self.result, self.worst_class, self._for_numbers, STRETCH, gap=8)
        self.notes = label(role="muted")
        self.result.chosen.connect(lambda name: self.change(result=name, worst=None, limit=None))
        self.worst_side.chosen.connect(lambda side: self.change(worst=side))
        self.limit.entered.connect(lambda limit: self.change(limit=limit))
        self.limit.refused.connect(session.reported)

    def change(self, **changes: Any) -> None:
        if self.batch:
            change_questions(self._session, overview=replace(self.batch.overview, **changes))

    def show_batch(self, batch: Batch | None) -> None:
        if batch is self.batch:
            return
        self.batch = batch
        self.result.setEnabled(batch is not None)
        self.notes.setText(prose(views.counts_notes(batch)) if batch else "")
        if batch:
            self._show_controls(batch)
        self.draw()

    def draw(self) -> None:
        raise NotImplementedError

    def mark_row(self, row: int) -> None:
        raise NotImplementedError

    def _show_controls(self, batch: Batch) -> None:
        overview, model = batch.overview, batch.answers.predictor.model
        self.result.set_options({key: views.result_title(batch, key) for key in batch.results})
        self.result.set_key(overview.result)
        self._for_numbers.setVisible(not batch.result.variable.levels)
        sides = {"above": _("Worst: highest"), "below": _("Worst: lowest")}
        self.worst_side.set_options(
            sides if batch.result.worst else {None: _("Worst: not chosen"), **sides}
        )
        self.worst_side.set_key(overview.worst)
        self.limit.show_value(overview.limit, batch.cuts[0] if len(batch.cuts) == 1 else math.nan)
        target = batch.unordered_target
        self.worst_class.setVisible(target is not None)
        if model and target:
            self.worst_class.show_target(model, target)


class CasesTab(BatchTab):
    """Every case's answers, beside the counts by grade and the worst cases."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table, self.counts, self.worst_cases = FrameView(), FrameView(), FrameView()
        self.column, self.shown = (
            Choice(name=_("Column to filter")),
            label(role="muted", wrap=False),
        )
        self.filter = QLineEdit(placeholderText=_("Filter, such as >1.3"), clearButtonEnabled=True)
        self.filter.setToolTip(tooltip(filter_help()))
        self.filter.setFixedWidth(150)
        self.column.setMaximumWidth(170)
        for part in (self.shown, self.column, self.filter):
            self.controls.addWidget(part)
        self.unranked = label(_("Choose above which is the worst, to list those cases."), "muted")
        self.unranked.setAlignment(Qt.AlignmentFlag.AlignTop)
        worst = label(_("The worst"), "heading"), (self.worst_cases, 1), (self.unranked, 1)
        side = holder(column(self.counts, *worst, gap=4))
        side.setFixedWidth(SIDE_WIDTH)
        self.setLayout(column(self.controls, (row(side, (self.table, 1)), 1), self.notes, gap=6))
        for view in (self.table, self.worst_cases):
            view.setSelectionBehavior(FrameView.SelectionBehavior.SelectRows)
        self.table.row_chosen.connect(self.row_chosen)
        self.table.rearranged.connect(self._show_filter)
        self.worst_cases.row_chosen.connect(self._choose_worst)
        self.column.chosen.connect(self._show_filter)
        self.filter.textEdited.connect(lambda text: self.table.set_filter(self.column.key, text))

    def show_table(self, listed: ListedAnswers | None) -> None:
        colours: dict[str, str] = {}
        for scale in views.grade_scales(listed.answers) if listed else ():
            colours |= dict(zip(map(str, scale), grade_colours(len(scale)), strict=True))
        for view in (self.table, self.counts, self.worst_cases):
            view.grade_colours = colours
        columns = listed.columns if listed else {}
        self.table.set_frame(columns, ranks=listed.ranks if listed else {})
        if columns:
            self.column.set_options(dict(enumerate(self.table.headers)))
        self.filter.setEnabled(bool(columns))
        self._show_filter()

    def draw(self) -> None:
        batch = self.batch
        is_unranked = batch is not None and not batch.is_ranked
        self.counts.set_frame(views.counts_table(batch) if batch else {})
        self.counts.fit_height(6)
        # A class has its colour beside it. A number past its last limit has its row in red.
        self.table.flag_rows(batch.past_last_limit.tolist() if batch else ())
        self.worst_cases.set_frame(views.worst_table(batch) if batch and batch.is_ranked else {})
        self.worst_cases.setVisible(not is_unranked)
        self.unranked.setVisible(is_unranked)

    def mark_row(self, row: int) -> None:
        if self.table.current_row() != row:
            self.table.selectRow(row)

    def _choose_worst(self, place: int) -> None:
        if self.batch:
            self.row_chosen.emit(int(self.batch.ranking[place]))

    def _show_filter(self) -> None:
        wanted = self.table.filters.get(self.column.key, "")
        if wanted != self.filter.text().strip():
            self.filter.setText(wanted)
        text = _("Rows shown: {count}").format(count=len(self.table.shown_rows))
        self.shown.setText(text if self.table.filters else "")


class PlacesTab(BatchTab):
    """The cases drawn at their places: `fields` of the overview name the columns that give them."""

    def __init__(self, session: Session, fields: dict[str, str], prompt: str) -> None:
        super().__init__(session)
        self.plot, self.columns = (
            CasesPlot(),
            {field: Choice(name=it) for field, it in fields.items()},
        )
        for field, choice in self.columns.items():
            choice.setMaximumWidth(170)
            choice.chosen.connect(lambda header, field=field: self.change(**{field: header}))
            self.controls.addWidget(label(fields[field], wrap=False))
            self.controls.addWidget(choice)
        self.empty = EmptyState(_("Where are the cases?"), prompt)
        content = framed((self.plot, 1), (self.empty, 1))
        self.setLayout(column(self.controls, (content, 1), self.notes, gap=6))
        self.plot.row_chosen.connect(self.row_chosen)

    def draw(self) -> None:
        batch = self.batch
        for field, choice in self.columns.items():
            headers = {header: header for header in batch.columns} if batch else {}
            chosen = getattr(batch.overview, field) if batch else ""
            choice.set_options(headers if chosen else {"": ""} | headers)
            choice.set_key(chosen)
        is_placed = all(choice.key for choice in self.columns.values())
        self.plot.setVisible(is_placed)
        self.empty.setVisible(not is_placed)
        if batch and is_placed:
            (self.plot.draw_profile if len(self.columns) == 1 else self.plot.draw_map)(batch)

    def mark_row(self, row: int) -> None:
        self.plot.mark_row(row)
        if self.batch:
            self.notes.setText(
                prose([views.case_result(self.batch, row), *views.counts_notes(self.batch)])
            )
