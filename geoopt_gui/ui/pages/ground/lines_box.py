"""A short table as text, such as a polygon's corners."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QPlainTextEdit

_PAUSE_MS = 600


class LinesBox(QPlainTextEdit):
    """A box with one row to a line, so that columns paste from Excel.

    `edited` is emitted when typing pauses or the box is left.
    """

    edited = Signal()

    def __init__(self, name: str, lines: int) -> None:
        super().__init__()
        self._is_announcing = False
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
