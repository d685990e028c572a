"""Statements that belong to a page's content, such as a verdict or a question."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from geoopt_gui.problems import Problem
from geoopt_gui.ui.theme import severity_icon
from geoopt_gui.ui.widgets.controls import button
from geoopt_gui.ui.widgets.layout import STRETCH, clear, column, row
from geoopt_gui.ui.widgets.messages import Action, Message, messages_for
from geoopt_gui.ui.widgets.text import label, restyle

DEMONSTRATION = "demonstration"
"""The property that holds a window's notice of synthetic data, for pictures of its plots."""


class Notice(QFrame):
    """One tinted message, hidden while it has no text. A severity is a problem's, or `good`."""

    def __init__(self, text: str = "", severity: str = "notice", *actions: Action) -> None:
        super().__init__()
        self._icon = QLabel()
        self._label = label()
        self._label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.buttons = [button(name, act) for name, act in actions]
        layout = row(self._icon, (self._label, 1), *self.buttons, gap=8)
        layout.setContentsMargins(10, 7, 10, 7)
        self.setLayout(layout)
        self.say(text, severity)

    @property
    def text(self) -> str:
        return self._label.text()

    def show_problem(self, problem: Problem) -> None:
        self.say(str(problem), problem.severity)

    def say(self, text: str, severity: str = "notice") -> None:
        self._label.setText(text)
        self._icon.setPixmap(severity_icon(severity).pixmap(18))
        restyle(self, "severity", severity)
        if text and self.parent() is None:
            # Showing it now would make it a window; it appears with the layout that takes it.
            self.setAttribute(Qt.WidgetAttribute.WA_WState_ExplicitShowHide, False)
        else:
            self.setVisible(bool(text))


class Notices(QWidget):
    """Messages in full, one beneath another."""

    def __init__(self) -> None:
        super().__init__()
        self._list = column(gap=4)
        self.setLayout(column(self._list, STRETCH, gap=0))

    def show_messages(self, messages: Iterable[Message]) -> None:
        clear(self._list)
        for message in messages:
            self._list.addWidget(Notice(message.details, message.severity, *message.actions))

    def show_problems(self, problems: Iterable[Problem]) -> None:
        self.show_messages(messages_for(problems))
