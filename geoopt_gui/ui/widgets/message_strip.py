"""The one strip in which messages are shown, and the list that opens over the page."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QHideEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QLabel, QPushButton, QSizePolicy

from geoopt_gui.i18n import _
from geoopt_gui.ui.theme import severity_icon
from geoopt_gui.ui.widgets.controls import button
from geoopt_gui.ui.widgets.layout import clear, column, row, scrolling
from geoopt_gui.ui.widgets.messages import WORST_FIRST, Message, Messages, in_order
from geoopt_gui.ui.widgets.notices import Notices
from geoopt_gui.ui.widgets.text import label, restyle

LINES = 2
LIST_WIDTH = 760


class MessageList(QFrame):
    """Every message in full, over the page. A click anywhere else closes it."""

    def __init__(self, strip: QFrame) -> None:
        super().__init__(strip, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)
        self._strip, self._content = strip, Notices()
        layout = column(scrolling(self._content))
        layout.setContentsMargins(8, 8, 8, 8)
        self.setLayout(layout)

    def hideEvent(self, event: QHideEvent) -> None:
        # The button that opened it is never told that the pointer has left.
        for each in self._strip.findChildren(QPushButton):
            each.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False)
            each.update()

    def open(self, messages: Sequence[Message]) -> None:
        self._content.show_messages(messages)
        window = self._strip.window()
        width = min(LIST_WIDTH, window.width())
        self.ensurePolished()
        height = min(self._content.heightForWidth(width - 32) + 20, window.height() * 3 // 4)
        corner = self._strip.mapToGlobal(QPoint(max(self._strip.width() - width, 0), -height - 2))
        self.setGeometry(corner.x(), corner.y(), width, height)
        self.show()


class MessageStrip(QFrame):
    """The first message of its sources, at a fixed height, with a count that opens them all."""

    def __init__(self) -> None:
        super().__init__()
        self.messages: list[Message] = []
        self._sources: list[Messages] = []
        self._icon, self.headline, self._actions = QLabel(), label(), row(gap=0)
        self.headline.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.headline.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.list = MessageList(self)
        self.all = button("", lambda: self.list.open(self.messages), "link")
        layout = row(self._icon, (self.headline, 1), self._actions, self.all, gap=8)
        layout.setContentsMargins(10, 0, 4, 0)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(LINES * self.fontMetrics().lineSpacing() + 4)
        self._show_first()

    def follow(self, sources: Sequence[Messages]) -> None:
        for source in self._sources:
            source.changed.disconnect(self._catch_up)
        self._sources = list(sources)
        for source in self._sources:
            source.changed.connect(self._catch_up)
        self._catch_up()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def hideEvent(self, event: QHideEvent) -> None:
        self.list.hide()

    def _catch_up(self) -> None:
        if (messages := in_order(self._sources)) != self.messages:
            self.messages = messages
            self.list.hide()
            self._show_first()

    def _show_first(self) -> None:
        first = self.messages[0] if self.messages else None
        restyle(self, "severity", first.severity if first else "")
        clear(self._actions)
        self._icon.setVisible(first is not None)
        if first:
            self._icon.setPixmap(severity_icon(first.severity).pixmap(18))
            for text, act in first.actions:
                self._actions.addWidget(action := button(text, act, "link"))
                action.show()
            worst = min((it.severity for it in self.messages), key=WORST_FIRST.index)
            self.all.setIcon(severity_icon(worst))
        count = sum(message.count for message in self.messages)
        self.all.setText(_("Messages ({count})").format(count=count))
        self._fit()

    def _fit(self) -> None:
        """What does not fit ends in an ellipsis, and is whole in the list."""
        whole = " ".join(self.messages[0].headline.splitlines()) if self.messages else ""
        buttons = self._actions.sizeHint().width() + self.all.sizeHint().width()
        room = QRect(0, 0, max(self.width() - buttons - 60, 50), self.height())
        metrics, text = self.fontMetrics(), whole[: room.width()]
        while metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, text).height() > room.height():
            text = text[: len(text) * 9 // 10 - 1] + "…"
        self.headline.setText(text)
        self.all.setVisible(text != whole or sum(it.count for it in self.messages) > 1)
