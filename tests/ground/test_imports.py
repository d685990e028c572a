from datetime import date

import pytest

from geoopt_gui.ground.imports.buildings import read_buildings
from geoopt_gui.ground.imports.panels.table import read_panels
from geoopt_gui.problems import ProblemError
from geoopt_gui.tables.reading import table_from_text

HEADER = (
    "name,north,east,strike_azimuth,strike_length,dip_length,depth,dip,thickness,"
    "q,b,tan_beta,s_over_H,theta"
)
ROW = "A,10,20,45,800,200,400,10,3,0.7,0.3,2,0.05,84"


def table(*lines):
    return table_from_text("\n".join(lines))


def test_chinese_panels_with_units_and_an_offset_in_metres():
    (panel,), problems = read_panels(
        table(
            "工作面,X坐标/m,Y坐标/m,走向方位角/°,走向长度/m,倾向长度/m,平均采深H/m,煤层倾角α/°,采厚/mm,"
            "下沉系数q,水平移动系数b,主要影响角正切,拐点偏移距,开采影响传播角,开采日期,推进速度(m/d),备注",
            "3201,3912400,39506200,70,1100,220,400,8,3200,0.78,0.3,2.1,24,85,2025年3月1日,4.5,东翼",
        ),
        need_parameters=True,
    )
    assert (panel.name, panel.start, panel.mining.advance_rate) == ("3201", date(2025, 3, 1), 4.5)
    assert tuple(dict(panel.shape).values()) == (3912400, 39506200, 1100, 220)
    assert tuple(dict(panel.seam).values()) == pytest.approx((400, 3.2, 8, 70))
    assert tuple(dict(panel.parameters).values()) == (0.78, 0.3, 2.1, 0.06, 85)
    assert [it.code for it in problems] == ["converted", "x-is-north", "unused-columns"]


def test_polygons_and_rectangles_share_a_table():
    corners = ["B,0,0,,,,300,0,2,0.7,0.3,2,0,", "B,0,100,,,,,,,,,,,", ",100,100,,,,,,,,,,,"]
    panels, _problems = read_panels(table(HEADER, ROW, *corners, ROW), True)
    assert [it.name for it in panels] == ["A", "B", "A"]
    assert panels[1].shape == ((0, 0), (100, 0), (100, 100))
    assert panels[1].parameters.theta == 90


@pytest.mark.parametrize(
    ("rows", "code", "place"),
    [
        ([ROW, ROW.replace("0.7,", "70,")], "bad-value", "J3"),
        ([ROW, ROW.replace(",400,", ",,")], "missing-value", "G3"),
        ([ROW, ROW.replace(",800,", ",,")], "missing-value", "E3"),
        ([ROW, ROW.replace("A,10,", "A,,")], "no-coordinate", "B3"),
        (
            [f"B,{it},,,,300,0,2,0.7,0.3,2,0,90" for it in ("0,0", "9,9", "0,9", "9,0")],
            "self-crossing",
            "2:2",
        ),
        (
            [f"B,{it},,,,300,0,2,0.{it[0]},0.3,2,0,90" for it in ("1,0", "9,9", "1,9")],
            "corner-values",
            "J3",
        ),
    ],
)
def test_a_wrong_cell_is_named(rows, code, place):
    with pytest.raises(ProblemError) as refusal:
        read_panels(table(HEADER, *rows), True)
    assert (refusal.value.problem.code, refusal.value.problem.place) == (code, place)


def test_missing_parameters_are_refused_or_marked_as_stand_ins():
    geometry = table(*(",".join(line.split(",")[:9]) for line in (HEADER, ROW)))
    with pytest.raises(ProblemError, match="tan_beta"):
        read_panels(geometry, True)
    assert read_panels(geometry, False)[0][0].stand_ins == (
        "q",
        "b",
        "tan_beta",
        "s_over_H",
        "theta",
    )


def test_buildings_keep_their_names():
    buildings, _problems = read_buildings(table("建筑物,Easting,Northing", "=1+1,5,7", ",6,8"))
    assert buildings.names == ("=1+1", "2")
    assert buildings.positions.tolist() == [[5, 7], [6, 8]]
