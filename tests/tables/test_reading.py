import datetime
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from geoopt_gui.problems import ProblemError
from geoopt_gui.tables import limits
from geoopt_gui.tables.edits import edited

ROWS = [["矿区", "采深", "q"], ["兖州", 100, 0.8], ["淮南", 250.5, 0.6], ["开滦", 410, 0.5]]
FRAME = pd.DataFrame(ROWS[1:], columns=ROWS[0])
SHEET_PART = "xl/worksheets/sheet1.xml"


def is_the_table(table):
    return table.frame.reset_index(drop=True).equals(FRAME)


def found(table):
    return [(problem.code, problem.place) for problem in table.problems]


def refusal(read, path, **options):
    with pytest.raises(ProblemError) as error:
        read(path, **options)
    return error.value.problem


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize(("name", "separator"), [("a.csv", ","), ("a.xls", "\t"), ("a.txt", " ")])
def test_text_files(read, tmp_path, encoding, name, separator):
    FRAME.to_csv(tmp_path / name, sep=separator, index=False, encoding=encoding)
    chosen = encoding if encoding == "gbk" else None
    assert is_the_table(read(tmp_path / name, encoding=chosen))


@pytest.mark.parametrize("name", ["a.xlsx", "a.xlsm", "misnamed.csv"])
def test_workbooks(read, workbook, name):
    assert is_the_table(read(workbook(ROWS, name=name)))


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_other_formats_with_merged_and_stray_cells(read, workbook, tmp_path):
    def change(worksheet):
        worksheet.merge_cells("A2:A3")
        worksheet["BZ5000"] = "stray"

    path = workbook([*ROWS, ["大同", 90, "=1/0"]], change=change)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    for suffix in ("xls", "ods"):
        command = ["soffice", profile, "--headless", "--convert-to", suffix, "--outdir", tmp_path]
        subprocess.run([*command, path], check=True, capture_output=True)
        table = read(path.with_suffix(f".{suffix}"))
        assert table.frame["矿区"].tolist() == ["兖州", "兖州", "开滦", "大同"], suffix
        np.testing.assert_array_equal(table.frame["q"], [0.8, 0.6, 0.5, np.nan])
        assert [place for _, place in found(table)] == ["S1!BZ5000", "S1!C5"], suffix


def test_the_sheet_with_the_table_is_chosen(read, workbook):
    path = workbook([["Report"], ["Year", 2020]], [], ROWS)
    table = read(path)
    assert is_the_table(table)
    assert (table.sheet.name, table.sheet.sheet_names) == ("S3", ("S1", "S2", "S3"))
    assert read(path, sheet="S1").sheet.name == read(path, sheet=0).sheet.name == "S1"
    assert "S1, S2, S3" in refusal(read, path, sheet="Data").message


def test_merged_title_and_headers_in_a_margin(read, workbook):
    def merge(worksheet):
        for cells in ("B2:E2", "B3:B4", "C3:D3", "E3:E4"):
            worksheet.merge_cells(cells)

    rows = [["Cases"], ["No", "σ/MPa", None, "Grade"], [None, "c", "τ"], [1, 90, 5, "I"]]
    table = read(workbook([[], *([None, *row] for row in rows)], change=merge))
    assert table.frame.to_dict("index") == {4: {"No": 1, "σ/MPa c": 90, "σ/MPa τ": 5, "Grade": "I"}}
    assert table.sheet_column("Grade") == 4


def test_errors_formulas_dates_and_flags(read, workbook):
    day = datetime.date(2020, 3, 14)
    rows = [
        ["a", "b", "c", "d"],
        [1, "#DIV/0!", day, True],
        [2, 5, day, False],
        [3, "=A4*2", day, True],
    ]
    table = read(workbook(rows))
    np.testing.assert_array_equal(table.frame["b"], [np.nan, 5, np.nan])
    assert table.frame.iloc[0, 2:].tolist() == ["2020-03-14", "TRUE"]
    assert found(table) == [("error-cell", "S1!B2"), ("formula-without-value", "S1!B4")]


@pytest.mark.parametrize("size", [b"A1", b"A1:XFD1048576"])
def test_misstated_size(read, workbook, patched, size):
    assert is_the_table(
        read(patched(workbook(ROWS), SHEET_PART, lambda x: x.replace(b"A1:C4", size)))
    )


def test_damaged_styles(read, workbook, patched):
    assert is_the_table(
        read(patched(workbook(ROWS), "xl/styles.xml", lambda xml: xml[:400] + b"<"))
    )


@pytest.mark.parametrize("cell", ["XFD1048576", "A900000", "XFD2", "IV150000", "K40", "B500"])
def test_a_stray_cell_is_reported(read, workbook, cell):
    table = read(workbook(ROWS, change=lambda worksheet: worksheet.__setitem__(cell, 7)))
    assert is_the_table(table)
    assert [problem.row + 1 for problem in table.problems] == [int(re.sub(r"\D", "", cell))]


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (b"", "empty"),
        (b" \n,,\n", "empty"),
        (b"H,M,q\n", "empty"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not-a-table"),
        (b"%PDF-1.4\n1 0 obj\n", "not-a-table"),
        (b"<html><table></table></html>", "not-a-table"),
        (b'a,b\n1,"x\n2,y\n', "open-quote"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "damaged-file"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_files_that_are_refused(read, tmp_path, content, code):
    (tmp_path / "a.xlsx").write_bytes(content)
    assert refusal(read, tmp_path / "a.xlsx").code == code


def test_damaged_workbooks(read, workbook, patched, tmp_path):
    path = workbook(ROWS)
    path.write_bytes(path.read_bytes()[:2000])
    assert refusal(read, path).code == "damaged-file"
    cut = patched(workbook(ROWS), SHEET_PART, lambda xml: xml[: xml.index(b'<row r="4"')])
    assert refusal(read, cut).code == "damaged-file"
    with zipfile.ZipFile(tmp_path / "a.docx", "w") as archive:
        archive.writestr("word/document.xml", "<a/>")
    assert refusal(read, tmp_path / "a.docx").code == "not-a-table"


def test_files_that_cannot_be_opened(read, tmp_path, monkeypatch):
    assert refusal(read, tmp_path / "none.csv").code == "no-file"

    def locked(*arguments):
        raise PermissionError

    monkeypatch.setattr(Path, "open", locked)
    assert "open in Excel" in refusal(read, tmp_path / "a.xlsx").message


@pytest.mark.parametrize("encoding", ["utf-8", "klingon"])
def test_wrong_encoding(read, tmp_path, encoding):
    FRAME.to_csv(tmp_path / "a.csv", encoding="gbk")
    assert refusal(read, tmp_path / "a.csv", encoding=encoding).code == "wrong-encoding"


@pytest.mark.parametrize(
    ("limit", "value"), [("MAX_ROWS", 2), ("MAX_COLUMNS", 2), ("MAX_CELLS", 8), ("MAX_BYTES", 9000)]
)
def test_limits(read, workbook, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    assert refusal(read, workbook(ROWS)).code == "too-large"


@pytest.mark.parametrize(
    ("header", "encoding"),
    [
        ("序号,σθ/MPa,岩爆等级", "gbk"),
        ("α,tanβ,θ", "gbk"),
        ("H,φ (°),γ (kN/m³)", "utf-16"),
        ("H,phi (°),gamma (kN/m³)", "cp1252"),
        ("Höhe,Länge,Côte", "cp1252"),
    ],
)
def test_symbols_do_not_mislead_the_choice_of_encoding(read, tmp_path, header, encoding):
    path = tmp_path / "cases.csv"
    path.write_bytes((header + "\r\n1,2.5,3" * 20).encode(encoding))
    assert list(read(path).frame) == header.split(",")


def test_a_cover_with_a_few_numbers_loses_to_a_single_case(read, workbook):
    cover = [["Report"], ["Version", 1.2], ["Year", 2020], ["Pages", 3]]
    assert read(workbook(cover, [["a", "b"], [1, 2]])).frame.to_numpy().tolist() == [[1, 2]]


def test_prose_is_no_table(read, workbook):
    with pytest.raises(ProblemError, match="not a table"):
        read(workbook([["Notes"], ["nothing here"], ["at all"]]))


@pytest.mark.parametrize(
    "mean",
    [["Overall mean", 3, 2], ["Ave.", 3, 2], ["总平均", 3, 2], [None, 3, 2, "平均值"]],
)
def test_more_labels_of_a_mean(read, workbook, mean):
    rows = [["Site", "a", "y", "Remark"], ["A", 1, 2], ["B", 2, 3], ["C", 6, 1], mean]
    assert read(workbook(rows)).frame["a"].tolist() == [1, 2, 6]


def test_doubt_about_a_rounded_mean_outlives_an_edit(read, workbook):
    cases = np.random.default_rng(0).uniform(0.5, 0.9, (8, 4)).round(2)
    rows = [[f"P{number}", *row] for number, row in enumerate([*cases, cases.mean(0).round(2)])]
    table = read(workbook([["Site", *"abcd"], *rows]))
    for each in (table, edited(table, {(0, 1): "depth"})):
        assert [(it.code, it.row) for it in each.problems] == [("maybe-statistics", 9)]


@pytest.mark.parametrize(
    ("rows", "code"),
    [
        ([["a", "y", "a", "y"], [1, 2, 3, 4], [5, 7, 6, 8]], "repeated-columns"),
        ([["a", "y"], ["<2.5", 1], [">300", 2]], "no-single-numbers"),
    ],
)
def test_what_is_read_as_it_stands_but_looks_wrong_is_reported(read, workbook, rows, code):
    assert [problem.code for problem in read(workbook(rows)).problems] == [code]


def test_an_offset_may_be_a_multiple_of_the_depth(read, workbook):
    frame = read(workbook([["拐点偏移距", "拐点偏移距/m"], ["0.1H", "0.1H"], ["0.05H", 20]])).frame
    np.testing.assert_array_equal(frame, [[0.1, np.nan], [0.05, 20]])


def test_a_row_of_dashes_for_units_is_no_case(read, workbook):
    assert len(read(workbook([list("abc"), list("---"), [1, 2, 3]])).frame) == 1
