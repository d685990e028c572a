import numpy as np
import openpyxl
import pytest
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QPointF, Qt
from PySide6.QtWidgets import QApplication, QLineEdit

from geoopt_gui.ui import table_edits
from geoopt_gui.ui.pages.data import sheet_view
from geoopt_gui.ui.pages.data.arrangement import Sorting
from geoopt_gui.ui.theme import series_colour

SLOPES = """\
Slopes of the north pit
Site,Unit weight,Cohesion,Friction angle,Slope angle,Slope height,FOS
<b>A1</b>,18,20,30,35,12,1.4
A2,20,35,213,40,30,1.1
A3,22,<5,25,28,45,0.9
A4,19,50,33,45,20,1.6
A5,25,12,36,30,60,1.2
Mean,20.8,29.2,67.4,35.6,33.4,1.24
"""


@pytest.fixture
def opened(window, idle, tmp_path):
    def open_text(text=SLOPES, encoding="utf-8"):
        (tmp_path / "cases.csv").write_text(text, encoding=encoding)
        window.session.open_file(tmp_path / "cases.csv")
        idle()
        return window.page("data")

    return open_text


@pytest.fixture
def page(opened):
    return opened()


def dataset(page):
    return page.session.project.dataset


def select(page, top, left, bottom, right):
    model = page.view.model()
    area = QItemSelection(model.index(top, left), model.index(bottom, right))
    page.view.selectionModel().select(area, QItemSelectionModel.SelectionFlag.ClearAndSelect)


def tick(page, header):
    page.targets.menu.aboutToShow.emit()
    next(action for action in page.targets.menu.actions() if action.text() == header).trigger()


def row_caption(page, row):
    return page.view.model().headerData(row, Qt.Orientation.Vertical)


def test_the_sheet_is_shown_as_read(page):
    assert page.reading.study.key == "slope"
    captions = [row_caption(page, row) for row in (0, 1, 2, 3, 7)]
    assert captions == ["1  title", "2  header", "3", "4  kept out", "8  statistics"]
    assert page.view.model().index(4, 2).data() == "<5"
    assert "&lt;b&gt;A1" in page.view.model().index(2, 0).data(Qt.ItemDataRole.ToolTipRole)
    assert "4 of 5" in page.summary.text()


def test_a_click_on_a_problem_goes_to_its_cell(page, qtbot):
    place = [group.first.code for group in page.problems.groups].index("not-a-number")
    listed = page.problems.view
    item = listed.model().index(place)
    qtbot.waitUntil(lambda: listed.visualRect(item).isValid())
    qtbot.mouseClick(
        listed.viewport(), Qt.MouseButton.LeftButton, pos=listed.visualRect(item).center()
    )
    assert (page.view.currentIndex().row(), page.view.currentIndex().column()) == (4, 2)
    assert page.columns.title.text() == "Cohesion"


@pytest.mark.parametrize("on_worker", [False, True])
def test_typing_undo_and_redo(page, qtbot, idle, monkeypatch, on_worker):
    if on_worker:
        monkeypatch.setattr(table_edits, "CELLS_CHANGED_AT_ONCE", 0)
    for row, column, text in ((3, 3, "21.3"), (4, 2, "4")):
        page.view.go_to(row, column)
        page.view.edit(page.view.currentIndex())
        editor = page.view.indexWidget(page.view.currentIndex())
        assert isinstance(editor, QLineEdit)
        qtbot.keyClicks(editor, text)
        qtbot.keyClick(editor, Qt.Key.Key_Return)
        QApplication.processEvents()
    idle()
    frame = dataset(page).table.frame
    assert (frame.loc[3, "Friction angle"], frame.loc[4, "Cohesion"]) == (21.3, 4)
    assert row_caption(page, 3) == "4"
    page.session.undo()
    page.session.undo()
    assert page.view.model().index(3, 3).data() == "213"
    assert not page.session.history.earlier
    page.session.redo()
    assert dataset(page).table.frame.loc[3, "Friction angle"] == 21.3


def test_pasting_cells_adds_rows_and_copying_gives_them_back(page):
    cells = "A6\t21\t10\t30\t33\t15\t1.3\nA7\t23\t11\t31\t34\t16\t1.25\n"
    QApplication.clipboard().setText(cells.replace("\n", "\r\n"))
    page.view.go_to(8, 0)
    page.view.paste()
    assert dataset(page).table.frame["FOS"].tolist()[-2:] == [1.3, 1.25]
    select(page, 8, 0, 9, 6)
    page.view.copy_selection()
    assert QApplication.clipboard().text() == cells
    page.view.clear_cells()
    assert len(dataset(page).table.frame) == 5


def shown_sites(page):
    model = page.view.model()
    return [model.index(line, 0).data()[-6:] for line in range(2, model.rowCount() - 1)]


def test_sorting_from_the_header_leaves_the_table_as_it_is(page, qtbot):
    before, header = dataset(page), page.view.header
    qtbot.mouseClick(
        header.viewport(), Qt.MouseButton.LeftButton, pos=header.button_rect(2).center()
    )
    menu = QApplication.activePopupWidget()
    next(it for it in menu.actions() if it.text() == "Sort descending").trigger()
    menu.close()
    # By value, with the unreadable <5 last, and the mean below the cases.
    assert shown_sites(page) == ["A4", "A2", "A1</b>", "A5", "A3", "Mean"]
    assert [row_caption(page, line) for line in (1, 2, 3)] == ["2  header", "6", "4  kept out"]
    assert dataset(page) is before
    page.view.go_to(4, 2)
    assert page.view.currentIndex().data() == "<5"
    page.row_actions["wrong"].trigger()
    assert dataset(page).row_states == {4: "wrong"}
    page.view.sort_by(None)
    assert shown_sites(page) == ["A1</b>", "A2", "A3", "A4", "A5", "Mean"]


def test_dates_sort_by_the_calendar(opened):
    page = opened("When,x,y\n2025.10.1,1,2\n,2,7\n4 Mar 2025,3,5\n2025.2.11,5,4\n")
    page.view.sort_by(Sorting(0, is_descending=False))
    assert page.view.sheet.rows.tolist() == [0, 4, 3, 1, 2]


def test_a_long_table_is_arranged_on_a_thread_as_last_asked(page, idle, monkeypatch):
    monkeypatch.setattr(sheet_view, "ROWS_ARRANGED_AT_ONCE", 2)
    page.view.sort_by(Sorting(6, is_descending=False))
    page.view.set_filter(5, ">=3")
    page.view.set_filter(5, ">=30")
    assert shown_sites(page)[:2] == ["A1</b>", "A2"]
    idle()
    assert shown_sites(page) == ["A3", "A2", "A5"]
    page.view.go_to(5, 0)
    idle()
    assert page.view.currentIndex().data() == "A4"


def test_edits_under_a_filter_reach_the_rows_that_are_shown(page):
    page.view.sort_by(Sorting(6, is_descending=False))
    page.view.set_filter(5, ">=30")
    assert shown_sites(page) == ["A3", "A2", "A5"]
    assert "shows 3 of" in page.filtered.text()
    QApplication.clipboard().setText("7\n8\n9\n10\n")
    select(page, 2, 5, 2, 5)
    page.view.paste()
    assert dataset(page).table.frame["Slope height"].to_dict() == {
        2: 12, 3: 8, 4: 7, 5: 20, 6: 9, 8: 10
    }  # fmt: skip
    assert shown_sites(page) == ["A3", "A2", "A5", ""], "typed rows stay in view"
    page.session.undo()
    select(page, 2, 0, 4, 0)
    page.view.copy_selection()
    assert QApplication.clipboard().text() == "A3\nA2\nA5\n"
    select(page, 2, 1, 4, 1)
    page.view.clear_cells()
    assert dataset(page).table.frame["Unit weight"].dropna().to_dict() == {2: 18, 5: 19}
    page.view.model().setData(page.view.model().index(2, 2), "4")
    assert dataset(page).table.frame.loc[4, "Cohesion"] == 4


def test_a_filter_follows_the_table_and_gives_way_to_a_problem(page, opened, user):
    page.view.set_filter(5, ">=45")
    page.edits.apply(lambda old: old.with_cells({(2, 5): "90"}))
    assert shown_sites(page) == ["A1</b>", "A3", "A5"]
    page.problems.picked.emit(next(it for it in dataset(page).problems if it.row == 3))
    assert (page.view.currentIndex().data(), page.view.filters) == ("213", {})
    assert not page.filtered.isVisible()
    page.view.set_filter(6, ">1")
    page.view.sort_by(Sorting(5, is_descending=True))
    user.answers.append("discard")
    opened("x,y\n1,2\n3,5\n2,4\n")
    assert page.view.sheet.rows.tolist() == [0, 1, 2, 3]


def test_pasting_a_table_onto_the_empty_page(window, idle):
    page = window.page("data")
    assert page.empty.isVisible()
    QApplication.clipboard().setText("x\ty\n1,5\t2\n2,5\t4\n3,5\t7\n")
    page.empty.buttons[1].click()
    idle()
    assert dataset(page).table.frame["x"].tolist() == [1.5, 2.5, 3.5]
    assert page.view.isVisible()


def test_row_states(page):
    for row, command in ((2, "held_out"), (3, "included"), (5, "wrong"), (6, "poor_fit")):
        page.view.go_to(row, None)
        page.row_actions[command].trigger()
    cases = dataset(page).cases
    assert cases.sheet_rows.tolist() == [2, 3, 4, 6]
    assert cases.held_out.tolist() == [True, False, False, False]
    assert cases.poor_fit.tolist() == [False, False, False, True]
    select(page, 2, 0, 7, 0)
    page.row_actions["included"].trigger()
    assert dataset(page).row_states == {3: "included"}
    assert dataset(page).cases.sheet_rows.tolist() == [2, 3, 4, 5, 6, 7]


def test_roles_study_columns_and_units(page):
    page.view.go_to(None, 5)
    page.columns.unit.choose("ft")
    cases = dataset(page).cases
    assert cases.x[
        0, [each.name for each in cases.inputs].index(dataset(page).roles[5].key)
    ] == pytest.approx(12 * 0.3048)
    assert "ft → m" in page.view.header.captions[5][1]
    page.columns.key.choose("")
    assert dataset(page).roles[5].key == ""
    select(page, 2, 1, 2, 2)
    page.columns.role.choose("ignored")
    assert [role.role for role in dataset(page).roles[1:4]] == ["ignored", "ignored", "input"]


def test_a_missing_target_is_asked_for(page):
    page.view.selectColumn(6)
    page.columns.role.choose("ignored")
    assert page.targets.names.text() == "Nothing yet."
    assert "predicted" in page.summary.text()
    tick(page, "FOS")
    assert page.targets.names.text() == "F: a number"
    assert len(dataset(page).cases.targets) == 1


def test_a_renamed_column_keeps_its_role(page):
    page.view.model().setData(page.view.model().index(1, 6), "Answer")
    assert (dataset(page).roles[6].header, dataset(page).roles[6].role) == ("Answer", "target")


def test_changing_the_study_and_the_header(page):
    page.reading.study.choose("custom")
    assert page.session.project.study == "custom"
    assert not dataset(page).kept_out
    page.reading.header_rows.choose(())
    assert not dataset(page).table.has_header
    page.view.go_to(1, None)
    page.row_actions["header"].trigger()
    assert dataset(page).table.frame.columns[1] == "Unit weight"


def test_the_decimal_mark_settles_an_ambiguous_cell(opened):
    page = opened("V\ty\n1,234\t1\n950\t2\n20\t4\n")
    assert page.summary.text().startswith("A2")
    page.reading.decimal.choose(".")
    assert dataset(page).table.frame["V"].iloc[0] == 1234


def test_changing_the_encoding(opened, idle):
    page = opened("採深,厚度\n100,2\n200,3\n300,7\n", "cp950")
    page.reading.encoding.choose("cp950")
    idle()
    assert list(dataset(page).table.frame) == ["採深", "厚度"]
    page.reading.encoding.choose("utf-8")
    idle()
    assert page.reading.encoding.key == "cp950"


def test_changing_the_sheet(window, idle, tmp_path):
    book = openpyxl.Workbook()
    for sheet, name in ((book.active, "a"), (book.create_sheet("Other"), "b")):
        for row in ([name, "y"], [1, 5], [4, 2], [2, 9]):
            sheet.append(row)
    book.save(tmp_path / "two.xlsx")
    window.session.open_file(tmp_path / "two.xlsx")
    idle()
    page = window.page("data")
    page.reading.sheet.choose("Other")
    idle()
    assert list(dataset(page).table.frame) == ["b", "y"]


def test_plots(page, qtbot, count_pixels):
    page.tabs.setCurrentIndex(1)
    explorer = page.explorer
    QApplication.processEvents()
    assert count_pixels(explorer.histogram, series_colour(0)) > 500
    assert count_pixels(explorer.scatter, series_colour(0), tolerance=70) > 50
    assert count_pixels(explorer.correlations, "#5fa9d8", tolerance=12) > 500

    def click(plot, x, y):
        place = plot.mapFromScene(plot.plotItem.vb.mapViewToScene(QPointF(x, y)))
        qtbot.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=place)

    click(explorer.correlations, 3, 0)
    x, y = explorer.scatter.plotItem.listDataItems()[0].getData()
    np.testing.assert_array_equal([x, y], [[35, 28, 45, 30], [18, 22, 19, 25]])
    explorer.scatter.grab()
    click(explorer.scatter, 45, 19)
    assert page.view.isVisible()
    assert page.view.selected_rows() == [5]


def test_the_user_points_at_the_rockburst_grade(window, idle, real_data):
    window.session.open_file(real_data / "files" / "rockburst_greek_headers.csv")
    idle()
    page = window.page("data")
    tick(page, "MR")
    assert len(dataset(page).cases.targets[0].levels) == 4
