"""The page's messages: one line above the tabs, and a tab with all of them."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem
from geoopt_gui.ui.widgets.controls import button
from geoopt_gui.ui.widgets.layout import STRETCH, clear, column, holder, scrolling
from geoopt_gui.ui.widgets.notices import Notice
from geoopt_gui.ui.widgets.text import tooltip
from geoopt_gui.views.problems import ProblemGroup, described, grouped

_MOST_OF_A_KIND = 20


class Messages(Notice):
    """The worst message, in a strip of fixed height. A `failure` of the calculation comes first."""

    def __init__(self, try_again: Callable[[], object], show_all: Callable[[], object]) -> None:
        super().__init__()
        self.failure: Problem | None = None
        self.groups: list[ProblemGroup] = []
        self.headline, self._severity = "", "good"
        self.try_again = button(_("Try again"), try_again, "link")
        self.show_all = button("", show_all, "link")
        self._label.setWordWrap(False)
        self._label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        if layout := self.layout():
            layout.setContentsMargins(10, 0, 4, 0)
            layout.addWidget(self.try_again)
            layout.addWidget(self.show_all)
        self.setFixedHeight(self.fontMetrics().height() + 14)
        self._notices = column(gap=4)
        self.list = scrolling(holder(column(self._notices, STRETCH)))

    @property
    def codes(self) -> list[str]:
        return [group.first.code for group in self.groups]

    def show_problems(self, problems: Sequence[Problem]) -> None:
        groups = [*grouped([self.failure] if self.failure else []), *grouped(problems)]
        if groups != self.groups:
            self.groups = groups
            clear(self._notices)
            for group in groups:
                lines = [described(it) for it in group.problems[:_MOST_OF_A_KIND]]
                more = [_("Further messages: {count}").format(count=group.count - len(lines))]
                text = "\n".join(lines + more * (group.count > len(lines)))
                self._notices.addWidget(Notice(text, group.first.severity))
        self.headline = groups[0].headline if groups else _("Nothing needs a second look.")
        self._severity = groups[0].first.severity if groups else "good"
        self.try_again.setVisible(self.codes[:1] == ["stopped"])
        self.show_all.setText(_("Messages ({count})").format(count=sum(it.count for it in groups)))
        self.show_all.setVisible(bool(groups))
        self.setToolTip(tooltip(self.headline))
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        buttons = (it for it in (self.try_again, self.show_all) if not it.isHidden())
        room = self.width() - sum(it.sizeHint().width() + 8 for it in buttons) - 50
        text = self.fontMetrics().elidedText(
            self.headline, Qt.TextElideMode.ElideRight, max(room, 50)
        )
        self.say(text, self._severity)
