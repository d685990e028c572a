"""The inside of the window: the rail, the heading and the page in view."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize, Qt, QTimer, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFrame, QScrollArea, QSizePolicy, QStackedWidget, QWidget

from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem
from geoopt_gui.project.history import step_between
from geoopt_gui.project.project import Project
from geoopt_gui.studies.subsidence import SUBSIDENCE
from geoopt_gui.ui.page_list import PAGES, page_class
from geoopt_gui.ui.recovery import Autosave, RecoveryOffer
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.theme import colours, icon
from geoopt_gui.ui.widgets.controls import Choice, button, commit_typing, tool_button
from geoopt_gui.ui.widgets.layout import STRETCH, column, holder, row, scrolling
from geoopt_gui.ui.widgets.message_strip import MessageStrip
from geoopt_gui.ui.widgets.messages import Messages
from geoopt_gui.ui.widgets.notices import DEMONSTRATION, FROM_STANDARD, demonstration_notice
from geoopt_gui.ui.widgets.text import label, tooltip

NARROW = 1100
LEAST_RAIL_HEIGHT = 280
BUILDING_PAUSE_MS = 15
GROUP_ENDS = ("predict", "models")
NEXT = {"data": "train", "train": "results", "results": "predict"}


class Rail(QFrame):
    """The column of buttons that leads to the pages."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("rail")
        self.buttons = {key: self._step(session, key) for key in PAGES}
        layout = column(*self.buttons.values(), STRETCH, gap=3)
        for last in GROUP_ENDS:
            layout.insertSpacing(layout.indexOf(self.buttons[last]) + 1, 14)
        layout.setContentsMargins(8, 12, 8, 8)
        self.setLayout(layout)
        # On a very small screen the buttons crowd, so that the window can still fit.
        self.setMinimumHeight(LEAST_RAIL_HEIGHT)
        self.set_compact(False)

    def mark(self, current: str) -> None:
        for key, step in self.buttons.items():
            step.setChecked(key == current)
            step.setIcon(icon(key, colours().link if key == current else ""))

    def set_compact(self, compact: bool) -> None:
        for key, step in self.buttons.items():
            step.setText("" if compact else "  " + _(PAGES[key].title))

    @staticmethod
    def _step(session: Session, key: str) -> Any:
        title = _(PAGES[key].title)
        step = button(title, lambda: session.show_page(key), tip=title)
        step.setAccessibleName(title)
        step.setCheckable(True)
        step.setMinimumHeight(30)
        step.setIconSize(QSize(20, 20))
        return step


class Workspace(QWidget):
    """The rail, beside the page in view under its heading. `strip` shows their messages."""

    def __init__(self, session: Session, autosave: Autosave, current: str) -> None:
        super().__init__()
        self.recovery = RecoveryOffer(session, autosave)
        self.current = current
        self.rail = Rail(session)
        self.strip = MessageStrip()
        self.reply, self.retrain = Messages(self, leading=True), Messages(self)
        self.demonstration = label(demonstration_notice(), "badge", wrap=False)
        self.demonstration.setToolTip(tooltip(_("These cases are synthetic, not measured.")))
        self.out_of_date = label(_("Model out of date"), "badge", wrap=False)
        self.out_of_date.setToolTip(
            tooltip(_("The data or settings have changed since training. Train again."))
        )
        self.next = button("", lambda: session.show_page(NEXT[self.current]), "primary")
        self.undo, self.redo = tool_button("undo", session.undo), tool_button("redo", session.redo)
        self.model = Choice()
        self.model.setAccessibleName(_("Model"))
        self.model.setMaximumWidth(260)
        self.model.setToolTip(tooltip(_("The model that gives these results.")))
        self.model.chosen.connect(self._choose_model)
        self._session = session
        self._title, self._purpose = label(role="title", wrap=False), label("", "muted", False)
        self._purpose.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._stack = QStackedWidget()
        self._areas: dict[str, QScrollArea] = {}
        self._unfinished: dict[str, Iterator[None]] = {}
        self._builds_ahead = True

        heading = row(self._title, (self._purpose, 100), STRETCH, gap=14)
        for each in (
            self.out_of_date,
            self.demonstration,
            self.model,
            holder(row(self.undo, self.redo, gap=0)),
            self.next,
        ):
            heading.addWidget(each, 0, Qt.AlignmentFlag.AlignVCenter)
        self._title.setMinimumHeight(self.next.sizeHint().height() + 2)
        main = column(heading, self.recovery, (self._stack, 1), gap=8)
        main.setContentsMargins(16, 8, 16, 6)
        self.setLayout(row(self.rail, (main, 1), gap=0))

        session.page_wanted.connect(self.show_page)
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
        self.strip.follow([self.reply, self.retrain, *self.page(key).findChildren(Messages)])
        self._title.setText(_(PAGES[key].title))
        self._purpose.setText(_(PAGES[key].purpose))
        self._show_state()

    def train(self) -> None:
        self.show_page("train")
        self.page("train").train()

    def resizeEvent(self, event: object) -> None:
        self.rail.set_compact(self.width() < NARROW)
        self._purpose.setVisible(self.width() >= NARROW)

    def _building(self, key: str) -> Iterator[None]:
        page = page_class(key)(self._session)
        yield from page.build()
        yield
        area = scrolling(QWidget())
        self._stack.addWidget(area)
        area.setWidget(page)  # last, since each change of parent styles every widget anew
        self._areas[key] = area

    def _park_focus(self) -> None:
        """Qt would pass it from the page that is left to whatever control comes next."""
        if self.window().focusWidget() not in self.rail.buttons.values():
            self.setFocus()

    def _show_state(self) -> None:
        project = self._session.project
        self._show_history()
        stale = project.model_is_stale
        earlier = _("These answers come from a model trained before the data or settings changed.")
        shows_answers = self.current in ("results", "predict")
        self.out_of_date.setVisible(stale and (shows_answers or self.current in ("data", "train")))
        again = _("Train again"), self.train
        self.retrain.say(earlier if stale and shows_answers else "", "warning", again)
        self.model.set_options({model.id: model.name for model in project.models})
        self.model.set_key(project.chosen_id)
        self.model.setVisible(shows_answers and bool(project.models))
        synthetic = _is_demonstration(project, self.current)
        self.demonstration.setVisible(synthetic)
        self.window().setProperty(DEMONSTRATION, synthetic)
        from_standard = project.from_standard and self.current not in ("ground", "station")
        self.demonstration.setText(demonstration_notice(from_standard))
        self.window().setProperty(FROM_STANDARD, from_standard)
        following = NEXT.get(self.current)
        ready = project.dataset if following == "train" else project.model
        self.next.setVisible(bool(following and ready))
        if following:
            self.next.setText(_("Next: {page}").format(page=_(PAGES[following].title)))

    def _show_history(self) -> None:
        history = self._session.history
        for tool, steps, text in (
            (self.undo, history.earlier, _("Undo {change} (Ctrl+Z)")),
            (self.redo, history.undone, _("Redo {change} (Ctrl+Y)")),
        ):
            tool.setEnabled(bool(steps))
            change = step_between(history.project, steps[-1] if steps else history.project)
            tool.setToolTip(text.format(change=change))
            tool.setAccessibleName(tool.toolTip())

    def _choose_model(self, model_id: int) -> None:
        self._session.update(chosen_id=model_id)

    def _show_problem(self, problem: Problem) -> None:
        self.reply.say(str(problem), problem.severity, (_("Dismiss"), self.reply.clear))

    def _show_export(self, path: Path) -> None:
        self.reply.say(
            _("Saved {file}").format(file=path),
            "good",
            (_("Open"), lambda: show_file(path)),
            (_("Show the folder"), lambda: show_file(path.parent)),
            (_("Dismiss"), self.reply.clear),
        )


def _is_demonstration(project: Project, page: str) -> bool:
    if page == "ground":
        return project.site.synthetic
    if page == "station":
        return project.site.synthetic or any(it.synthetic for it in project.site.stations)
    in_table = project.dataset and project.dataset.table.synthetic
    if page == "estimate":
        return bool(in_table and project.study == SUBSIDENCE.key)
    return bool(in_table or (project.model and project.model.cases.synthetic))


def show_file(path: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(path))
