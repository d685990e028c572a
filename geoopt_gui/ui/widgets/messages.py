"""What a page has to say. It takes no room on the page: the window's strip shows it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtWidgets import QWidget

from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem
from geoopt_gui.views.problems import ProblemGroup, described, grouped

Action = tuple[str, Callable[[], object]]
"""A button's text, and what it does."""

WORST_FIRST = ("error", "warning", "good", "notice")
MOST_OF_A_KIND = 20


@dataclass(frozen=True)
class Message:
    """One kind of message: its headline, and in `details` each of the `count` it stands for."""

    headline: str
    severity: str
    details: str
    count: int = 1
    actions: tuple[Action, ...] = ()


class Messages(QObject):
    """One source of messages, which are shown while its `owner`, a page or a tab, is in view.

    Those that are `leading` answer what the user has just done, so they come before worse ones.
    """

    changed = Signal()

    def __init__(self, owner: QWidget, leading: bool = False) -> None:
        super().__init__(owner)
        self.leading = leading
        self.problems: list[Problem] = []
        self.current: list[Message] = []
        self.in_view = owner.isVisible()
        owner.installEventFilter(self)

    @property
    def codes(self) -> list[str]:
        return [problem.code for problem in self.problems]

    @property
    def text(self) -> str:
        return self.current[0].headline if self.current else ""

    def say(self, text: str, severity: str = "notice", *actions: Action) -> None:
        """Replace what was said before."""
        self.problems = []
        self._take([Message(text, severity, text, 1, actions)] if text else [])

    def show_problems(self, problems: Iterable[Problem], *actions: Action) -> None:
        self.problems = list(problems)
        self._take(messages_for(self.problems, actions))

    def clear(self) -> None:
        self.say("")

    def eventFilter(self, owner: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Show, QEvent.Type.Hide):
            self.in_view = event.type() == QEvent.Type.Show
            self.changed.emit()
        return False

    def _take(self, messages: list[Message]) -> None:
        if messages != self.current:
            self.current = messages
            self.changed.emit()


def messages_for(problems: Iterable[Problem], actions: tuple[Action, ...] = ()) -> list[Message]:
    groups = grouped(problems)
    return [Message(it.headline, it.first.severity, _lines(it), it.count, actions) for it in groups]


def in_order(sources: Iterable[Messages]) -> list[Message]:
    shown = [source for source in sources if source.in_view]
    ranked = [(not source.leading, it) for source in shown for it in source.current]
    ranked.sort(key=lambda pair: (pair[0], WORST_FIRST.index(pair[1].severity)))
    return [message for _follows, message in ranked]


def _lines(group: ProblemGroup) -> str:
    listed = group.problems[:MOST_OF_A_KIND]
    lines = [described(problem) for problem in listed]
    if rest := group.count - sum(problem.count for problem in listed):
        lines.append(_("Further messages: {count}").format(count=rest))
    return "\n".join(lines)
