import gc
from dataclasses import dataclass, field, replace

import numpy as np
import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import QApplication, QPushButton

from geoopt_gui.api.train import new_project, train_project
from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.progress import finish
from geoopt_gui.project.project import Project
from geoopt_gui.tables.reading import open_table
from geoopt_gui.ui import dialogs
from geoopt_gui.ui.preferences import preferences
from geoopt_gui.ui.report_dialog import ReportDialog
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.window import MainWindow
from geoopt_gui.ui.worker import Worker


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch, qapp):
    """Keeps the user's own preferences, log and unsaved work out of reach."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("GEOOPT_HOME", str(folder))
    preferences().setValue("language", "en")
    if qapp.style().objectName() not in ("", "fusion"):
        qapp.setStyle("Fusion")
    yield folder
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    leaked = [widget for widget in qapp.topLevelWidgets() if widget.isVisible()]
    for widget in leaked:
        widget.hide()
    assert not leaked, "a window was left open"
    assert Worker.threads_alive == 0, "a worker was left running"
    assert gc.isenabled()
    # A later test that trains with no worker could otherwise free these widgets on its threads.
    gc.collect()
    gc.freeze()


@dataclass
class User:
    """Answers dialogs in turn: `files` for file dialogs, `answers` (keys) for questions."""

    files: list = field(default_factory=list)
    answers: list = field(default_factory=list)
    questions: list = field(default_factory=list)

    def ask(self, question, answers):
        self.questions.append(question)
        assert self.answers, f"unexpected question: {question}"
        assert self.answers[0] is None or self.answers[0] in answers
        return self.answers.pop(0)

    def fill_in(self, report_dialog):
        return True

    def pick_file(self, title, *_details):
        assert self.files, f"unexpected file dialog: {title}"
        return self.files.pop(0)


@pytest.fixture(autouse=True)
def user(monkeypatch):
    user = User()
    monkeypatch.setattr(dialogs, "ask", user.ask)
    monkeypatch.setattr(dialogs, "file_to_open", user.pick_file)
    monkeypatch.setattr(dialogs, "file_to_save", user.pick_file)
    monkeypatch.setattr(ReportDialog, "exec", lambda dialog: user.fill_in(dialog))
    return user


@pytest.fixture
def window(qtbot):
    """The real window at 1366x768. `window.page(key)` goes to a page and returns it."""
    window = MainWindow()
    window.showNormal()
    window.resize(1366, 700)
    yield window
    window.session.start_on(Project())
    window.close()
    window.deleteLater()


@pytest.fixture
def session(request, qtbot):
    """The window's session if the test has a window, and otherwise one by itself."""
    if "window" in request.fixturenames:
        yield request.getfixturevalue("window").session
    else:
        session = Session()
        yield session
        session.shut_down()


@pytest.fixture
def idle(qtbot, session):
    """Call it to wait until every job has ended and its callback has run."""

    def wait(timeout=60_000):
        qtbot.waitUntil(lambda: not session.busy, timeout=timeout)
        for _turn in range(2):  # a page may draw in a turn of its own
            QApplication.processEvents()
        if session.busy:  # a callback has started another
            wait(timeout)

    return wait


@pytest.fixture
def follow(window):
    """Call it with the text of a button in the strip of messages, to click that."""

    def click(text):
        buttons = window.status.strip.findChildren(QPushButton)
        next(it for it in buttons if it.isVisible() and it.text() == text).click()

    return click


@pytest.fixture
def count_pixels():
    """Call it with a widget or image and a colour, to tell a drawn plot from a blank one."""

    def count(shown, colour, tolerance=40):
        image = shown if isinstance(shown, QImage) else shown.grab().toImage()
        image = image.convertToFormat(QImage.Format.Format_RGBA8888)
        pixels = np.frombuffer(image.constBits(), np.uint8).reshape(-1, 4)[:, :3].astype(np.int16)
        return int(np.sum(np.abs(pixels - QColor(colour).getRgb()[:3]).max(axis=1) <= tolerance))

    return count


@pytest.fixture
def cases_file(tmp_path):
    """A small synthetic table in which y follows a, hardly b, and z follows b."""
    a, b, noise = np.random.default_rng(0).uniform(1, 2, (3, 30))
    rows = np.column_stack([a, b, 3 * a + 0.1 * b + 0.05 * noise, b**2])
    path = tmp_path / "cases.csv"
    np.savetxt(path, rows, "%.4f", ",", header="a,b,y (m),z", comments="", encoding="utf-8")
    return path


@pytest.fixture
def make_project(cases_file):
    """Call it with settings to get a quickly trained project on `cases_file`."""

    def make(targets=("y (m)", "z"), trained=True, path=cases_file, **settings):
        dataset = Dataset.suggest(finish(open_table(path)), "custom").choose(targets=targets)
        quick = {"members": 5, "iterations": 5, "epochs": 15, "hidden": 3}
        project = new_project(dataset, "recommended", **(quick | settings))
        project = replace(project, source=str(path))
        return project.with_model(finish(train_project(project))) if trained else project

    return make


@pytest.fixture
def type_into(qtbot):
    """Call it with a box and its new text, which is then entered."""

    def enter(editor, text):
        editor.selectAll()
        editor.insert(text)
        qtbot.keyClick(editor, Qt.Key.Key_Return)

    return enter
