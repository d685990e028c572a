import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

CHARGES = ["<1" if i in (4, 9) else 7 * i % 23 + 1 for i in range(24)]
LINES = [f"{'ABC'[i % 3]},{10 + 3 * i},{CHARGES[i]},{90 - i},{i * i % 17 + 1}" for i in range(24)]
HEADER = "Mine,Burden (m),Charge (kg),Flyrock (m),PPV (mm/s)"


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "blasts.csv"
    path.write_text("\n".join([HEADER, *LINES]), encoding="utf-8")
    return path


@pytest.fixture
def page(window, idle, file):
    window.session.open_file(file)
    idle()
    return window.page("data")


def test_a_split_target_is_asked_once_before_training(window, page, user, idle):
    assert page.targets.names.text() == "PPV (mm/s): a number"
    assert [it.text() for it in page.question.notice.buttons] == ["PPV (mm/s)", "Flyrock (m)"]
    session, train = window.session, window.page("train")
    session.update(settings=session.project.settings.adjusted(iterations=2, epochs=5, folds=0))
    user.answers = [None, "Flyrock (m)"]
    train.train()
    assert not session.busy
    for _twice in range(2):
        train.train()
        idle()
    assert [it.trained.cases.targets[0].name for it in session.project.models] == [
        "Flyrock (m)"
    ] * 2


def test_problems_of_a_kind_share_a_line_until_it_is_clicked(page, qtbot):
    view, kinds = page.problems.view, [group.first.code for group in page.problems.groups]
    assert kinds[0] == "target-in-doubt" and view.model().rowCount() == len(kinds)
    index = view.model().index(kinds.index("not-a-number"))
    assert index.data().endswith("(2 of this kind)")
    view.clicked.emit(index)
    view.clicked.emit(view.model().index(index.row() + 1))
    assert (page.view.currentIndex().row(), page.view.currentIndex().column()) == (10, 2)


def test_a_targets_limits_are_seen_and_set(page, type_into):
    page.view.selectColumn(4)
    low, high = page.columns.limits.values()
    assert (low.placeholderText(), high.placeholderText()) == ("0", "no limit")
    type_into(high, "50")
    assert page.session.project.dataset.cases.targets[0].high == 50


def test_appending_and_reloading_are_one_step_each(page, file, idle, qtbot):
    session = page.session
    page.view.sheet.type_in({(5, 2): "0.5"})
    corrected = session.project
    QApplication.clipboard().setText(
        "Mine\tBurden (cm)\tExplosive (g)\tFlyrock\tPPV\nD\t250\t900\t9\t3"
    )
    page.table_actions["append_pasted"].trigger()
    idle()
    qtbot.mouseClick(page.updates.matching.append, Qt.MouseButton.LeftButton)
    idle()
    assert "Rows appended: 1." in page.updates.report.summary.text()
    file.write_text("\n".join([HEADER, *LINES[::-1]]), encoding="utf-8")
    page.table_actions["reload"].trigger()
    idle()
    x = session.project.dataset.cases.x
    np.testing.assert_allclose(x[[0, 19, 24], :2], [[79, 1], [22, 0.5], [2.5, 0.9]])
    session.undo()
    session.undo()
    assert session.project is corrected
