"""The inside of the window: the rail, the heading and the page in view."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize, QTimer, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFrame, QPushButton, QScrollArea, QStackedWidget, QWidget

from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem
from geoopt_gui.ui.heading import ANSWER_PAGES, Heading
from geoopt_gui.ui.page_list import PAGES, page_class
from geoopt_gui.ui.recovery import Autosave, RecoveryOffer
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.theme import colours, icon
from geoopt_gui.ui.widgets.controls import button, commit_typing
from geoopt_gui.ui.widgets.layout import STRETCH, column, row, scrolling
from geoopt_gui.ui.widgets.message_strip import MessageStrip
from geoopt_gui.ui.widgets.messages import Messages
from geoopt_gui.ui.widgets.notices import DEMONSTRATION

LEAST_RAIL_HEIGHT = 280
GROUP_ENDS = ("predict", "models")
NARROW = 1100
BUILDING_PAUSE_MS = 15


class Rail(QFrame):
    """A button for each page, of which the one in view is marked."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("rail")
        self.buttons = {key: _page_button(session, key) for key in PAGES}
        layout = column(*self.buttons.values(), STRETCH, gap=3)
        for last in GROUP_ENDS:
            layout.insertSpacing(layout.indexOf(self.buttons[last]) + 1, 14)
        layout.setContentsMargins(8, 12, 8, 8)
        self.setLayout(layout)
        # On a very small screen the buttons crowd, so that the window can still fit.
        self.setMinimumHeight(LEAST_RAIL_HEIGHT)
        self.set_compact(False)

    def mark(self, current: str) -> None:
        for key, each in self.buttons.items():
            each.setChecked(key == current)
            each.setIcon(icon(key, colours().link if key == current else ""))

    def set_compact(self, compact: bool) -> None:
        for key, each in self.buttons.items():
            each.setText("" if compact else "  " + _(PAGES[key].title))


def _page_button(session: Session, key: str) -> QPushButton:
    title = _(PAGES[key].title)
    widget = button(title, partial(session.show_page, key), tip=title)
    widget.setAccessibleName(title)
    widget.setCheckable(True)
    widget.setMinimumHeight(30)
    widget.setIconSize(QSize(20, 20))
    return widget


class Workspace(QWidget):
    """The rail, beside the page in view under its heading. `strip` shows their messages."""

    def __init__(self, session: Session, autosave: Autosave, current: str) -> None:
        super().__init__()
        self.current = current
        self.rail, self.heading, self.strip = Rail(session), Heading(session), MessageStrip()
        self.reply, self.retrain = Messages(self, leading=True), Messages(self)
        self.recovery = RecoveryOffer(self, session, autosave)
        self._session = session
        self._stack = QStackedWidget()
        self._areas: dict[str, QScrollArea] = {}
        self._unfinished: dict[str, Iterator[None]] = {}
        self._builds_ahead = True

        main = column(self.heading, (self._stack, 1), gap=8)
        main.setContentsMargins(16, 8, 16, 6)
        self.setLayout(row(self.rail, (main, 1), gap=0))

        session.page_wanted.connect(self.show_page)
        session.drawing_chosen.connect(self._open_drawing)
        session.reported.connect(self._show_problem)
        session.exported.connect(self._show_export)
        session.replaced.connect(self.reply.clear)
        session.changed.connect(self._show_state)
        self._show_state()

    def page(self, key: str) -> Any:
        while self.build_a_step(key):
            pass
        return self._areas[key].widget()

    def build_a_step(self, key: str) -> bool:
        """Go on with building a page. Return whether there was anything left to do."""
        if key in self._areas:
            return False
        steps = self._unfinished.pop(key, None) or self._building(key)
        next(steps, None)
        if key not in self._areas:
            self._unfinished[key] = steps
        return True

    def build_pages(self) -> None:
        """A step at a time, between the user's own events, so that a first visit is quick too."""
        if self._builds_ahead and any(map(self.build_a_step, PAGES)):
            QTimer.singleShot(BUILDING_PAUSE_MS, self, self.build_pages)

    def drop_a_page(self) -> bool:
        """The one in view goes last. Return whether there was any left."""
        self._builds_ahead = False
        self._unfinished.clear()
        self.strip.follow([self.reply])
        if not self._areas:
            return False
        area = self._areas.pop(min(self._areas, key=lambda key: key == self.current))
        self._stack.removeWidget(area)
        area.deleteLater()
        return True

    def show_page(self, key: str) -> None:
        commit_typing()
        try:
            self.page(key)
            if key != self.current:
                self.reply.clear()
                self._park_focus()
            self.current = key
            self._stack.setCurrentWidget(self._areas[key])
        finally:
            self.rail.mark(self.current)
        own = self.page(key).findChildren(Messages)
        self.strip.follow([self.reply, self.recovery, self.retrain, *own])
        self._show_state()

    def train(self) -> None:
        self.show_page("train")
        self.page("train").train()

    def resizeEvent(self, event: object) -> None:
        self.rail.set_compact(self.width() < NARROW)
        self.heading.purpose.setVisible(self.width() >= NARROW)

    def _building(self, key: str) -> Iterator[None]:
        page = page_class(key)(self._session)
        yield from page.build()
        yield
        area = scrolling(QWidget())
        self._stack.addWidget(area)
        area.setWidget(page)  # last, since each change of parent in the window styles it anew
        self._areas[key] = area

    def _park_focus(self) -> None:
        """Qt would pass it from the page that is left to whatever control comes next."""
        if self.window().focusWidget() not in self.rail.buttons.values():
            self.setFocus()

    def _show_state(self) -> None:
        project = self._session.project
        self.heading.show_for(self.current)
        if self.current in ANSWER_PAGES and project.model_is_stale:
            text = _("These answers come from a model trained before the data or settings changed.")
            self.retrain.say(text, "warning", (_("Train again"), self.train))
        else:
            self.retrain.clear()
        self.window().setProperty(DEMONSTRATION, self.heading.demonstration.text())

    def _show_problem(self, problem: Problem) -> None:
        self.reply.say(str(problem), problem.severity, (_("Dismiss"), self.reply.clear))

    def _open_drawing(self, path: Path) -> None:
        self.show_page("ground")
        self.page("ground").open_dropped(path)

    def _show_export(self, path: Path) -> None:
        self.reply.say(
            _("Saved {file}").format(file=path),
            "good",
            (_("Open"), lambda: show_file(path)),
            (_("Show the folder"), lambda: show_file(path.parent)),
            (_("Dismiss"), self.reply.clear),
        )


def show_file(path: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(path))
