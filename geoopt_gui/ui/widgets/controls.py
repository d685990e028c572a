"""Buttons and drop-down lists."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLineEdit,
    QPushButton,
    QStyledItemDelegate,
    QToolButton,
)

from geoopt_gui.ui.theme import icon
from geoopt_gui.ui.widgets.text import caption, tooltip


def button(text: str, on_click: Callable[[], object], kind: str = "", tip: str = "") -> QPushButton:
    """`kind` is `primary` for a page's main action, or `link` for a quiet one."""
    widget = QPushButton(caption(text))
    widget.setProperty("kind", kind)
    # In a dialog, Enter would otherwise press the first button, which may be Cancel.
    widget.setAutoDefault(False)
    widget.setToolTip(tooltip(tip))
    widget.setCursor(Qt.CursorShape.PointingHandCursor)
    _connect(widget, on_click)
    return widget


def tool_button(picture: str, on_click: Callable[[], object]) -> QToolButton:
    widget = QToolButton()
    widget.setIcon(icon(picture))
    widget.setIconSize(QSize(18, 18))
    _connect(widget, on_click)
    return widget


def _connect(widget: QAbstractButton, on_click: Callable[[], object]) -> None:
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.pressed.connect(commit_typing)
    widget.clicked.connect(lambda: on_click())


def commit_typing() -> None:
    """Make the box that is being typed in hand over its value, as leaving it would."""
    editor = QApplication.focusWidget()
    if isinstance(editor, QLineEdit):
        editor.window().setFocus()


class Choice(QComboBox):
    """A drop-down list of keys, called `name`. It emits `chosen` only for the user's own picks."""

    chosen = Signal(object)

    def __init__(self, options: Mapping[Any, str] | None = None, name: str = "") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._keys: list[Any] = []
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setItemDelegate(QStyledItemDelegate(self))
        self.setMaxVisibleItems(20)
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToContents)
        self.set_options(options or {})
        self.activated.connect(self._announce)

    @property
    def key(self) -> Any:
        return self._keys[self.currentIndex()] if self.currentIndex() >= 0 else None

    def set_key(self, key: Any) -> None:
        if key in self._keys:
            self.setCurrentIndex(self._keys.index(key))

    def set_options(self, options: Mapping[Any, str]) -> None:
        """The current key stays picked if it is still there."""
        previous, texts = self.key, list(options.values())
        self._keys = list(options)
        if texts != [self.itemText(at) for at in range(self.count())]:
            self.clear()
            self.addItems(texts)
        self.setCurrentIndex(0)
        self.set_key(previous)

    def choose(self, key: Any) -> None:
        """Pick as the user would."""
        self.setCurrentIndex(self._keys.index(key))
        self._announce()

    def minimumSizeHint(self) -> QSize:
        return super().minimumSizeHint().boundedTo(QSize(110, 100))

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 20)
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def _announce(self) -> None:
        self.chosen.emit(self.key)
