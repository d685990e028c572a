import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QGraphicsTextItem, QLabel, QTabWidget, QWidget

from geoopt_gui.i18n import current_language
from geoopt_gui.progress import finish
from geoopt_gui.project.project import Project
from geoopt_gui.ui import recovery, theme
from geoopt_gui.ui.page_list import PAGES
from geoopt_gui.ui.plots.plot import Plot
from geoopt_gui.ui.session import ProjectFile
from geoopt_gui.ui.window import MainWindow


@pytest.mark.parametrize(("answer", "stays"), [(None, True), ("discard", False), ("save", False)])
def test_closing_asks_about_unsaved_work(window, session, idle, user, tmp_path, answer, stays):
    session.update(level=0.8)
    assert window.isWindowModified()
    user.answers.append(answer)
    user.files.append(tmp_path / "mine.geoopt")
    window.close()
    idle()
    assert window.isVisible() == stays
    assert (tmp_path / "mine.geoopt").exists() == (answer == "save")


def test_the_window_stays_open_if_the_save_on_closing_fails(window, session, idle, user, tmp_path):
    session.update(level=0.8)
    user.answers += ["save", None]
    user.files.append(tmp_path / "gone" / "mine.geoopt")
    window.close()
    idle()
    assert window.isVisible() and session.modified


def test_a_dropped_table_is_opened(window, idle, cases_file):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(cases_file)])
    window.dropEvent(QDropEvent(QPointF(), Qt.CopyAction, data, Qt.LeftButton, Qt.NoModifier))
    idle()
    assert (len(window.session.project.dataset.cases), window.workspace.current) == (30, "data")


def test_switching_language_and_colours_keeps_the_project_and_the_page(
    qtbot, window, session, idle, make_project, count_pixels
):
    session.start_on(project := make_project())
    idle()
    window.menus.commands["language_zh_CN"].trigger()
    window.menus.commands["appearance_dark"].trigger()
    qtbot.waitUntil(lambda: not window.rebuilding, timeout=60_000)
    idle()
    assert current_language() == "zh_CN"
    assert (session.project, window.workspace.current) == (project, "results")
    assert "取消" in QApplication.translate("QPlatformTheme", "Cancel")
    assert count_pixels(window, theme.DARK.surface, 12) > window.width() * window.height() / 2
    session.update(level=0.8)
    assert window.page("results").review.model is project.model


@pytest.mark.parametrize("steps", [2, 8])
def test_a_page_chosen_while_the_look_changes_is_the_one_shown(qtbot, window, steps):
    window.page("predict")
    window.menus.commands["appearance_dark"].trigger()
    for _step in range(steps):
        window._take_rebuild_step()
    window.session.show_page("train")
    qtbot.waitUntil(lambda: not window.rebuilding, timeout=60_000)
    assert window.workspace.page("train").isVisible() and theme.colours() is theme.DARK


def test_the_colours_follow_the_system(qtbot, window, monkeypatch):
    hints = QApplication.styleHints()
    assert theme.colours() is theme.LIGHT
    monkeypatch.setattr(hints, "colorScheme", lambda: Qt.ColorScheme.Dark)
    hints.colorSchemeChanged.emit(Qt.ColorScheme.Dark)
    qtbot.waitUntil(lambda: theme.colours() is theme.DARK)


def test_the_size_is_remembered(window):
    window.resize(700, 500)
    window.close()
    reopened = MainWindow()
    assert reopened.size() == window.size()
    reopened.close()


def test_pages_fit_a_small_laptop(window, session, idle, make_project):
    for project in (session.project, make_project()):
        session.start_on(project)
        for key in PAGES:
            area = window.page(key).parent().parent()
            idle()
            QApplication.processEvents()
            assert area.horizontalScrollBar().maximum() == 0, key
            assert area.verticalScrollBar().maximum() == 0, key
    # 1366x768 at 200 %: whatever the pages need, the window itself still fits.
    assert window.minimumSizeHint().width() <= 683 and window.minimumSizeHint().height() <= 350


def test_the_users_text_is_never_read_as_markup(window, session, idle, make_project, cases_file):
    body = cases_file.read_text(encoding="utf-8").partition("\n")[2]
    cases_file.write_text("<b>a</b>,=1+1,<b>y</b>,z\n" + body, encoding="utf-8")
    session.start_on(make_project(targets=["<b>y</b>", "z"]))
    for key in PAGES:
        page = window.page(key)
        for tabs in page.findChildren(QTabWidget):
            for index in filter(tabs.isTabVisible, range(tabs.count())):
                idle()
                tabs.setCurrentIndex(index)
        idle()
    labels = [each for each in window.findChildren(QLabel) if "<b>" in each.text()]
    assert labels and all(each.textFormat() == Qt.TextFormat.PlainText for each in labels)
    assert not any("<b>" in each.toolTip() for each in window.findChildren(QWidget))
    drawn = [
        item.toPlainText().strip()
        for plot in window.findChildren(Plot)
        for item in plot.scene().items()
        if isinstance(item, QGraphicsTextItem)
    ]
    assert "Measured <b>y</b>" in drawn


def test_the_offer_of_lost_work_moves_no_page_and_asks_before_it_discards(user, home):
    copy = recovery.RecoveryCopy(home / "recovery" / "lost.geoopt")
    copy.path.parent.mkdir()
    finish(copy.write(Project(), "Mine", ProjectFile()))
    window = MainWindow()
    window.show()
    page, places = window.page("start"), []
    user.answers += [None, "discard"]
    for _answer in range(2):
        assert copy.exists() and "“Mine”" in window.status.strip.headline.text()
        dict(window.status.strip.messages[0].actions)["Discard"]()
        QApplication.processEvents()
        places.append(page.mapTo(window, page.pos()))
    window.close()
    assert not copy.exists() and not window.status.strip.messages and places[0] == places[1]


def test_a_running_window_keeps_its_copy_to_itself_until_it_is_saved(
    qtbot, session, idle, user, tmp_path, monkeypatch
):
    monkeypatch.setattr(recovery, "DELAY_MS", 0)
    autosave = recovery.Autosave(session, session)
    session.update(level=0.8)
    qtbot.waitUntil(autosave.copy.exists, timeout=30_000)
    assert recovery.left_behind() == []
    user.files.append(tmp_path / "mine.geoopt")
    session.save()
    idle()
    assert not autosave.copy.exists()
    autosave.shut_down()
