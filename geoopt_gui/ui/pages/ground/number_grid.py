"""A small table of numbers to type in."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.ui.forms import as_text, typed_number


class NumberGrid(QTableWidget):
    """Titled rows of numbers that may be left empty.

    `typed` gives a row, a column and the number or None. A cell then shows its earlier value
    until the owner shows the new one, so that a refused value never stays in view.
    """

    typed = Signal(int, int, object)
    refused = Signal(Problem)

    def __init__(self, headers: Sequence[str]) -> None:
        super().__init__(0, len(headers))
        self._values: Sequence[Sequence[float | None]] = ()
        self.setHorizontalHeaderLabels(list(headers))
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 11)
        self.verticalHeader().setMaximumWidth(340)
        self.setEditTriggers(self.EditTrigger.AllEditTriggers ^ self.EditTrigger.CurrentChanged)
        self.itemChanged.connect(self._take, Qt.ConnectionType.DirectConnection)

    def show_rows(self, titles: Sequence[str], values: Sequence[Sequence[float | None]]) -> None:
        self._values = values
        self.setRowCount(len(titles))
        self.setVerticalHeaderLabels(list(titles))
        for row in range(len(titles)):
            for column in range(self.columnCount()):
                self._show(row, column)

    def _show(self, row: int, column: int) -> None:
        self.blockSignals(True)
        if not (item := self.item(row, column)):
            self.setItem(row, column, item := QTableWidgetItem())
            item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
        item.setText(as_text(self._values[row][column]))
        self.blockSignals(False)

    def _take(self, item: QTableWidgetItem) -> None:
        row, column, text = item.row(), item.column(), item.text().strip()
        self._show(row, column)
        try:
            self.typed.emit(row, column, float(typed_number(text)) if text else None)
        except ProblemError as error:
            self.refused.emit(error.problem)
