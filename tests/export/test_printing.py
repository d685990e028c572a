import ezdxf
import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook

from geoopt_gui.cli import main
from geoopt_gui.export.sheets import write_workbook
from geoopt_gui.export.table import Chart, ExportTable
from geoopt_gui.i18n import set_language
from geoopt_gui.progress import finish
from geoopt_gui.tables.reading import open_table


def written(tmp_path, columns, **details):
    frame = pd.DataFrame(np.arange(60.0 * columns).reshape(60, -1)).add_prefix("value ")
    finish(write_workbook(tmp_path / "a.xlsx", [ExportTable("t", frame, **details)]))
    return load_workbook(tmp_path / "a.xlsx").active


def test_a_wide_sheet_takes_more_pages_rather_than_smaller_text(tmp_path):
    narrow, wide = written(tmp_path, 4), written(tmp_path, 60, notes=("A note.",))
    assert (narrow.page_setup.paperSize, narrow.page_setup.orientation) == (9, "portrait")
    assert wide.page_setup.orientation == "landscape" and wide.page_setup.scale >= 70
    assert not wide.sheet_properties.pageSetUpPr.fitToPage
    assert (wide.print_title_rows, wide.print_title_cols) == ("$2:$2", "$A:$B")


def test_a_long_note_wraps_and_the_table_still_reads_back(tmp_path):
    note = "=A long note. " * 30
    sheet = written(tmp_path, 4, notes=(note, note))
    assert (sheet["A1"].value, sheet["A1"].data_type) == (note, "s")
    assert sheet["A1"].alignment.wrap_text and sheet.row_dimensions[1].height >= 60
    frame = finish(open_table(tmp_path / "a.xlsx")).frame
    assert frame.shape == (60, 4) and frame.columns[0] == "value 0"


def test_no_page_ends_within_a_chart(tmp_path):
    sheet = written(tmp_path, 3, charts=(Chart("lines", "t", 0, [1], "y"),) * 5)
    starts = [chart.anchor._from.row for chart in sheet._charts]
    breaks = [it.id for it in sheet.row_breaks.brk]
    assert breaks and set(breaks) < set(starts)


@pytest.mark.parametrize(
    ("language", "panels", "labels", "frame", "legend"),
    [
        ("en", "PANELS", "CONTOURS_W_LABELS", "FRAME", "LEGEND"),
        ("zh_CN", "工作面", "下沉等值线_注记", "图框", "图例"),
    ],
)
def test_a_drawing_is_framed_labelled_and_in_the_users_language(
    tmp_path, monkeypatch, language, panels, labels, frame, legend
):
    plan, path = ezdxf.new(units=ezdxf.units.M), str(tmp_path / "a.dxf")
    plan.modelspace().add_lwpolyline([(0, 0), (400, 0), (400, 200), (0, 200)], close=True)
    plan.saveas(tmp_path / "plan.dxf")
    values = ["depth=400", "thickness=3", "q=0.75", "b=0.3", "tan_beta=2", "s_over_H=0.1"]
    monkeypatch.setenv("LANGUAGE", language)
    status = main(["basin", str(tmp_path / "plan.dxf"), "--dxf", path, "--set", *values])
    set_language("en")
    drawing = ezdxf.readfile(path)
    space = drawing.modelspace()
    assert drawing.styles.get("GeoOpt").get_extended_font_data()[0] == "SimSun"

    def on(layer, kind):
        return [it for it in space.query(kind) if it.dxf.layer == layer]

    assert status == 0 and len(on(panels, "LWPOLYLINE")) == 1
    assert "10" in [it.dxf.text for it in on(labels, "TEXT")]
    assert any("W (mm)" in it.dxf.text for it in on(legend, "TEXT"))
    border = np.array(list(on(frame, "LWPOLYLINE")[-1].vertices()))
    drawn = np.array([point for it in space.query("LWPOLYLINE") for point in it.vertices()])
    assert np.array_equal(np.ptp(border, axis=0), np.ptp(drawn, axis=0))
