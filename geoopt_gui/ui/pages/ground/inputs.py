"""Widgets to type a plan into: a grid of numbers, a box of lines, and cells with a list."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractItemModel, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QPlainTextEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.ui.forms import as_text, typed_number
from geoopt_gui.ui.widgets.controls import Choice
from geoopt_gui.ui.widgets.table_view import Index
from geoopt_gui.ui.widgets.text import label

_PAUSE_MS = 600
CHOICES = Qt.ItemDataRole.UserRole + 1
"""The role of a cell's options by key. Its edit role is then the key."""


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


class LinesBox(QPlainTextEdit):
    """A box with one row to a line, so that columns paste from Excel.

    `edited` is emitted when typing pauses or the box is left. The owner places its `error`.
    """

    edited = Signal()

    def __init__(self, name: str, lines: int) -> None:
        super().__init__()
        self.error, self._is_announcing = label(role="error"), False
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._announce)
        self.textChanged.connect(self._pause.start)
        self.setFixedHeight(lines * self.fontMetrics().height())
        self.setTabChangesFocus(True)
        self.setAccessibleName(name)

    def show_lines(self, lines: list[str]) -> None:
        """What was just typed here stays as it was typed."""
        if not self._is_announcing:
            self.setPlainText("\n".join(lines))
            self._pause.stop()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if self._pause.isActive():
            self._pause.stop()
            self._announce()

    def _announce(self) -> None:
        self._is_announcing = True
        try:
            self.edited.emit()
        finally:
            self._is_announcing = False


class ChoiceCells(QStyledItemDelegate):
    """Opens a list on a cell that has `CHOICES`, and shows its choice in words, with an arrow."""

    def initStyleOption(self, option: Any, index: Index) -> None:
        super().initStyleOption(option, index)
        if options := index.data(CHOICES):
            option.text = dict(options).get(option.text, option.text) + " ▾"

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        if not (options := index.data(CHOICES)):
            return super().createEditor(parent, option, index)
        editor = Choice(dict(options))
        editor.setParent(parent)
        editor.chosen.connect(lambda: self._finish(editor))
        QTimer.singleShot(0, editor, editor.showPopup)
        return editor

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        if isinstance(editor, Choice):
            editor.set_key(index.data(Qt.ItemDataRole.EditRole))
        else:
            super().setEditorData(editor, index)

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        if isinstance(editor, Choice):
            if editor.property("isChosen"):
                editor.setProperty("isChosen", False)
                model.setData(index, editor.key)
        # Passing through a stand-in must not confirm it.
        elif editor.property("modified") or editor.property("text") != index.data(
            Qt.ItemDataRole.EditRole
        ):
            super().setModelData(editor, model, index)

    def _finish(self, editor: Choice) -> None:
        editor.setProperty("isChosen", True)
        self.commitData.emit(editor)
        self.closeEditor.emit(editor)
