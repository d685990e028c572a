import io
from dataclasses import astuple, replace

import ezdxf
import numpy as np
import openpyxl
import pandas as pd
import pytest

import geoopt_gui as geo
from geoopt_gui.cli import main
from geoopt_gui.export.ground.plan import part_table
from geoopt_gui.export.sheets import write_workbook
from geoopt_gui.ground.imports.plan import read_plan
from geoopt_gui.paths import SAMPLES
from geoopt_gui.progress import finish

PANEL = pd.DataFrame(
    [["=1+1 %%c", 4_100_000, 39_500_000, 60, 800, 300, 400, 10, 3, 0.75, 0.3, 2, 0.05, 84]],
    columns="name north east strike_azimuth strike_length dip_length depth dip thickness "  # noqa: SIM905
    "q b tan_beta s_over_H theta".split(),
)


def run(capsys, *words):
    status = main(["--language", "en", *map(str, words)])
    out, err = capsys.readouterr()
    return status, pd.read_csv(io.StringIO(out)) if out else None, err


@pytest.fixture
def panels(tmp_path):
    PANEL.to_csv(tmp_path / "panels.csv", index=False)
    return tmp_path / "panels.csv"


def at(east, north):
    return geo.ground_movement(PANEL, {"north": north, "east": east})["W"].to_numpy()


def test_basin_exports_lie_at_true_coordinates(capsys, tmp_path, panels):
    points = tmp_path / "points.csv"
    points.write_text("名称,north,east\n学校,4100300,39500300\n=2+2,4099000,39500000\n", "utf-8")
    files = {
        kind: tmp_path / f"out.{it}"
        for kind, it in [("dxf", "dxf"), ("raster", "asc"), ("excel", "xlsx")]
    }
    options = [word for kind, path in files.items() for word in (f"--{kind}", path)]
    status, table, _err = run(capsys, "basin", panels, "--points", points, *options)
    assert status == 0
    assert table["grade"].tolist() == ["IV", "I"]
    assert table["W"].to_numpy() == pytest.approx(at(table["east"], table["north"]), abs=1e-4)

    lines = files["raster"].read_text("ascii").splitlines()
    head = {name: float(value) for name, value in map(str.split, lines[:6])}
    raster = np.loadtxt(lines[6:])
    assert raster.shape == (head["nrows"], head["ncols"])
    rows, columns = np.nonzero(raster[::9, ::9] > 100)
    east = head["xllcorner"] + (9 * columns + 0.5) * head["cellsize"]
    north = head["yllcorner"] + (head["nrows"] - 9 * rows - 0.5) * head["cellsize"]
    np.testing.assert_allclose(raster[9 * rows, 9 * columns], at(east, north), atol=1e-4)

    drawing = ezdxf.readfile(files["dxf"])
    space = drawing.modelspace()
    assert not drawing.audit().has_errors
    assert (39_500_000, 4_100_000) in list(space.query("*[layer=='PANELS']").first.vertices())
    contours = space.query("LWPOLYLINE[layer=='CONTOURS_W' | layer=='AFFECTED_LAND']")
    assert len(contours) > 5
    for contour in contours:
        assert contour.closed
        found = at(*np.array(list(contour.vertices())).T)
        assert found == pytest.approx(contour.dxf.elevation, rel=0.02)
    assert space.query("TEXT[layer=='BUILDINGS_IV']").first.dxf.text == "学校"
    assert space.query("TEXT[layer=='PANEL_NAMES']").first.dxf.text == "=1+1 %%%%%%c"

    book = openpyxl.load_workbook(files["excel"])
    assert {"Panels", "Extremes", "Areas", "Buildings", "Along strike", "Along dip"} < set(
        book.sheetnames
    )
    assert (book["Buildings"]["A4"].value, book["Buildings"]["A4"].data_type) == ("=2+2", "s")


def test_basin_prints_extremes_and_refuses_in_one_line(capsys, panels):
    _status, table, _err = run(capsys, "basin", panels)
    assert table["value"][0] == pytest.approx(at(table["east"], table["north"])[0], abs=0.1)
    for words, cause in [
        (["--date", "2025-01-01"], "start date"),
        (["--excel", panels], "already used"),
    ]:
        status, _table, err = run(capsys, "basin", panels, *words)
        assert (status, err.count("\n")) == (1, 1)
        assert cause in err


def test_a_filled_template_is_read(capsys, tmp_path):
    path = tmp_path / "plan.xlsx"
    assert run(capsys, "basin", "--template", path)[0] == 0
    book = openpyxl.load_workbook(path)
    row = ["A", 1, 2, 800, 200, 400, 3, 10, 45, 0.7, 0.3, 2, 0.05, 84, 11, 12, 13, 14]
    book["Panels"].append([*row, 0.1, 0.02, 0.2, 0.01, 1, "To the rise", 5, 0.04, 8, "2025-03-31"])
    book.save(path)
    site, problems = finish(read_plan(path, True))
    panel = site.panels[0]
    parts = (panel.shape, panel.seam, panel.parameters, panel.offsets, panel.ranges, panel.mining)
    values = [value for part in parts for _key, value in part]
    assert values == [*row[1:], 0.1, 0.02, 0.2, 0.01, 1, "rise", 5, 0.04, 8]
    assert problems == {"panels": []}


def test_the_sample_is_marked_and_its_panels_survive_an_export(tmp_path):
    site, _problems = finish(read_plan(SAMPLES / "mine_plan.xlsx", True))
    assert site.synthetic and site.buildings.synthetic and site.stations[0].synthetic
    finish(write_workbook(tmp_path / "again.xlsx", [part_table(site, "panels")]))
    again, _problems = finish(read_plan(tmp_path / "again.xlsx", True))
    assert [astuple(replace(it, id="")) for it in again.panels] == [
        astuple(replace(it, id="", positions=())) for it in site.panels
    ]


def test_back_analyse_command(capsys, tmp_path, panels):
    along = np.arange(-300, 600, 30)
    east, north = 39_500_350 - along / 2, 4_100_200 + along * 0.866
    survey = pd.DataFrame({"north": north, "east": east, "W": -at(east, north).round() / 1000})
    survey.to_csv(tmp_path / "survey.csv", index=False)
    words = ["--fix", "theta=84", "--bound", "offset=0:50", "--excel", tmp_path / "fit.xlsx"]
    _status, table, err = run(capsys, "back-analyse", panels, tmp_path / "survey.csv", *words)
    assert table["value"].tolist() == pytest.approx([0.75, 2, 20, 84], rel=0.005)
    assert "in m, with down as negative" in err
    assert openpyxl.load_workbook(tmp_path / "fit.xlsx")["Measured and fitted"].max_row == 31


def test_basin_takes_its_panels_from_a_layer_of_a_drawing(capsys, tmp_path):
    drawing, path = ezdxf.new(units=6), tmp_path / "plan.dxf"
    for layer in ("Goaf", "Village"):
        corners = [(0, 0), (150, 0), (150, 100), (0, 100)]
        drawing.modelspace().add_lwpolyline(corners, close=True, dxfattribs={"layer": layer})
    drawing.saveas(path)
    (tmp_path / "points.csv").write_text("name,north,east\nA,100,0\n", "utf-8")
    words = ("basin", path, "--points", tmp_path / "points.csv", "--layer", "goaf")
    values = ("depth=100", "thickness=1", "q=0.7", "b=0.3", "tan_beta=2", "offset=10")
    assert run(capsys, *words, "--set", *values)[1]["W"].item() == pytest.approx(66.4347, abs=1e-4)
    assert "--set" in run(capsys, *words)[2]
    assert "Goaf, Village" in run(capsys, "basin", path, "--layer", "x", "--set", *values)[2]
    assert run(capsys, "basin", path, "--set", *values)[1]["name"].item() == "Village 1"
    assert "grade" not in run(capsys, "basin", path, "--layer", "goaf", "--set", *values)[1]


def test_basin_follows_lines_and_finds_a_stopping_line(capsys, tmp_path, panels):
    road = pd.DataFrame({"north": [4_099_800, 4_100_900], "east": [39_500_400] * 2})
    road.assign(name="road", kind="road").to_csv(tmp_path / "lines.csv", index=False)
    lines = ("basin", panels, "--lines", tmp_path / "lines.csv")
    table, expected = run(capsys, *lines)[1], geo.along_line(PANEL, road)
    np.testing.assert_allclose(table[list(expected)], expected, atol=1e-4)
    stretches = run(capsys, *lines, "--limit", "road:W=1000", "--print", "stretches")[1]
    ends = 4_099_800 + stretches.loc[0, ["from", "to"]].to_numpy(float)
    assert at([39_500_400] * 2, ends) == pytest.approx(1000, abs=1)

    (tmp_path / "points.csv").write_text("name,north,east\nschool,4100400,39500500\n", "utf-8")
    points = ("basin", panels, "--points", tmp_path / "points.csv")
    files = ("--excel", tmp_path / "out.xlsx", "--dxf", tmp_path / "out.dxf", "--cell", 25)
    _status, table, err = run(capsys, *points, *lines[2:], "--protect", "school", *files)
    assert table.set_index("figure").loc["Buildings of grade I"].tolist() == [0, 1]
    short = int(err.partition("%%c ")[2].split()[0])
    for metres, grade in ((short, "I"), (short - 1, "II")):
        change = ("--change", f"=1+1 %%c:stop_short={metres}")
        assert run(capsys, *points, *change)[1]["grade"].item() == grade
    sheets = openpyxl.load_workbook(tmp_path / "out.xlsx").sheetnames
    assert {"Scenarios", "Changes by scenario", "Line 1 road", "Damage zones"} < set(sheets)
    layers = {it.dxf.layer for it in ezdxf.readfile(tmp_path / "out.dxf").modelspace()}
    assert {"COAL_LEFT", "LINES", "DAMAGE_ZONE_II", "DIP_ARROWS", "BUILDINGS_I"} < layers
    for words in (
        ["--limit", "tilt=3"],
        ["--change", "B:height=1"],
        ["--print", "towers"],
        ["--at", "school"],
    ):
        status, _table, err = run(capsys, *points, *words)
        assert (status, err.count("\n")) == (1, 1)
