"""Tables that sort, filter, and copy into Excel."""

from __future__ import annotations

import csv
import io
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import (
    QItemSelectionRange,
    QPoint,
    QSignalBlocker,
    QSize,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QAction, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QApplication, QHeaderView, QLineEdit, QMenu, QTableView, QWidgetAction

from geoopt_gui.arrays import Floats, Ints
from geoopt_gui.i18n import _
from geoopt_gui.ui.widgets.columns_model import ROOT, ColumnsModel, Index, Role, column_format
from geoopt_gui.ui.widgets.row_order import is_missing, passing, sort_keys, sorted_rows
from geoopt_gui.ui.widgets.symbols import TypesetHeader
from geoopt_gui.ui.widgets.text import caption
from geoopt_gui.views.inert import inert

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["ROOT", "FilteredView", "FrameView", "Index", "Role", "TableView", "filter_help"]

WIDEST_COLUMN = 420
NARROWED_COLUMN = 150
CELL_MARGINS = 18
COPYING_SPELL_SECONDS = 0.03


class TableView(QTableView):
    """A view of any model, with Copy in its menu. More actions can be added to that menu."""

    def __init__(self) -> None:
        super().__init__()
        self._copying: tuple[Iterator[Sequence[object]], io.StringIO] = iter(()), io.StringIO()
        self._copy_timer = QTimer(self, singleShot=True)
        self._copy_timer.timeout.connect(self._copy_more)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setHighlightSections(False)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 11)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        copy = QAction(_("Copy"), self)
        copy.setShortcut(QKeySequence.StandardKey.Copy)
        copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        copy.triggered.connect(self.copy_selection)
        copy_all = QAction(_("Copy the whole table"), self)
        copy_all.triggered.connect(self.copy_all)
        self.addActions([copy, copy_all])

    def selected_rows(self) -> list[int]:
        return self._selected_lines()

    def _selected_lines(self) -> list[int]:
        """As they stand on the screen."""
        spans = self._spans()
        return sorted({row for span in spans for row in range(span.top(), span.bottom() + 1)})

    def selected_columns(self) -> list[int]:
        spans = self._spans()
        return sorted({at for span in spans for at in range(span.left(), span.right() + 1)})

    def copy_selection(self) -> None:
        """With all or nothing selected, the headers come too."""
        model, rows = self.model(), self._selected_lines()
        columns = self.selected_columns()
        if not rows or (len(rows), len(columns)) == (model.rowCount(), model.columnCount()):
            self.copy_all()
        else:
            self.copy_rows(self.cells(rows, columns))

    def copy_all(self) -> None:
        model = self.model()
        columns = range(model.columnCount())
        headers = [self.header_text(at) for at in columns]
        self.copy_rows(chain([headers], self.cells(range(model.rowCount()), columns)))

    def header_text(self, column: int) -> str:
        return self.model().headerData(column, Qt.Orientation.Horizontal)

    def copy_rows(self, rows: Iterable[Sequence[object]]) -> None:
        """In spells, so that a long table does not hold up the window."""
        self._copy_timer.stop()
        self._copying = iter(rows), io.StringIO()
        QApplication.clipboard().clear()
        self.setCursor(Qt.CursorShape.BusyCursor)
        self._copy_more()

    def _copy_more(self) -> None:
        rows, text = self._copying
        writer = csv.writer(text, dialect="excel-tab", lineterminator="\n")
        end = time.perf_counter() + COPYING_SPELL_SECONDS
        for cells in rows:
            writer.writerow(map(inert, cells))
            if time.perf_counter() > end:
                self._copy_timer.start()
                return
        QApplication.clipboard().setText(text.getvalue())
        text.close()
        self.unsetCursor()

    def cells(self, rows: Sequence[int], columns: Sequence[int]) -> Iterable[Sequence[object]]:
        """What is copied. A view of a large model overrides this with a quick snapshot."""
        model = self.model()
        return [[model.index(row, at).data() for at in columns] for row in rows]

    def _spans(self) -> list[QItemSelectionRange]:
        selection = self.selectionModel().selection()
        return [selection.at(place) for place in range(selection.count())]


def filter_help() -> str:
    return _("Text, or >1.3, or 2..5. * is any filled cell, and ! turns a filter round.")


class FilteredView(TableView):
    """A view whose columns the user can filter, from a menu under each header.

    `filters` are by column. A subclass shows the rows that pass them in `rearrange`.
    """

    rearranged = Signal()

    def __init__(self, header: QHeaderView) -> None:
        super().__init__()
        self.filters: dict[int, str] = {}
        self.setHorizontalHeader(header)
        header.setHighlightSections(False)
        header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        header.customContextMenuRequested.connect(self._filter_at)
        find = QAction(_("Filter this column…"), self)
        find.setShortcut(QKeySequence.StandardKey.Find)
        find.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        find.triggered.connect(lambda: self.ask_for_filter(max(self.currentIndex().column(), 0)))
        self.show_all = QAction(_("Show all rows"), self, enabled=False)
        self.show_all.triggered.connect(self.clear_filters)
        self.addActions([find, self.show_all])

    def rearrange(self) -> None:
        raise NotImplementedError

    def set_filter(self, column: int, wanted: str) -> None:
        """See `row_order.passing`. Empty text takes the column's filter away."""
        self.filters[column] = wanted.strip()
        if not wanted.strip():
            del self.filters[column]
        self.rearrange()

    def clear_filters(self) -> None:
        self.filters.clear()
        self.rearrange()

    def ask_for_filter(self, column: int) -> None:
        if not 0 <= column < self.model().columnCount():
            return
        menu, box = QMenu(self), QLineEdit(self.filters.get(column, ""), clearButtonEnabled=True)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.setPlaceholderText(_("Filter {column}").format(column=self.header_text(column)))
        box.textChanged.connect(lambda text: self.set_filter(column, text))
        box.returnPressed.connect(menu.close)
        entry = QWidgetAction(menu)
        entry.setDefaultWidget(box)
        menu.addAction(entry)
        menu.addAction(caption(filter_help())).setEnabled(False)
        menu.addAction(self.show_all)
        self.extend_column_menu(menu, column)
        header = self.horizontalHeader()
        corner = QPoint(max(header.sectionViewportPosition(column), 0), header.height())
        menu.popup(header.mapToGlobal(corner))
        box.setFocus()

    def extend_column_menu(self, menu: QMenu, column: int) -> None:
        """A subclass may add commands of its own."""

    def _filter_at(self, position: QPoint) -> None:
        self.ask_for_filter(self.horizontalHeader().logicalIndexAt(position))


class FrameView(FilteredView):
    """Shows a DataFrame, or a mapping of headers to columns, read-only and at any length.

    The user can sort and filter it. `row_chosen`, `current_row`, `selected_rows` and `selectRow`
    count rows as the frame does, whatever is shown. Qt's own indexes count the lines on screen.
    Set `grade_colours` before the frame, to mark columns of grades.
    """

    row_chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__(TypesetHeader())
        self._table = ColumnsModel(self, self.filters)
        self._widths: list[int] = []
        self.grade_colours: Mapping[str, str] = {}
        self.setIconSize(QSize(9, 9))
        self.setModel(self._table)
        self.setAlternatingRowColors(True)
        self.verticalHeader().hide()
        self.horizontalHeader().setResizeContentsPrecision(12)
        self.setShowGrid(False)
        self._keys: dict[int, Floats] = {}
        header = self.horizontalHeader()
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(self.rearrange)
        # A click on a header sorts, and would otherwise select the column too.
        header.sectionPressed.disconnect()
        self.selectionModel().currentRowChanged.connect(self._announce)

    @property
    def headers(self) -> list[str]:
        return self._table.headers

    @property
    def shown_rows(self) -> Ints:
        return self._table.rows

    def current_row(self) -> int:
        """-1 if there is none."""
        line = self.currentIndex().row()
        return int(self._table.rows[line]) if line >= 0 else -1

    def selected_rows(self) -> list[int]:
        return sorted(self._table.rows[self._selected_lines()].tolist())

    def selectRow(self, row: int) -> None:
        for line in np.flatnonzero(self._table.rows == row).tolist():
            super().selectRow(line)

    def header_text(self, column: int) -> str:
        return self._table.headers[column]

    def set_frame(
        self,
        frame: pd.DataFrame | Mapping[str, Any],
        formats: Mapping[str, Callable[[Any], str]] | None = None,
        tips: Mapping[str, str] | None = None,
        ranks: Mapping[str, Floats] | None = None,
    ) -> None:
        """`formats`, `tips` and the `ranks` to sort by are by header.

        Numbers are shown rounded and copied in full. Those in an array share their decimals;
        those in a list are rounded one by one. Under the same headers, sorting and filters stay.
        """
        table, headers = self._table, [str(header) for header, _values in frame.items()]
        if headers != table.headers:
            self.filters.clear()
            with QSignalBlocker(self.horizontalHeader()):
                self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self._keys = {headers.index(header): keys for header, keys in (ranks or {}).items()}
        table.beginResetModel()
        table.headers = headers
        table.columns = [
            values.to_numpy() if hasattr(values, "to_numpy") else values
            for _header, values in frame.items()
        ]
        aligned = zip(table.headers, map(column_format, table.columns), strict=True)
        table.formats = {header: each for header, each in aligned if each} | dict(formats or {})
        table.tips, table.flagged = tips or {}, ()
        table.find_grades(self.grade_colours)
        table.rows = self._wanted_rows()
        table.endResetModel()
        self.resizeColumnsToContents()
        self._widths = [min(self._needed_width(at), WIDEST_COLUMN) for at in range(len(headers))]
        self._fit_headers()

    def flag_rows(self, flagged: Sequence[bool]) -> None:
        """Show these rows of the present frame in the colour of errors."""
        self._table.flagged = flagged
        self.viewport().update()

    def fit_height(self, most_rows: int = 8) -> None:
        """Be as tall as the rows, and scroll beyond `most_rows`."""
        count = len(self._table.columns[0]) if self.headers else 0
        rows = min(count, most_rows) * self.verticalHeader().defaultSectionSize()
        bar = self.horizontalScrollBar().sizeHint().height()
        self.setFixedHeight(self.horizontalHeader().sizeHint().height() + rows + bar + 2)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._spread_columns()

    def _needed_width(self, column: int) -> int:
        texts = map(self.fontMetrics().horizontalAdvance, self._table.long_texts(column))
        return max(self.columnWidth(column), max(texts, default=0) + CELL_MARGINS)

    def _wanted_rows(self) -> Ints:
        columns, header = self._table.columns, self.horizontalHeader()
        rows, at = np.arange(len(columns[0]) if columns else 0), header.sortIndicatorSection()
        is_sorted = 0 <= at < len(columns)
        header.setSortIndicatorShown(is_sorted)
        self.show_all.setEnabled(bool(self.filters))
        if is_sorted:
            if at not in self._keys:
                self._keys[at] = sort_keys(columns[at])
            is_descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
            rows = sorted_rows(self._keys[at], is_descending)
        for at, wanted in self.filters.items():
            rows = rows[passing(columns[at], wanted)[rows]]
        return rows

    def rearrange(self) -> None:
        """The chosen row stays chosen, if it is still shown."""
        row, across = self.current_row(), self.horizontalScrollBar().value()
        self._table.beginResetModel()
        self._table.rows = self._wanted_rows()
        self._table.endResetModel()
        self._fit_headers()
        self.selectRow(row)
        self.scrollToTop()
        self.horizontalScrollBar().setValue(across)
        self.rearranged.emit()

    def _announce(self) -> None:
        if (row := self.current_row()) >= 0:
            self.row_chosen.emit(row)

    def _fit_headers(self) -> None:
        """A header is wider while it shows a filter or the sorting's arrow."""
        header = self.horizontalHeader()
        for at in {*self.filters, header.sortIndicatorSection()} & set(range(len(self._widths))):
            self._widths[at] = max(self._widths[at], min(header.sectionSizeHint(at), WIDEST_COLUMN))
        self._spread_columns()

    def _spread_columns(self) -> None:
        """Where room is short, long texts give way, so that the numbers after them stay in view."""
        widths, room, header = [*self._widths], self.viewport().width(), self.horizontalHeader()
        for at in [at for at, width in enumerate(widths[:-1]) if width > NARROWED_COLUMN]:
            least = min(max(NARROWED_COLUMN, header.sectionSizeHint(at)), widths[at])
            widths[at] = max(widths[at] - max(sum(widths) - room, 0), least)
        spare = max(room - sum(widths), 0)
        for at, width in enumerate(widths):
            self.setColumnWidth(at, width + (spare + at) // len(widths))

    def cells(self, rows: Sequence[int], columns: Sequence[int]) -> Iterable[Sequence[object]]:
        chosen = [self._table.columns[at] for at in columns]
        shown = self._table.rows[np.asarray(rows, int)].tolist()
        return (["" if is_missing(each[row]) else each[row] for each in chosen] for row in shown)
