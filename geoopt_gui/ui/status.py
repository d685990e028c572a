"""The status bar: the messages, and beside them what is running, how far it is, and Stop."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressBar, QStatusBar

from geoopt_gui.i18n import _
from geoopt_gui.progress import Progress
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.widgets.controls import button
from geoopt_gui.ui.widgets.message_strip import MessageStrip
from geoopt_gui.ui.widgets.text import label

STEPS = 1000
TEXT_WIDTH = 300


class StatusBar(QStatusBar):
    """The foot of the window. Its height never changes."""

    def __init__(self, session: Session, strip: MessageStrip) -> None:
        super().__init__(sizeGripEnabled=False)
        self.strip, self.text = strip, label(role="muted")
        self.text.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.text.setFixedSize(TEXT_WIDTH, strip.height())
        self.bar = QProgressBar(maximum=STEPS, textVisible=False)
        self.bar.setFixedWidth(140)
        self.stop = button(_("Stop"), session.stop, tip="Esc")
        self.addWidget(strip, 1)
        self.addPermanentWidget(self.text)
        self.addPermanentWidget(self.bar)
        self.addPermanentWidget(self.stop)
        self.setContentsMargins(4, 0, 6, 0)
        self.setFixedHeight(strip.height() + 6)
        self._show_busy(session.busy)
        session.busy_changed.connect(self._show_busy)
        session.progressed.connect(self._show_progress)
        session.informed.connect(self._say)

    def _show_busy(self, busy: bool) -> None:
        self._say("")
        self.bar.setValue(0)
        self.bar.setVisible(busy)
        self.stop.setVisible(busy)

    def _show_progress(self, event: Progress) -> None:
        self.bar.setValue(round(event.fraction * STEPS))
        if event.text:
            self._say(event.text)

    def _say(self, text: str) -> None:
        self.text.setText(text)
        self.text.setVisible(bool(text))
