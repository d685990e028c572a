"""Every kind of workbook gives the same table, as its formats show it."""

import openpyxl
import pytest
import xlwt
from odf import opendocument, table, text

import geoopt_gui as geo
from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.progress import finish
from geoopt_gui.project.file import load_project, save_project
from geoopt_gui.project.project import Project
from geoopt_gui.tables.formats.display import suffix_of
from geoopt_gui.tables.formats.encoding import previews
from geoopt_gui.tables.reading import reopened, with_cases_in

# A pair is a number and its format.
ROWS = [
    ["矿名", "RQD (%)", "ru", "采厚 (m)"],
    ["一矿", (0.573, "0%"), (0.2, "0.0%"), 3.1],
    ["二矿", 70.5, (0.35, "0.0%"), (95, '0" cm"')],
    ["三矿", 56.4, (0.1, "0.0%"), 2.2],
    ["四矿", (0.063, "0.00%"), (0.4, "0.0%"), 4.5],
]
HIDDEN = 3
CASES = [
    ["一矿", 57.3, 0.2, 3.1],
    ["二矿", 70.5, 0.35, 0.95],
    ["三矿", 56.4, 0.1, 2.2],
    ["四矿", 6.3, 0.4, 4.5],
]


def formatted(row):
    return [cell if isinstance(cell, tuple) else (cell, "General") for cell in row]


def save_xlsx(path):
    book = openpyxl.Workbook()
    for row, cells in enumerate(ROWS, 1):
        for column, (value, style) in enumerate(formatted(cells), 1):
            book.active.cell(row, column, value).number_format = style
    book.active.row_dimensions[HIDDEN + 1].hidden = True
    book.save(path)


def save_xls(path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Sheet")
    for row, cells in enumerate(ROWS):
        for column, (value, style) in enumerate(formatted(cells)):
            sheet.write(row, column, value, xlwt.easyxf(num_format_str=style))
    sheet.row(HIDDEN).hidden = True
    book.save(str(path))


def save_ods(path):
    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Sheet")
    for row, cells in enumerate(ROWS):
        line = table.TableRow(visibility="filter" if row == HIDDEN else "visible")
        for value, style in formatted(cells):
            if isinstance(value, str):
                cell = table.TableCell(valuetype="string")
            else:
                cell = table.TableCell(
                    valuetype="percentage" if "%" in style else "float", value=value
                )
            cell.addElement(text.P(text=f"{value} cm" if "cm" in style else str(value)))
            line.addElement(cell)
        sheet.addElement(line)
    book.spreadsheet.addElement(sheet)
    book.save(str(path))


@pytest.fixture(params=[save_xlsx, save_xls, save_ods])
def path(request, tmp_path):
    path = tmp_path / request.param.__name__.replace("_", ".")
    request.param(path)
    return path


def test_formats_are_read_and_hidden_rows_are_reported(read, path):
    table = read(path)
    assert list(table.frame) == ROWS[0]
    assert table.frame.to_numpy().tolist() == CASES
    assert [it.row for it in table.problems if it.code == "hidden-rows"] == [HIDDEN]


def test_hidden_rows_can_be_left_out(read, path):
    shown = CASES[:2] + CASES[3:]
    assert geo.read_table(path, skip_hidden=True).to_numpy().tolist() == shown
    assert finish(reopened(path, read(path, skip_hidden=True))).frame.to_numpy().tolist() == shown


def test_a_project_reopens_with_the_effect_of_formats_and_with_its_layout(read, tmp_path):
    save_xlsx(tmp_path / "book.xlsx")
    table = read(tmp_path / "book.xlsx", skip_hidden=True)
    for each in (table, with_cases_in(table, "columns")):
        save_project(Project(dataset=Dataset.suggest(each)), tmp_path / "job.geoopt")
        again = load_project(tmp_path / "job.geoopt").dataset.table
        assert again.frame.equals(each.frame)
        assert (again.sheet.turned, again.problems) == (each.sheet.turned, each.problems)


@pytest.mark.parametrize(
    ("style", "suffix"),
    {
        "0.0%;[Red]-0.0%": "%", '0"%"': " %", r"0.0\ \k\P\a": " kPa", 'General"米"': " m",
        '#,##0.0_ "ft"': " ft", "0.00": "", '0"年"': "", '0.0,"km"': "", "mm:ss": "", '0"#"': "",
    }.items(),
)  # fmt: skip
def test_only_a_unit_in_a_format_counts(style, suffix):
    assert suffix_of(style) == suffix


@pytest.mark.parametrize(
    ("encoding", "header"),
    [
        ("cp950", "採深,厚度"),
        ("cp932", "深さ,厚さ"),
        ("cp949", "깊이,두께"),
        ("cp1250", "Głębokość,Grubość"),
    ],
)
def test_an_undetected_encoding_shows_and_its_preview_is_right(read, tmp_path, encoding, header):
    path = tmp_path / "cases.csv"
    path.write_text(f"{header}\n100,2\n200,3\n", encoding)
    table = read(path)
    assert table.frame.to_numpy().tolist() == [[100, 2], [200, 3]]
    assert [problem.code for problem in table.problems] == ["encoding"]
    assert previews(path, [encoding])[encoding] == header.replace(",", " ")
    assert not read(path, encoding=encoding).problems
