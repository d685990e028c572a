import numpy as np
import openpyxl
import pytest
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QPointF, Qt
from PySide6.QtWidgets import QApplication, QLineEdit

from geoopt_gui.ui import table_edits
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
    place = [problem.code for problem in page.problems.problems].index("not-a-number")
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
