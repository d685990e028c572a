"""The main window. A change of language or colours rebuilds its inside around the same session."""

import gc
from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast

from PySide6.QtCore import QLibraryInfo, QLocale, QMimeData, QSize, Qt, QTimer, QTranslator
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QApplication, QMainWindow, QProgressBar, QStatusBar

from geoopt_gui.files import is_drawing
from geoopt_gui.i18n import _, current_language, set_language
from geoopt_gui.problems import Problem
from geoopt_gui.progress import Progress
from geoopt_gui.ui.documents import PROJECT_SUFFIX
from geoopt_gui.ui.menus import MenuBar
from geoopt_gui.ui.page_list import load_pages
from geoopt_gui.ui.preferences import preference, preferences
from geoopt_gui.ui.recovery import Autosave
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.theme import ICONS, apply_theme
from geoopt_gui.ui.widgets.controls import button, commit_typing
from geoopt_gui.ui.widgets.focus import UndoPassThrough, order_tab_stops
from geoopt_gui.ui.widgets.message_strip import MessageStrip
from geoopt_gui.ui.widgets.text import label
from geoopt_gui.ui.worker import Task, Worker
from geoopt_gui.ui.workspace import Workspace

PROGRESS_STEPS = 1000
STATUS_WIDTH = 300
USUAL_SIZE = QSize(1400, 860)
REBUILDING_PAUSE_MS = 10


class StatusBar(QStatusBar):
    """The foot of the window. Its height never changes."""

    def __init__(self, session: Session, strip: MessageStrip) -> None:
        super().__init__(sizeGripEnabled=False)
        self.strip, self.text = strip, label(role="muted")
        self.text.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.text.setFixedSize(STATUS_WIDTH, strip.height())
        self.bar = QProgressBar(maximum=PROGRESS_STEPS, textVisible=False)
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
        self.bar.setValue(round(event.fraction * PROGRESS_STEPS))
        if event.text:
            self._say(event.text)

    def _say(self, text: str) -> None:
        self.text.setText(text)
        self.text.setVisible(bool(text))


class MainWindow(QMainWindow):
    """The window around one session."""

    def __init__(self) -> None:
        super().__init__()
        self.session = Session()
        self.autosave = Autosave(self.session, self)
        self._loader = Worker(self)
        self._qt_words = QTranslator(self)
        self._may_close = False
        self._rebuild_steps: Iterator[None] = iter(())
        self._rebuild_timer = QTimer(self, interval=REBUILDING_PAUSE_MS)
        self._rebuild_timer.timeout.connect(self._take_rebuild_step)
        self.setWindowIcon(QIcon(str(ICONS / "geoopt.svg")))
        self.setAcceptDrops(True)
        self._build("start")
        self.workspace.show_page("start")
        self._restore_geometry()
        self.session.changed.connect(self._show_title)
        self.session.saved.connect(self._show_title)
        application = cast(QApplication, QApplication.instance())
        application.focusChanged.connect(UndoPassThrough(self).watch)
        QApplication.styleHints().colorSchemeChanged.connect(self._rebuild_soon)

    @property
    def rebuilding(self) -> bool:
        return self._rebuild_timer.isActive()

    def page(self, key: str) -> Any:
        """Go to a page, and return it."""
        self.workspace.show_page(key)
        return self.workspace.page(key)

    def warm_up(self) -> None:
        """Load and build the other pages while the user reads the first."""
        self._loader.start(
            Task(load_pages(), lambda _none: self.workspace.build_pages(), self.session.report)
        )

    def close_without_asking(self) -> None:
        self._may_close = True
        # Qt ignores a close that is asked for while it handles another.
        QTimer.singleShot(0, self, self.close)

    def closeEvent(self, event: QCloseEvent) -> None:
        commit_typing()
        if self.session.modified and not self._may_close:
            event.ignore()
            self.session.when_safe(self.close_without_asking)
            return
        preferences().setValue("geometry", self.saveGeometry())
        self.hide()
        self._rebuild_timer.stop()
        self._loader.shut_down()
        self.session.shut_down()
        self.autosave.shut_down()

    def focusNextPrevChild(self, forward: bool) -> bool:
        order_tab_stops(self.workspace)
        return super().focusNextPrevChild(forward)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_file(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := _dropped_file(event.mimeData()):
            event.acceptProposedAction()
            self.session.protect(path)
            if path.suffix.lower() == PROJECT_SUFFIX or is_drawing(path):
                self.session.open_file(path)
            else:
                self.workspace.page(self.workspace.current).open_dropped(path)

    def _build(self, page: str) -> None:
        """Everything but the pages."""
        self._apply_language()
        apply_theme(self, preference("appearance", "system"))
        self.menus = MenuBar(self.session)
        self.workspace = Workspace(self.session, self.autosave, page)
        self.status = StatusBar(self.session, self.workspace.strip)
        self.setMenuBar(self.menus)
        self.setCentralWidget(self.workspace)
        self.setStatusBar(self.status)
        self.menus.look_changed.connect(self._rebuild_soon)
        self.menus.training_wanted.connect(self.workspace.train)
        self.workspace.setFocus()
        self._show_title()

    def _apply_language(self) -> None:
        chosen = preference("language", "system")
        set_language(QLocale.system().uiLanguages()[0] if chosen == "system" else chosen)
        QApplication.removeTranslator(self._qt_words)
        folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        if self._qt_words.load(f"qtbase_{current_language()}", folder):
            QApplication.installTranslator(self._qt_words)

    def _rebuild_soon(self) -> None:
        if self.session.busy:
            text = _("The language or colours will change when the running work has ended.")
            self.session.report(Problem("look-waits", text, "notice"))
        self._rebuild_steps = self._rebuild()
        self._rebuild_timer.start()

    def _take_rebuild_step(self) -> None:
        if not self.session.busy:  # its callbacks belong to the present pages
            next(self._rebuild_steps, None)

    def _rebuild(self) -> Iterator[None]:
        """In short steps. The pages go first, since Qt would style each of their widgets again."""
        while self.workspace.drop_a_page():
            yield
            gc.collect()  # left to itself, it would free every page amid some later step
            yield
        self._build(self.workspace.current)
        yield
        while self.workspace.build_a_step(self.workspace.current):
            yield
        self._rebuild_timer.stop()
        self.workspace.show_page(self.workspace.current)
        self.warm_up()

    def _restore_geometry(self) -> None:
        remembered: Any = preferences().value("geometry")
        if remembered and self.restoreGeometry(remembered):
            return
        room = self.screen().availableSize()
        self.resize(USUAL_SIZE.boundedTo(room * 0.92))
        if room.height() < USUAL_SIZE.height():
            self.setWindowState(Qt.WindowState.WindowMaximized)

    def _show_title(self) -> None:
        self.setWindowTitle(f"{self.session.name}[*] – GeoOpt")
        self.setWindowModified(self.session.modified)


def _dropped_file(data: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()), None)
