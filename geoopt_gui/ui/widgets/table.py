"""The read-only table that sorts and filters."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from PySide6.QtCore import (
    QSignalBlocker,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QStyledItemDelegate

from geoopt_gui.arrays import Floats, Ints
from geoopt_gui.ui.widgets.columns_model import ColumnsModel, Formats, Frame
from geoopt_gui.ui.widgets.row_order import is_missing
from geoopt_gui.ui.widgets.symbols import TypesetDelegate, TypesetHeader
from geoopt_gui.ui.widgets.table_view import FilteredView

WIDEST_COLUMN = 420
NARROWED_COLUMN = 150
CELL_MARGINS = 18
SWATCH_ROOM = 16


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
        self._typesetter, self._plain = TypesetDelegate(self), QStyledItemDelegate(self)
        self._widths: list[int] = []
        self.grade_colours: Mapping[str, str] = {}
        self.setIconSize(QSize(9, 9))
        self.setModel(self._table)
        self.setAlternatingRowColors(True)
        self.verticalHeader().hide()
        self.setShowGrid(False)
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
        frame: Frame,
        formats: Formats | None = None,
        tips: Mapping[str, str] | None = None,
        ranks: Mapping[str, Floats] | None = None,
    ) -> None:
        """`formats`, `tips` and the `ranks` to sort by are by header.

        Numbers are shown rounded and copied in full. Those in an array share their decimals;
        those in a list are rounded one by one. Under the same headers, sorting and filters stay.
        """
        table, earlier = self._table, self.headers
        table.beginResetModel()
        table.set_columns(frame, formats or {})
        if table.headers != earlier:
            self.filters.clear()
            with QSignalBlocker(self.horizontalHeader()):
                self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        table.tips = tips or {}
        table.sort_keys = {table.headers.index(name): it for name, it in (ranks or {}).items()}
        table.find_grades(self.grade_colours)
        self._choose_rows()
        table.endResetModel()
        self._widths = list(map(self._needed_width, range(len(table.headers))))
        self._fit_headers()

    def typeset_column(self, column: int, has_symbols: bool = True) -> None:
        """Draw the subscripts in a column that names inputs or targets."""
        delegate = self._typesetter if has_symbols else self._plain
        self.setItemDelegateForColumn(column, delegate)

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
        """Qt's own measure takes several times as long, since it asks Python for every role."""
        texts = map(self.fontMetrics().horizontalAdvance, self._table.sample_texts(column))
        margins = CELL_MARGINS + SWATCH_ROOM * (column in self._table.swatches)
        needed = max(
            self.horizontalHeader().sectionSizeHint(column), max(texts, default=0) + margins
        )
        return min(needed, WIDEST_COLUMN)

    def _choose_rows(self) -> None:
        header = self.horizontalHeader()
        column, order = header.sortIndicatorSection(), header.sortIndicatorOrder()
        header.setSortIndicatorShown(0 <= column < len(self.headers))
        self.show_all.setEnabled(bool(self.filters))
        self._table.arrange(column, order == Qt.SortOrder.DescendingOrder)

    def rearrange(self) -> None:
        """The chosen row stays chosen, if it is still shown."""
        row, across = self.current_row(), self.horizontalScrollBar().value()
        self._table.beginResetModel()
        self._choose_rows()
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
