"""Statements that belong to a page's content, such as a verdict or a question."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem
from geoopt_gui.ui.theme import colours, icon
from geoopt_gui.ui.widgets.controls import button
from geoopt_gui.ui.widgets.layout import clear, column, row
from geoopt_gui.ui.widgets.messages import Action
from geoopt_gui.ui.widgets.text import label, restyle, tooltip
from geoopt_gui.views.problems import grouped

DEMONSTRATION = "demonstration"
"""The property of a window that shows synthetic data, so that pictures of its plots say so."""

FROM_STANDARD = "from_standard"
"""The property that those data are rows drawn from the user's grading standard."""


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

    def say(self, text: str, severity: str = "notice") -> None:
        self._label.setText(text)
        self._icon.setPixmap(icon(severity, getattr(colours(), severity)).pixmap(18))
        restyle(self, "severity", severity)
        _show_if(self, bool(text))


class Notices(QWidget):
    """The first few of a list of problems, worst first."""

    def __init__(self, limit: int) -> None:
        super().__init__()
        self.problems: list[Problem] = []
        self._limit = limit
        self._list = column(gap=4)
        self.setLayout(self._list)
        self.hide()

    def show_problems(self, problems: Iterable[Problem]) -> None:
        groups = grouped(problems)
        ranked = [problem for group in groups for problem in group.problems]
        if ranked == self.problems:
            return
        self.problems = ranked
        clear(self._list)
        for group in groups[: self._limit]:
            self._list.addWidget(notice := Notice(group.headline, group.first.severity))
            notice.setToolTip(tooltip("\n".join(map(str, group.problems[1:20]))))
        if rest := [problem for group in groups[self._limit :] for problem in group.problems]:
            more = label(_("Further messages: {count}").format(count=len(rest)), "muted")
            more.setToolTip(tooltip("\n".join(map(str, rest[:20]))))
            self._list.addWidget(more)
        _show_if(self, bool(ranked))


def _show_if(widget: QWidget, wanted: bool) -> None:
    if wanted and widget.parent() is None:
        # Showing it now would make it a window; it appears with the layout that takes it.
        widget.setAttribute(Qt.WidgetAttribute.WA_WState_ExplicitShowHide, False)
    else:
        widget.setVisible(wanted)
