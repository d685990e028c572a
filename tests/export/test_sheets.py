import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from zipfile import ZipFile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

from geoopt_gui.export.sheet_cells import excel_format
from geoopt_gui.export.sheets import write_workbook
from geoopt_gui.export.table import Chart, ExportTable, number_format
from geoopt_gui.progress import finish

FULL_DISK = """
import resource, sys
import numpy as np, pandas as pd
from geoopt_gui.export.table import ExportTable
from geoopt_gui.export.sheets import write_workbook
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import finish

for limit, rows, sheets in ((20_000, 5000, 1), (1500, 25, 1), (8000, 5, 40)):
    resource.setrlimit(resource.RLIMIT_FSIZE, (limit, resource.RLIM_INFINITY))
    frame = pd.DataFrame(np.random.default_rng(0).random((rows, 2)))
    try:
        finish(write_workbook(sys.argv[1], [ExportTable("a", frame)] * sheets))
    except ProblemError as error:
        print(error.problem.code)
"""


def test_values_keep_their_kind_and_gaps_stay_empty(tmp_path):
    frame = pd.DataFrame(
        {
            "=1+1": ["=2+2", None, "#N/A", "a\x01"],
            "x": [1.5, np.nan, np.inf, 2],
            "y": [1, "=", 2, 3],
        }
    )
    finish(write_workbook(tmp_path / "a.xlsx", [ExportTable("a/b", frame, ("=3",))]))
    sheet = openpyxl.load_workbook(tmp_path / "a.xlsx")["a b"]
    assert list(sheet.values) == [
        ("=3", None, None),
        ("=1+1", "x", "y"),
        ("=2+2", 1.5, 1),
        (None, None, "="),
        ("#N/A", None, 2),
        ("a ", 2, 3),
    ]
    assert {cell.data_type for row in sheet for cell in row} == {"s", "n"}
    assert sheet.freeze_panes == "A3"


@pytest.mark.parametrize(
    ("values", "expected"),
    [([3, 40], "0"), ([0.25, 0.5], "0.00"), ([1 / 3], "0.0000"), ([2e-7], "0.00E+00"), ([], "0")],
)
def test_number_formats(values, expected):
    assert excel_format(number_format(np.array(values, float))) == expected


def test_a_stopped_export_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    path = tmp_path / "a.xlsx"
    path.write_bytes(b"old")
    job = write_workbook(path, [ExportTable("a", pd.DataFrame(np.ones((2000, 2))))])
    next(job)
    assert len(list(tmp_path.iterdir())) > 1
    job.close()
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_bytes() == b"old"


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_a_full_disk_is_named_whenever_it_strikes(tmp_path):
    """Amid a sheet, as a sheet is closed, and in the archive."""
    result = subprocess.run(
        [sys.executable, "-c", FULL_DISK, tmp_path / "a.xlsx"],
        env=os.environ | {"TMPDIR": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert (result.stdout.split(), result.stderr) == (["disk-full"] * 3, "")
    assert not list(tmp_path.iterdir())


def test_text_that_the_writer_could_take_for_more_stays_text(tmp_path):
    texts = ["<r>a</r>", "{=1}", "http://a.b", "_x0041_", "1e3"]
    chart = Chart("bars", "Data!A1", 0, [1], "=Data!A1")
    table = ExportTable("a", pd.DataFrame({"name": texts, "Data!B1": 1.0}), charts=(chart,))
    finish(write_workbook(tmp_path / "a.xlsx", [table, replace(table, name="A")]))
    book = CalamineWorkbook.from_path(tmp_path / "a.xlsx")
    assert book.sheet_names == ["a", "A1"]
    rows = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert [row[0] for row in rows[1:]] == texts
    with ZipFile(tmp_path / "a.xlsx") as archive:
        assert b"<c:f>Data" not in archive.read("xl/charts/chart1.xml")


def test_dates_and_flags_keep_their_kind(tmp_path):
    days = pd.to_datetime(["2024-03-01 00:00", None, "2024-03-02 08:30"])
    frame = pd.DataFrame({"day": days, "flag": [True, False, True]})
    finish(write_workbook(tmp_path / "a.xlsx", [ExportTable("a", frame)]))
    _header, *rows = openpyxl.load_workbook(tmp_path / "a.xlsx")["a"].values
    assert rows == [(days[0], True), (None, False), (days[2], True)]
