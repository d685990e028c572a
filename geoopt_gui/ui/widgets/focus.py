"""What the keyboard reaches: a tab order that follows the layout, and Undo from a box."""

from collections.abc import Iterator
from itertools import pairwise
from typing import cast

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLayout, QLineEdit, QWidget


class UndoPassThrough(QObject):
    """Hands Undo and Redo on to the window from a box that has no typing to take back."""

    def watch(self, _left: QWidget | None, focused: QWidget | None) -> None:
        if isinstance(focused, QLineEdit):
            focused.installEventFilter(self)

    def eventFilter(self, box: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ShortcutOverride:
            return False
        box, key = cast(QLineEdit, box), cast(QKeyEvent, event)
        is_undo = key.matches(QKeySequence.StandardKey.Undo)
        is_redo = key.matches(QKeySequence.StandardKey.Redo)
        return (is_undo and not box.isUndoAvailable()) or (is_redo and not box.isRedoAvailable())


def order_tab_stops(root: QWidget) -> None:
    for first, second in pairwise(_stops(root)):
        QWidget.setTabOrder(first, second)


def _stops(widget: QWidget) -> Iterator[QWidget]:
    if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy():
        yield widget
        return
    children = [each for each in widget.children() if isinstance(each, QWidget)]
    by_place = sorted(children, key=lambda child: (child.y(), child.x()))
    for child in dict.fromkeys([*_laid_out(QWidget.layout(widget)), *by_place]):
        if child.isVisible() and not child.isWindow():
            yield from _stops(child)


def _laid_out(layout: QLayout | None) -> Iterator[QWidget]:
    items = map(layout.itemAt, range(layout.count())) if layout else ()
    for item in filter(None, items):
        if widget := item.widget():
            yield widget
        else:
            yield from _laid_out(item.layout())
