"""The menu bar."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QMessageBox

from geoopt_gui import __version__
from geoopt_gui.i18n import LANGUAGES, _
from geoopt_gui.ui import exports
from geoopt_gui.ui.errors import log_path
from geoopt_gui.ui.page_list import PAGES
from geoopt_gui.ui.preferences import preference, preferences, recent_files
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.widgets.controls import commit_typing
from geoopt_gui.ui.widgets.text import caption
from geoopt_gui.ui.workspace import show_file
from geoopt_gui.views.report import has_results

Key = QKeySequence.StandardKey


class MenuBar(QMenuBar):
    """The window's menus. `commands` holds each action under a name that no language changes."""

    look_changed = Signal()
    training_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.commands: dict[str, QAction] = {}
        self._session = session
        self._add_file_menu()
        self._add_edit_menu()
        self._add_run_menu()
        self._add_view_menu()
        menu = self.addMenu(_("&Help"))
        self._add(menu, "steps", _("&First steps"), self._explain, Key.HelpContents)
        self._add(menu, "log", _("Open the &log"), self._show_log)
        self._add(menu, "about", _("&About GeoOpt"), self._about)
        session.changed.connect(self._enable)
        session.busy_changed.connect(self._enable)
        self._enable()

    def _add_file_menu(self) -> None:
        session, menu = self._session, self.addMenu(_("&File"))
        self._add(menu, "new", _("&New project"), session.new_project, Key.New)
        self._add(menu, "open", _("&Open a table or project…"), session.open_any, Key.Open)
        self._recent = menu.addMenu(_("Open &recent"))
        menu.aboutToShow.connect(self._list_recent)
        menu.addSeparator()
        self._add(menu, "save", _("&Save project"), session.save, Key.Save)
        save_as = partial(session.save, ask_where=True)
        self._add(menu, "save_as", _("Save project &as…"), save_as, "Ctrl+Shift+S")
        menu.addSeparator()
        workbook, report = partial(exports.workbook, session), partial(exports.report, session)
        self._add(menu, "workbook", _("Export an &Excel workbook…"), workbook, "Ctrl+E")
        self._add(menu, "report", _("Export a &Word report…"), report, "Ctrl+Shift+E")
        menu.addSeparator()
        self._add(menu, "quit", _("E&xit"), lambda: self.window().close(), "Ctrl+Q")

    def _add_edit_menu(self) -> None:
        menu = self.addMenu(_("&Edit"))
        self._add(menu, "undo", _("&Undo"), self._session.undo, Key.Undo)
        redo = self._add(menu, "redo", _("&Redo"), self._session.redo)
        redo.setShortcuts([QKeySequence("Ctrl+Y"), QKeySequence("Ctrl+Shift+Z")])

    def _add_run_menu(self) -> None:
        menu = self.addMenu(_("&Run"))
        self._add(menu, "train", _("&Train"), self.training_wanted.emit, "F5")
        self._add(menu, "stop", _("&Stop"), self._session.stop, "Esc")

    def _add_view_menu(self) -> None:
        menu = self.addMenu(_("&View"))
        for place, (key, page) in enumerate(PAGES.items(), 1):
            show = partial(self._session.show_page, key)
            self._add(menu, f"show_{key}", _(page.title), show, f"Ctrl+{place % 10}")
        menu.addSeparator()
        system = {"system": _("Follow the system")}
        looks = {"light": _("Light"), "dark": _("Dark")}
        # In both languages, so that it can be found from the one that the user cannot read.
        self._add_preference(menu.addMenu("&Language / 语言"), "language", system | LANGUAGES)
        self._add_preference(menu.addMenu(_("&Appearance")), "appearance", system | looks)

    def _add_preference(self, menu: QMenu, name: str, options: Mapping[str, str]) -> None:
        group = QActionGroup(menu)
        for key, text in options.items():
            action = self._add(menu, f"{name}_{key}", text, partial(self._prefer, name, key))
            action.setCheckable(True)
            action.setChecked(preference(name, "system") == key)
            group.addAction(action)

    def _add(
        self, menu: QMenu, name: str, text: str, act: Callable[[], object], keys: Any = ""
    ) -> QAction:
        action = self.commands[name] = menu.addAction(text)
        action.setShortcut(QKeySequence(keys))
        action.triggered.connect(commit_typing)
        action.triggered.connect(lambda: act())
        return action

    def _enable(self) -> None:
        project, busy = self._session.project, self._session.busy
        self.commands["train"].setEnabled(bool(project.dataset) and not self._session.job_running)
        self.commands["stop"].setEnabled(busy)
        self.commands["undo"].setEnabled(bool(self._session.history.earlier) or busy)
        self.commands["redo"].setEnabled(bool(self._session.history.undone))
        for name in ("workbook", "report"):
            self.commands[name].setEnabled(has_results(project))

    def _prefer(self, name: str, value: str) -> None:
        preferences().setValue(name, value)
        self.look_changed.emit()

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in recent_files():
            self._recent.addAction(caption(str(path)), partial(self._session.open_file, path))
        self._recent.setEnabled(not self._recent.isEmpty())

    def _show_log(self) -> None:
        self._session.inform(_("The log is {file}").format(file=log_path()))
        show_file(log_path())

    def _explain(self) -> None:
        steps = _(
            "1. Start: open a study's sample, or your own table with one row for each case.\n"
            "2. Data: check that the inputs and targets are the columns that you mean.\n"
            "3. Train: press Train. The recommended method needs no tuning.\n"
            "4. Results: read the verdict on each target.\n"
            "5. Predict: type a new case and read its values and intervals.\n"
            "6. File: export a workbook or a report, and save the project.\n\n"
            "Rest the pointer on a setting for its help. Right-click a plot or table to copy it."
        )
        QMessageBox.about(self, _("First steps"), steps)

    def _about(self) -> None:
        text = _(
            "GeoOpt {version}\n\nSwarm-optimised neural networks for mining subsidence and "
            "geotechnical case histories.\n\nMIT licence. It uses Qt under the LGPL, version 3."
        )
        QMessageBox.about(self, _("About GeoOpt"), text.format(version=__version__))
