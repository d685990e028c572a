import openpyxl
import pytest


@pytest.fixture
def bar_on(window, idle):
    def bar_on(path):
        window.session.open_file(path)
        idle()
        return window.page("data").reading

    return bar_on


def frame(window):
    return window.session.project.dataset.table.frame


def test_one_click_leaves_out_hidden_rows(window, idle, bar_on, tmp_path):
    book = openpyxl.Workbook()
    for row in (["a", "y"], [1, 5], [4, 2], [2, 9], [8, 3]):
        book.active.append(row)
    book.active.row_dimensions[3].hidden = True
    book.save(tmp_path / "cases.xlsx")
    bar = bar_on(tmp_path / "cases.xlsx")
    for expected in ([1, 2, 8], [1, 4, 2, 8]):
        bar.skip_hidden.click()
        idle()
        assert frame(window)["a"].tolist() == expected


def test_cases_are_switched_between_columns_and_rows(window, idle, bar_on, tmp_path):
    (tmp_path / "cases.csv").write_text("a (m),1,4,2,8\ny (mm),5,2,9,3\n")
    bar = bar_on(tmp_path / "cases.csv")
    assert (bar.cases_in.key, frame(window).shape) == ("columns", (4, 2))
    bar.cases_in.choose("rows")
    idle()
    assert (bar.cases_in.key, frame(window).shape) == ("rows", (2, 5))


def test_the_list_of_encodings_shows_the_header_under_each(bar_on, tmp_path):
    (tmp_path / "cases.csv").write_text("採深,厚度\n100,2\n200,3\n300,7\n", "cp950")
    encodings = bar_on(tmp_path / "cases.csv").encoding
    assert encodings.findText("Chinese, Big5: 採深 厚度") >= 0
