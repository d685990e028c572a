from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from geoopt_gui.ground.imports.buildings import read_buildings
from geoopt_gui.ground.imports.panels import read_panels
from geoopt_gui.ground.imports.survey import read_survey
from geoopt_gui.problems import ProblemError
from geoopt_gui.tables.reading import table_from_rows, table_from_text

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
    assert [it.code for it in problems] == ["x-is-north", "unused-columns"]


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


@given(
    st.sampled_from([("W", 1), ("W", 1e-3), ("下沉值/m", 1e-3), ("Subsidence (cm)", 0.1)]),
    st.sampled_from([1, -1]),
    st.floats(50, 9000),
)
def test_any_sign_and_unit_of_subsidence(kind, sign, deepest):
    header, scale = kind
    expected = np.array([-0.01, 0.4, 1, 0.2]) * deepest
    rows = [(25 * k, it * sign * scale) for k, it in enumerate(expected)]
    survey, (understood,) = read_survey(table_from_rows(["距离", header], rows))
    np.testing.assert_allclose(survey.measured[:, 0], expected)
    assert ("down as negative" in understood.message) == (sign < 0)
    assert ("in m," in understood.message) == (scale == 1e-3)


@pytest.mark.parametrize(
    "lines",
    [
        ["点号,X,Y,首次高程,末次高程", "a,10,20,50.5,50.4", "b,30,40,51,49.8"],
        [
            "point,north,east,2024-09-01,2023-01-05,2023-08-01",
            "a,10,20,50.4,50.5,50.45",
            "b,30,40,49.8,51,50",
        ],
        ["point,north,east,2023-01-05,2024-09-01", "a,10,20,0,-100", "b,30,40,0,-1200"],
        [
            "point,north,east,W 2023-06-05 (mm),W 2024-09-01 (mm)",
            "a,10,20,7,100",
            "b,30,40,90,1200",
        ],
        ["point,north,east,Z0,Z1", "a,10,20,50.5,50.4", "b,30,40,51,49.8"],
        ["点号,X,Y,高程,累计下沉/mm,本次下沉/mm", "a,10,20,50.4,100,3", "b,30,40,49.8,1200,8"],
        ["点号,X,Y,本次下沉/mm,下沉/mm", "a,10,20,3,100", "b,30,40,8,1200"],
    ],
)
def test_surveys_by_date_across_the_columns(lines):
    survey, _problems = read_survey(table(*lines))
    assert survey.positions.tolist() == [[20, 10], [40, 30]]
    np.testing.assert_allclose(survey.measured[:, 0], [100, 1200])
    assert np.isnan(survey.measured[:, 1:]).all()


@pytest.mark.parametrize(
    "lines",
    [
        ["ID,X1,Y1,H1,X2,Y2,H2", "a,10,20,50.5,10.03,19.98,50.4", "lost,1,2,50,,,"],
        [
            "测点,观测日期,X,Y,高程",
            "a,2024/9/1,10.03,19.98,50.4",
            "a,2023/1/5,10,20,50.5",
            "lost,2023/1/5,1,2,50",
            "a,2023/6/5,10,20,50.48",
        ],
    ],
)
def test_coordinates_by_date_give_horizontal_movement(lines):
    survey, problems = read_survey(table(*lines))
    assert survey.names == ("a",)
    np.testing.assert_allclose(survey.measured[0, :3], [100, -20, 30])
    assert any(it.code == "unusable-points" and "lost" in it.message for it in problems)


def test_one_elevation_is_no_survey():
    with pytest.raises(ProblemError, match="two dates"):
        read_survey(table("north,east,elevation", "1,2,50", "3,4,51"))


@pytest.mark.parametrize(
    ("columns", "last"),
    [
        ({"W": lambda w: [-900 if it == 1.2 else it for it in w]}, -900_000),
        ({"W": lambda w: [1200 if it == 1.2 else -it for it in w]}, -1_200_000),
        ({"Z2": lambda w: 50 - w, "Z1": lambda w: 50 + 0 * w}, 1200),
        ({"2024-06-01": lambda w: -0.9 * w, "2025-01-01": lambda w: -w}, 1200),
        ({"2024-06-01": lambda w: 0 * w - 80, "2025-01-01": lambda w: -80 - w}, 1200),
    ],
)
def test_blunders_and_the_order_of_dates_do_not_change_how_a_survey_is_read(columns, last):
    metres = np.array([0.01, 0.1, 0.5, 1.1, 1.6, 1.8, 1.5, 1.2])
    rows = zip(range(8), *(make(metres) for make in columns.values()), strict=True)
    survey = read_survey(table_from_rows(["distance", *columns], rows))[0]
    assert survey.measured[:, 0] == pytest.approx([*1000 * metres[:-1], last])
