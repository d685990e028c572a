"""The grid, with each column's role above it."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import count

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QHeaderView, QMenu

from geoopt_gui.arrays import Ints
from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.i18n import _
from geoopt_gui.progress import as_job
from geoopt_gui.tables.formats.text import split_rows
from geoopt_gui.tables.sheet import Table, cell_text
from geoopt_gui.ui.job_runner import JobRunner
from geoopt_gui.ui.pages.data.arrangement import Sorting, arranged_rows, differs_beyond
from geoopt_gui.ui.pages.data.role_header import RoleHeader
from geoopt_gui.ui.pages.data.sheet_model import ROW_MARKS, SheetModel
from geoopt_gui.ui.widgets.table_view import FilteredView

NARROWEST, WIDEST, MARGINS = 70, 200, 16
USUAL_WIDTH = 700
HEADER_LINES = 3
ROWS_ARRANGED_AT_ONCE = 1_000


class SheetView(FilteredView):
    """The Data page's grid, which shows and edits the sheet.

    Sorting and filters change only what is shown: `go_to`, `selected_rows` and edits count the
    sheet's rows. As in Excel, a row that is typed in stays on its line until the next sorting.
    """

    def __init__(self, jobs: JobRunner) -> None:
        header = RoleHeader()
        super().__init__(header)
        self.header, self.sheet = header, SheetModel(self)
        self.sorting: Sorting | None = None
        self._table: Table | None = None
        self._jobs = jobs
        self._typed_rows: set[int] = set()
        self._sized_for: object = None
        self._tall_rows: tuple[int, ...] = ()
        self.setModel(self.sheet)
        self.setTabKeyNavigation(True)
        self.setWordWrap(True)
        self.verticalHeader().setHighlightSections(False)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.command(_("Paste"), self.paste, QKeySequence.StandardKey.Paste)
        self.command(_("Clear"), self.clear_cells, QKeySequence.StandardKey.Delete)
        header.menu_asked.connect(self.ask_for_filter)
        self.sheet.typed.connect(lambda cells: self._typed_rows.update(row for row, _at in cells))

    def command(
        self, text: str, act: Callable[[], object], keys: QKeySequence.StandardKey | None = None
    ) -> QAction:
        action = QAction(text, self)
        if keys is not None:
            action.setShortcuts(keys)
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.triggered.connect(lambda: act())
        self.addAction(action)
        return action

    def show_dataset(self, dataset: Dataset) -> None:
        old, self._table = self._table, dataset.table
        self.sheet.show(dataset)
        self.header.show_dataset(dataset)
        if old and self.header.arrangements:
            self._keep_arrangement(old, dataset.table)
        marks = (f"  {_(ROW_MARKS[mark][0])}" for mark in set(self.sheet.marks.values()))
        advance = self.fontMetrics().horizontalAdvance
        widest = advance(str(len(self.sheet.cells) + 1)) + max(map(advance, marks), default=0)
        self.verticalHeader().setFixedWidth(widest + 22)
        header_rows = dataset.table.layout.header_rows
        if (table := (tuple(dataset.table.columns), dataset.study, header_rows)) != self._sized_for:
            self._sized_for = table
            self._fit_columns(dataset)
            self._fit_header_rows(header_rows)
        for part in (self, self.header, self.verticalHeader()):
            part.viewport().update()

    def start_over(self) -> None:
        """For another table."""
        self.sorting = None
        self.reset()
        self.clear_filters()

    def sort_by(self, sorting: Sorting | None) -> None:
        self.sorting = sorting
        self.rearrange()

    def rearrange(self, then: Callable[[], object] = lambda: None) -> None:
        """A long table is sorted and filtered on a thread, and stays as it is meanwhile."""
        table, wanted = self._table, (self.sorting, dict(self.filters))
        if table is None:
            return

        def arranged() -> Ints | None:
            """Each key typed in a filter asks again, and only the last one counts."""
            return arranged_rows(table, *wanted) if wanted == (self.sorting, self.filters) else None

        def show(rows: Ints | None) -> None:
            if table is not self._table:
                self.rearrange(then)
            elif rows is not None and wanted == (self.sorting, self.filters):
                self._show_rows(table, rows)
                then()

        if len(table.rows) > ROWS_ARRANGED_AT_ONCE and any(wanted):
            self._jobs.run_beside(as_job("", arranged), show)
        else:
            show(arranged())

    def _show_rows(self, table: Table, rows: Ints) -> None:
        """The current cell stays so, or its column does if its row is now hidden."""
        current, across = self.currentIndex(), self.horizontalScrollBar().value()
        row, column = self.sheet.row_at(max(current.row(), 0)), current.column()
        self.sheet.show_rows(rows)
        self._typed_rows.clear()
        self.show_all.setEnabled(bool(self.filters))
        self._show_arrangements()
        self._fit_header_rows(table.layout.header_rows)
        self.setCurrentIndex(self.sheet.index(self.sheet.line_of(row) or 0, column))
        self.scrollToTop()
        self.horizontalScrollBar().setValue(across)
        self.rearranged.emit()

    def shown_cases(self) -> int:
        return int(np.isin(self._table.rows, self.sheet.rows).sum()) if self._table else 0

    def header_text(self, column: int) -> str:
        return self.sheet.roles[column].header

    def ask_for_filter(self, column: int) -> None:
        if column in self.sheet.roles:
            super().ask_for_filter(column)

    def extend_column_menu(self, menu: QMenu, column: int) -> None:
        menu.addSeparator()
        menu.addAction(_("Sort ascending"), partial(self.sort_by, Sorting(column, False)))
        menu.addAction(_("Sort descending"), partial(self.sort_by, Sorting(column, True)))
        in_order = menu.addAction(_("In the file's order"), partial(self.sort_by, None))
        in_order.setEnabled(self.sorting is not None)

    def _keep_arrangement(self, old: Table, new: Table) -> None:
        """It lasts for as long as its columns do."""
        columns = list(self.header.arrangements)
        before, after = (dict(zip(it.layout.columns, it.columns, strict=True)) for it in (old, new))
        is_renamed = not self._typed_rows.isdisjoint(new.layout.header_rows)
        if not all(at in after and (is_renamed or before[at] == after[at]) for at in columns):
            self.start_over()
        elif differs_beyond(old, new, columns, self._typed_rows):
            self.rearrange()

    def _show_arrangements(self) -> None:
        texts = {column: f"[{wanted}]" for column, wanted in self.filters.items()}
        if self.sorting:
            column, is_descending = self.sorting
            texts[column] = f"{'↓' if is_descending else '↑'} {texts.get(column, '')}".strip()
        self.header.arrangements = texts
        for column in texts:
            needed = self.header.needed_width(column) + MARGINS
            self.setColumnWidth(column, max(self.columnWidth(column), needed))

    def _fit_columns(self, dataset: Dataset) -> None:
        rows = dataset.table.rows[:12].tolist()
        advance = self.fontMetrics().horizontalAdvance
        share = USUAL_WIDTH // self.sheet.columnCount()
        for column in range(self.sheet.columnCount()):
            texts = [self.sheet.shown(row, column) for row in rows]
            # The header is in bold, and wraps when there are many columns.
            names = [self.sheet.text(row, column) for row in dataset.table.layout.header_rows]
            whole = max(map(advance, names), default=0)
            words = re.findall(r"[!-~]+", " ".join(names))
            wrapped = max([whole * 4 // (3 * HEADER_LINES), *map(advance, words)])
            bold = max(min(whole, share), wrapped) * 7 // 6
            width = max(bold, self.header.needed_width(column), *map(advance, texts)) + MARGINS
            self.setColumnWidth(column, min(max(width, NARROWEST), WIDEST))

    def _fit_header_rows(self, rows: tuple[int, ...]) -> None:
        usual = self.verticalHeader().defaultSectionSize()
        for row in self._tall_rows:
            self.setRowHeight(row, usual)
        self._tall_rows = rows
        tallest = usual + (HEADER_LINES - 1) * self.fontMetrics().lineSpacing()
        for row in rows:
            self.setRowHeight(row, min(max(self.sizeHintForRow(row) + 6, usual), tallest))

    def go_to(self, row: int | None, column: int | None) -> None:
        """With no row, the whole column is selected, and the reverse."""
        line = None if row is None else self.sheet.line_of(row)
        if row is not None and line is None and self.filters:
            self.filters.clear()
            self.rearrange(partial(self.go_to, row, column))
            return
        column = None if column is None else min(column, self.sheet.columnCount() - 1)
        cell = self.sheet.index(line or 0, column or 0)
        self.setCurrentIndex(cell)
        if line is None and column is not None:
            self.selectColumn(column)
        elif column is None and line is not None:
            self.selectRow(line)
        self.scrollTo(cell, self.ScrollHint.PositionAtCenter)

    def selected_height(self) -> int:
        return sum(span.height() for span in self._spans())

    def selected_rows(self) -> list[int]:
        return np.sort(self._rows_at(self._selected_lines())).tolist()

    def paste(self) -> None:
        """From the selection's corner, down the rows that are shown.

        One value fills the whole selection, as in Excel.
        """
        copied = list(split_rows(QApplication.clipboard().text(), "\t"))
        lines, columns = self._selected_lines(), self.selected_columns()
        if len(copied) == 1 and len(copied[0]) == 1 and len(lines) * len(columns) > 1:
            self._fill(cell_text(copied[0][0]))
        elif lines:
            rows = map(self.sheet.row_at, count(lines[0]))
            self.sheet.type_in(
                {
                    (row, column): cell_text(cell)
                    for row, cells in zip(rows, copied, strict=False)
                    for column, cell in enumerate(cells or [None], columns[0])
                }
            )

    def clear_cells(self) -> None:
        self._fill("")

    def _fill(self, text: str) -> None:
        width = self.sheet.cells.shape[1]
        self.sheet.type_in(
            {
                (row, column): text
                for span in self._spans()
                for row in self.sheet.rows[span.top() : span.bottom() + 1].tolist()
                for column in range(span.left(), min(span.right() + 1, width))
            }
        )

    def copy_all(self) -> None:
        lines, columns = range(len(self.sheet.rows)), range(self.sheet.cells.shape[1])
        self.copy_rows(self.cells(lines, columns))

    def cells(self, rows: Sequence[int], columns: Sequence[int]) -> Iterable[Sequence[object]]:
        cells = np.pad(self.sheet.cells, (0, 1), constant_values="")
        return (list(map(cell_text, cells[row, columns])) for row in self._rows_at(rows))

    def _rows_at(self, lines: Sequence[int]) -> Ints:
        return np.append(self.sheet.rows, len(self.sheet.cells))[np.asarray(lines, int)]
