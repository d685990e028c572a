"""What every table can do: copy into Excel, and filter."""

import csv
import io
import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from PySide6.QtCore import (
    QItemSelectionRange,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QHeaderView, QLineEdit, QMenu, QTableView, QWidgetAction

from geoopt_gui.i18n import _
from geoopt_gui.ui.widgets.text import caption
from geoopt_gui.views.inert import inert

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()

COPYING_TURN_SECONDS = 0.03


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
        """In short turns, so that a long table does not hold up the window."""
        self._copy_timer.stop()
        self._copying = iter(rows), io.StringIO()
        QApplication.clipboard().clear()
        self.setCursor(Qt.CursorShape.BusyCursor)
        self._copy_more()

    def _copy_more(self) -> None:
        rows, text = self._copying
        writer = csv.writer(text, dialect="excel-tab", lineterminator="\n")
        end = time.perf_counter() + COPYING_TURN_SECONDS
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
