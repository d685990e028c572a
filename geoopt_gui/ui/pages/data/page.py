"""The page itself: it joins the parts, and turns the user's commands into changes."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QMenu, QStackedLayout, QTabWidget

from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.dataset.roles import RowState
from geoopt_gui.i18n import N_, _, prose
from geoopt_gui.problems import Problem
from geoopt_gui.project.project import Project
from geoopt_gui.studies import STUDIES
from geoopt_gui.tables.reading import table_from_text
from geoopt_gui.ui.documents import checked
from geoopt_gui.ui.pages.data.column_panel import ColumnPanel
from geoopt_gui.ui.pages.data.explorer import Explorer
from geoopt_gui.ui.pages.data.problem_list import ProblemList
from geoopt_gui.ui.pages.data.reading_bar import ReadingBar
from geoopt_gui.ui.pages.data.sheet_view import SheetView
from geoopt_gui.ui.pages.data.target_panel import QuestionBar, TargetPanel
from geoopt_gui.ui.pages.data.updates import Updates
from geoopt_gui.ui.pages.page import Page
from geoopt_gui.ui.table_edits import CELLS_CHANGED_AT_ONCE
from geoopt_gui.ui.widgets.controls import button
from geoopt_gui.ui.widgets.layout import STRETCH, EmptyState, column, holder, row
from geoopt_gui.ui.widgets.text import label, restyle
from geoopt_gui.views.dataset import obstacle, use_summary
from geoopt_gui.views.problems import described

SIDE_WIDTH, STRIP_HEIGHT = 310, 48
MOST_SELECTED_HEADER_ROWS = 8
ROW_COMMANDS: dict[RowState, str] = {
    "included": N_("Include"),
    "held_out": N_("Hold out for testing"),
    "wrong": N_("Exclude as wrong data"),
    "poor_fit": N_("Exclude as a poor fit (it still counts in the scores)"),
}
Key = QKeySequence.StandardKey


class DataPage(Page):
    """The known cases, their roles and their problems. `row_actions` are by state, and `header`."""

    def build(self) -> Iterator[None]:
        session = self.session
        self.edits = session.table_edits
        self.reading = ReadingBar(self.edits)
        self.view = SheetView(session)
        self.columns = ColumnPanel(self.edits)
        self.problems = ProblemList()
        yield
        self.explorer = Explorer()
        yield
        self.tabs = QTabWidget()
        self.summary = label("", "muted")
        self.filtered = button("", self.view.clear_filters, "link")
        self.targets = TargetPanel(self.edits)
        self.question = QuestionBar(self.edits)
        self.updates = Updates(session, self)
        self.table_button = button(_("Append or reload"), lambda: None)
        self.row_actions = self._row_actions()
        self.table_actions = self._table_actions()
        self.rows_button = button(_("Selected rows"), lambda: None)
        self.empty = EmptyState(
            _("No table yet"),
            _(
                "Drop a workbook or a text file here, or copy cells in Excel and paste them. "
                "The table needs one row for each case."
            ),
            (_("Open a table…"), session.open_table),
            (_("Paste a table"), self.paste_table),
            (_("Try a sample"), partial(session.show_page, "start")),
        )
        self._stack = QStackedLayout(self)
        self._lay_out()
        self._connect()

    def _row_actions(self) -> dict[str, QAction]:
        self.view.command("", lambda: None).setSeparator(True)
        actions: dict[str, QAction] = {
            state: self.view.command(_(text), partial(self._mark_rows, state))
            for state, text in ROW_COMMANDS.items()
        }
        actions["header"] = self.view.command(_("Use as the header"), self._use_as_header)
        return actions

    def _table_actions(self) -> dict[str, QAction]:
        menu = QMenu(self.table_button)
        self.table_button.setMenu(menu)
        return {
            "append": menu.addAction(_("Append cases from a file…"), self.updates.append_file),
            "append_pasted": menu.addAction(_("Append copied cases"), self.updates.append_pasted),
            "reload": menu.addAction(_("Reload from the file"), self.updates.reload),
        }

    def _lay_out(self) -> None:
        menu = QMenu(self.rows_button)
        menu.addActions(list(self.row_actions.values()))
        self.rows_button.setMenu(menu)
        side = holder(column(self.columns, (self.problems, 1)))
        side.setFixedWidth(SIDE_WIDTH)
        self.tabs.addTab(holder(row((self.view, 1), side)), _("Cases"))
        self.tabs.addTab(self.explorer, _("Plots"))
        tools = row(
            self.rows_button,
            self.table_button,
            button(_("Open another table…"), self.session.open_table, "link"),
            button(_("Paste a new table"), self.paste_table, "link"),
            gap=4,
        )
        self.tabs.setCornerWidget(holder(tools))
        self._stack.addWidget(self.empty)
        # Its height is fixed, so that a question that comes or goes moves nothing.
        strip = holder(row(self.targets, (self.question, 1)))
        strip.setFixedHeight(STRIP_HEIGHT)
        foot = row((self.summary, 1), self.filtered)
        rows = row(self.reading, STRETCH), strip, (self.tabs, 1), foot
        self._stack.addWidget(holder(column(*rows, gap=6)))

    def _connect(self) -> None:
        QShortcut(Key.Paste, self.empty, self.paste_table)
        self.edits.settled.connect(self.refresh)
        self.view.sheet.typed.connect(self._edit)
        self.view.rearranged.connect(self._show_filter)
        self.view.rearranged.connect(self._show_selection)
        self.view.selectionModel().selectionChanged.connect(self._show_selection)
        self.updates.report.problems.picked.connect(self._go_to_problem)
        self.problems.picked.connect(self._go_to_problem)
        self.explorer.row_picked.connect(self._go_to_row)
        self.tabs.currentChanged.connect(self._show_plots)
        self.session.replaced.connect(self._start_over)

    def refresh(self) -> None:
        dataset = self.session.project.dataset
        self._stack.setCurrentIndex(dataset is not None)
        if dataset is None:
            return
        self.reading.show_dataset(dataset, self.session.project.source)
        self.tabs.setTabText(0, STUDIES[dataset.study].term(N_("Cases")))
        self.view.show_dataset(dataset)
        self.problems.show_problems(dataset.problems)
        error = obstacle(dataset)
        self.summary.setText(prose([*([described(error)] if error else []), use_summary(dataset)]))
        restyle(self.summary, "role", "error" if error else "muted")
        self.targets.show_dataset(dataset)
        self.question.show_dataset(dataset)
        self.table_actions["reload"].setEnabled(bool(self.session.project.source))
        self._show_selection()
        self._show_filter()
        self._show_plots()

    def paste_table(self) -> None:
        text = QApplication.clipboard().text()

        def take(dataset: Dataset) -> None:
            self.session.take_table(Project(study=dataset.study, dataset=dataset))

        if text.strip():
            self.session.run_beside(checked(lambda: Dataset.suggest(table_from_text(text))), take)
        else:
            message = _("There is nothing to paste. Copy the cells in Excel, with their header.")
            self.session.report(Problem("nothing-to-paste", message))

    def _start_over(self) -> None:
        self.view.start_over()
        self.tabs.setCurrentIndex(0)

    def _show_selection(self) -> None:
        if dataset := self.session.project.dataset:
            roles = self.view.sheet.roles
            chosen = [roles[at] for at in self.view.selected_columns() if at in roles]
            self.columns.show_columns(
                dataset, [role for role in chosen if role.header in dataset.table.columns]
            )
        rows = self.view.selected_height()
        for action in self.row_actions.values():
            action.setEnabled(rows > 0)
        self.row_actions["header"].setEnabled(0 < rows <= MOST_SELECTED_HEADER_ROWS)

    def _show_filter(self) -> None:
        self.filtered.setVisible(bool(self.view.filters))
        if self.view.filters:
            text = _("The filter shows {count:,} of the cases, and all still count. Show all")
            self.filtered.setText(text.format(count=self.view.shown_cases()))

    def _show_plots(self) -> None:
        dataset = self.session.project.dataset
        is_plots = self.tabs.currentWidget() is self.explorer
        self.rows_button.setEnabled(not is_plots)
        if dataset and is_plots:
            self.explorer.show_dataset(dataset)

    def _go_to_problem(self, problem: Problem) -> None:
        if (problem.row, problem.column) != (None, None):
            self.view.go_to(problem.row, problem.column)

    def _go_to_row(self, sheet_row: int) -> None:
        self.tabs.setCurrentIndex(0)
        self.view.go_to(sheet_row, None)

    def _edit(self, changes: dict[tuple[int, int], str]) -> None:
        self.edits.apply(lambda old: old.with_cells(changes), len(changes) > CELLS_CHANGED_AT_ONCE)

    def _mark_rows(self, state: RowState) -> None:
        rows = self.view.selected_rows()
        self.edits.apply(lambda dataset: dataset.with_rows_marked(rows, state))

    def _use_as_header(self) -> None:
        height = len(self.view.sheet.cells)
        self.reading.change_header_rows(tuple(r for r in self.view.selected_rows() if r < height))
