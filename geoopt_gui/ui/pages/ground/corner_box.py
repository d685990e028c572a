"""A polygon's corners as text."""

import re

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QPlainTextEdit

from geoopt_gui.ground.panel import Position
from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError
from geoopt_gui.ui.forms import typed_number

_PAUSE_MS = 600


class CornerBox(QPlainTextEdit):
    """One corner to a line, as north and east, so that two columns paste from Excel.

    `edited` is emitted when typing pauses or the box is left.
    """

    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._typed: tuple[Position, ...] = ()
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self.edited)
        self.textChanged.connect(self._pause.start)
        self.setFixedHeight(7 * self.fontMetrics().height())
        self.setTabChangesFocus(True)
        self.setAccessibleName(_("Corners"))

    def corners(self) -> tuple[Position, ...]:
        corners = []
        for line in filter(str.strip, self.toPlainText().splitlines()):
            numbers = [float(typed_number(part)) for part in re.split(r"[\s,;，]+", line.strip())]
            if len(numbers) != 2:
                message = _("“{text}” is not one north and one east.").format(text=line)
                raise ProblemError("bad-corner", message)
            corners.append((numbers[1], numbers[0]))
        if len(corners) < 3:
            raise ProblemError("bad-corner", _("A polygon needs at least three corners."))
        self._typed = tuple(corners)
        return self._typed

    def show_corners(self, corners: tuple[Position, ...]) -> None:
        """What was just typed here stays as it was typed."""
        if corners is not self._typed:
            self._typed = ()
            self.setPlainText("\n".join(f"{north:.12g}  {east:.12g}" for east, north in corners))
            self._pause.stop()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if self._pause.isActive():
            self._pause.stop()
            self.edited.emit()
