"""Cells of a table that are picked from a list."""

from typing import Any

from PySide6.QtCore import QAbstractItemModel, Qt, QTimer
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QWidget

from geoopt_gui.ui.widgets.controls import Choice
from geoopt_gui.ui.widgets.table_view import Index

CHOICES = Qt.ItemDataRole.UserRole + 1
"""The role of a cell's options by key. Its edit role is then the key."""


class ChoiceCells(QStyledItemDelegate):
    """Opens a list on a cell that has `CHOICES`, and marks such cells with an arrow."""

    def initStyleOption(self, option: Any, index: Index) -> None:
        super().initStyleOption(option, index)
        if index.data(CHOICES):
            option.text += " ▾"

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
