from dataclasses import replace
from datetime import date

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import geoopt_gui as geo
from geoopt_gui.export.ground.plan import part_table
from geoopt_gui.ground.imports import merging
from geoopt_gui.ground.imports.buildings import read_buildings
from geoopt_gui.ground.imports.lines import read_lines, read_towers
from geoopt_gui.ground.imports.panels.edits import with_cells, with_parameters_of, with_table
from geoopt_gui.ground.imports.panels.face_positions import with_positions
from geoopt_gui.ground.imports.panels.table import read_panels
from geoopt_gui.ground.imports.panels.typed_lines import with_corner_lines
from geoopt_gui.ground.imports.plan import read_plan
from geoopt_gui.ground.layout import beside
from geoopt_gui.ground.panel import PARAMETERS, Panel
from geoopt_gui.ground.seam import frame_of, plan_outline
from geoopt_gui.ground.site import Site
from geoopt_gui.i18n import set_language
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import finish
from geoopt_gui.tables.reading import table_from_text

PLAIN = {
    "name": "A",
    "north": 10,
    "east": 20,
    "strike_azimuth": 45,
    "strike_length": 800,
    "dip_length": 200,
    "depth": 400,
    "dip": 10,
    "thickness": 3,
    "q": 0.7,
    "b": 0.3,
    "tan_beta": 2,
    "s_over_H": 0.05,
}
TAIL, TAIL_HEADERS = "3,0.7,0.3,2,0.05", "采厚,q,b,tanβ,s/H"
HEADER = (
    "name,north,east,strike_azimuth,strike_length,dip_length,depth,dip,thickness,"
    "q,b,tan_beta,s_over_H,theta"
)
ROW = "A,10,20,45,800,200,400,10,3,0.7,0.3,2,0.05,84"
BOX = [(0, 0), (0, 1000), (200, 1000), (200, 0)]


def table(*lines):
    return table_from_text("\n".join(lines))


def plan(without="", **cells):
    """The plain row, with a column replaced by others."""
    row = {key: value for key, value in PLAIN.items() if key not in without.split()} | cells
    return table("\t".join(row), "\t".join(map(str, row.values())))


def one(sheet):
    (panel,), _problems = read_panels(sheet, True)
    return panel


def refusal(read, *arguments):
    with pytest.raises(ProblemError) as caught:
        read(*arguments)
    return caught.value.problem


@pytest.mark.parametrize(
    ("key", "cells", "expected"),
    [
        ("thickness", {"thickness": "95 cm"}, 0.95),
        ("thickness", {"thickness (in)": 72}, 1.8288),
        ("thickness", {"thickness": "6'6\""}, 1.9812),
        ("thickness", {"采高": "2.1~3.5(2.9)"}, 2.9),
        ("thickness", {"煤厚": 6.2, "采高/mm": 3500}, 3.5),
        ("depth", {"depth (yd)": 400}, 365.76),
        ("depth", {"Cover": "0.42 km"}, 420),
        ("depth", {"最小采深": 380, "最大开采深度": 440}, 410),
        ("depth", {"地面标高": "+35", "底板标高": "-420~-380"}, 435),
        ("dip", {"dip": "12°30′"}, 12.5),
        ("dip", {"煤层倾角": "12度30分"}, 12.5),
        ("dip", {"dip (%)": 100}, 45),
        ("dip", {"Gradient": "1 in 10"}, 5.7106),
        ("dip", {"倾角": "8°~12°"}, 10),
        ("strike_azimuth", {"倾向方位角": 0}, 270),
        ("strike_azimuth", {"Dip direction (°)": 160}, 70),
        ("strike_azimuth", {"dip_azimuth": 160}, 70),
        ("strike_azimuth", {"倾向": "SE"}, 45),
        ("strike_azimuth", {"倾向": "南偏东20°"}, 70),
        ("strike_azimuth", {"走向": "N70°W"}, 290),
        ("strike_azimuth", {"strike": "70°30′", "推进方位角": 250}, 70.5),
        ("strike_length", {"走向/m": 1200}, 1200),
        ("s_over_H", {"拐点偏移距": "0.1H"}, 0.1),
        ("s_over_H", {"拐点偏移距": "20 m"}, 0.05),
        ("s_over_H", {"offset (ft)": 100}, 0.0762),
        ("theta", {"θ": "90°-0.5α"}, 85),
        ("q", {"q": "75%"}, 0.75),
        ("q_range", {"q_range": "±0.1"}, 0.1),
        ("tan_beta_range", {"tanβ ±": "+/- 0.3"}, 0.3),
        ("theta_range", {"θ ± (°)": "±2°"}, 2),
        ("advance_rate", {"推进速度(m/月)": 152.1875}, 5),
        ("advance_rate", {"日进尺(m)": 4.5}, 4.5),
        ("advance_rate", {"start": "2025-01-01", "停采日期": "2025-07-20"}, 4),
        ("advance_rate", {"月推进度": 152.1875}, 5),
        ("advance_rate", {"回采时间": "2025.1.1-2025.7.20"}, 4),
        ("advance_rate", {"开采时间": "2025年3月至2025年6月"}, 800 / 121),
        ("advance_rate", {"start": "Mar 2025", "finish": "06/2025"}, 800 / 121),
        ("tan_beta", {"预计参数 tgβ": 2.3}, 2.3),
        ("north", {"Northing (mN)": 35}, 35),
        ("recovery", {"采煤方法": "条带开采", "条带采出率": "45%"}, 45),
    ],
)
def test_a_value_as_engineers_write_it(key, cells, expected):
    assert one(plan(key, **cells)).value(key) == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize(
    ("key", "cells", "expected"),
    [
        ("start", {"start": "4 Mar 2025"}, date(2025, 3, 4)),
        ("start", {"始采日期": 20250304}, date(2025, 3, 4)),
        ("start", {"start": 45720}, date(2025, 3, 4)),
        *(("start", {"start": it}, date(2025, 3, 1)) for it in ("2025-03", "2025年3月", 202503)),
        ("start", {"start": "2025.10"}, date(2025, 10, 1)),
        ("seam_name", {"煤层": "3-5", "煤层厚度": 6}, "3-5"),
        ("name", {"序号": 1, "工作面": "1301-2"}, "1301-2"),
        ("method", {"顶板管理方法": "全部垮落法"}, "caving"),
        ("method", {"Mining method": "Paste backfill"}, "backfill"),
        ("method", {"开采方法": "不充填"}, "caving"),
        ("undermining", {"是否重复采动": "是"}, "repeated"),
        ("undermining", {"采动次数": 1}, "first"),
        ("advance", {"推进方向": "仰采"}, "rise"),
    ],
)
def test_words_and_dates(key, cells, expected):
    assert one(plan(key, **cells)).value(key) == expected


@pytest.mark.parametrize(
    ("without", "cells", "code", "place"),
    [
        ("", {"dip": "gentle"}, "not-a-number", "H2"),
        ("", {"dip": "n/a"}, "not-a-number", "H2"),
        ("", {"dip": "<5"}, "not-a-number", "H2"),
        ("", {"dip": "#REF!"}, "not-a-number", "H2"),
        ("", {"dip": "12 kPa"}, "not-a-number", "H2"),
        ("", {"theta": "see note"}, "not-a-number", "N2"),
        ("", {"q_range": "±10%"}, "not-a-number", "N2"),
        ("", {"advance_rate": "fast"}, "not-a-number", "N2"),
        ("", {"start": "3/4/2025"}, "bad-date", "N2"),
        ("", {"start": "2025.1"}, "bad-date", "N2"),
        ("", {"start": "2025-13"}, "bad-date", "N2"),
        ("", {"strike_azimuth": "70°~250°"}, "not-a-number", "D2"),
        ("", {"floor": "-405--365"}, "not-a-number", "N2"),
        ("", {"method": "room and pillar"}, "bad-value", "N2"),
        ("", {"dip direction": 50}, "bad-value", "N2"),
        ("thickness", {"thickness (bar)": 3}, "foreign-unit", "M:M"),
        ("thickness", {"thickness (cubits)": 3}, "foreign-unit", "M:M"),
        ("dip", {"Neigung": 12}, "which-column", "M:M"),
        ("dip", {"煤层角度(°)": 12}, "which-column", "M:M"),
        ("dip", {"dpi": 12}, "which-column", "M:M"),
    ],
)
def test_what_is_given_but_unclear_is_refused_by_its_cell(without, cells, code, place):
    problem = refusal(read_panels, plan(without, **cells), True)
    assert (problem.code, problem.place) == (code, place)


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ({"thickness": 3, "start": "2025年3月"}, "2025年3月 → 2025-03-01"),
        ({"采高": 3, "放煤高度": 4}, "top coal"),
        ({"采高": 3, "煤厚": 7, "采煤方法": "综放"}, "top coal"),
    ],
)
def test_a_reading_that_may_not_be_meant_is_named(cells, words):
    assert any(words in it.message for it in read_panels(plan("thickness", **cells), True)[1])


def test_a_flat_seam_is_assumed_only_with_the_columns_that_could_say_otherwise():
    _panels, problems = read_panels(plan("dip", K7=12, owner="East wing"), True)
    (warning,) = (it for it in problems if it.code == "assumed-dip")
    assert "K7" in warning.message and "owner" not in warning.message


def test_a_dip_direction_to_the_left_of_the_strike_turns_the_rectangle_over():
    panel = one(plan(strike_azimuth=90, dip_direction=0, s_start=30, advance="strike"))
    width = 200 * np.cos(np.radians(10))
    assert plan_outline(panel).bounds == pytest.approx((20, 10 - width, 820, 10))
    assert frame_of(panel).depth_under(np.array([400, 10])) > 400
    assert (panel.offsets.s_end, panel.offsets.s_start, panel.mining.advance) == (30, None, "back")


@pytest.mark.parametrize(
    "pair",
    [
        "X{n},Y{n}",
        "{n}号点X,{n}号点Y",
        "north_{n},east_{n}",
        "Corner {n} Northing (m),Corner {n} Easting (m)",
        "拐点{n}X坐标,拐点{n}Y坐标",
        "N{n},E{n}",
        "X{letter},Y{letter}",
        "{letter}点X,{letter}点Y",
        "{compass}角X,{compass}角Y",
    ],
)
def test_corners_in_one_row(pair):
    compass = ("西南", "东南", "东北", "西北")
    headers = [pair.format(n=k + 1, letter="ABCD"[k], compass=compass[k]) for k in range(4)]
    corners = [f"{north},{east}" for north, east in BOX]
    panels, _problems = read_panels(
        table(
            ",".join(["工作面", *headers, "采深,倾角", TAIL_HEADERS]),
            ",".join(["A", *corners, "400,0", TAIL]),
            ",".join(["B", *corners[:3], ",", "400,0", TAIL]),
        ),
        True,
    )
    shape = tuple((east, north) for north, east in BOX)
    assert [(it.name, it.shape) for it in panels] == [("A", shape), ("B", shape[:3])]


@settings(max_examples=15)
@given(st.floats(2, 40), st.floats(0, 359), st.sampled_from(["rows", "row", "floor"]))
def test_depths_by_corner_give_the_depth_the_dip_and_the_strike(dip, toward, form):
    down = np.tan(np.radians(dip)) * np.array(
        [np.cos(np.radians(toward)), np.sin(np.radians(toward))]
    )
    depths = 900 + (np.array(BOX) - (100, 500)) @ down
    corners = [(4e6 + north, 3.95e7 + east) for north, east in BOX]
    cells = [f"{x},{y},{h:.5f}" for (x, y), h in zip(corners, depths, strict=True)]
    if form == "row":
        headers = ",".join(f"X{k},Y{k},H{k}" for k in "1234")
        lines = [f"工作面,{headers},{TAIL_HEADERS}", f"A,{','.join(cells)},{TAIL}"]
    elif form == "rows":
        lines = [f"工作面,点号,X,Y,采深,{TAIL_HEADERS}"]
        lines += [f"A,{k},{it},{TAIL}" for k, it in enumerate(cells, 1)]
    else:
        lines = [f"工作面,X,Y,底板标高,地面标高,{TAIL_HEADERS}"]
        lines += [
            f"A,{x},{y},{50 - h:.5f},50,{TAIL}" for (x, y), h in zip(corners, depths, strict=True)
        ]
    seam = one(table(*lines)).seam
    turn = (seam.strike_azimuth + 90 - toward + 180) % 360 - 180
    assert (seam.depth, seam.dip, turn) == pytest.approx((900, dip, 0), abs=0.01)


def test_corner_rows_that_repeat_the_lengths_are_one_polygon():
    rows = [f"A,{north},{east},1000,200,90,400,0,{TAIL}" for north, east in [*BOX, BOX[0]]]
    panel = one(table(f"工作面,X,Y,走向长度,倾斜长度,走向,采深,倾角,{TAIL_HEADERS}", *rows))
    assert plan_outline(panel).bounds == pytest.approx((0, 0, 1000, 200))
    assert len(panel.shape) == 4


def test_spellings_of_a_seam_are_one_seam():
    rows = [",".join(map(str, [*PLAIN.values(), seam])) for seam in ("3煤", "3#煤层", "3上煤")]
    panels, _problems = read_panels(table(",".join([*PLAIN, "煤层"]), *rows), True)
    assert [it.seam_name for it in panels] == ["3煤", "3煤", "3上煤"]


def test_x_with_a_zone_number_is_east():
    buildings, problems = read_buildings(table("名称,X,Y", "a,39512000,3946000"))
    assert buildings.positions.tolist() == [[39512000, 3946000]]
    assert [it.code for it in problems] == ["x-is-east"]


def test_a_remark_on_the_axis_outweighs_its_letter():
    for headers in ("X(E),Y(N)", "X（东）,Y（北）", "X (Easting),Y (Northing)"):
        assert read_buildings(table(f"name,{headers}", "a,1,2"))[0].positions.tolist() == [[1, 2]]


def test_a_use_and_a_district_are_not_a_structure_and_an_area():
    buildings, _problems = read_buildings(table("name,north,east,Type,Area", "a,1,2,school,East"))
    assert (buildings.kinds, list(buildings.columns)) == (("",), ["Type", "Area"])


@pytest.mark.parametrize("names", [["3301"], ["3301", "3302"]])
def test_a_plan_with_a_column_for_each_face(tmp_path, names):
    rows = [["工作面", *names], *([key, *[it] * len(names)] for key, it in list(PLAIN.items())[1:])]
    (tmp_path / "plan.csv").write_text("\n".join(",".join(map(str, it)) for it in rows), "utf-8")
    site, _problems = finish(read_plan(tmp_path / "plan.csv", True))
    assert [(it.name, it.seam.depth) for it in site.panels] == [(name, 400) for name in names]


def test_an_unreadable_dip_is_still_refused_after_read_table(tmp_path):
    rows = [PLAIN, PLAIN | {"dip": "steep"}, PLAIN]
    pd.DataFrame(rows).to_csv(tmp_path / "plan.csv", index=False)
    with pytest.warns(geo.ProblemWarning):
        panels = geo.read_table(tmp_path / "plan.csv")
    assert refusal(geo.ground_movement, panels, {"north": [0], "east": [0]}).place == "H3"


def test_rows_that_share_a_name_are_one_footprint_with_the_users_columns():
    buildings, _problems = read_buildings(
        table(
            "序号,名称,X,Y,结构,建筑面积(m²),户主",
            "1,教学楼,0,0,框架,2400,镇中学",
            "2,教学楼,0,60,,,",
            "3,塔,500,500,,,",
            "4,教学楼,20,60,,,",
            "5,教学楼,20,0,,,",
            "6,民房,90,0,砖混,120,王",
            "7,民房,90,400,砖混,95,李",
        )
    )
    assert buildings.names == ("教学楼", "塔", "民房", "民房")
    assert buildings.footprints == (((0, 0), (60, 0), (60, 20), (0, 20)), (), (), ())
    assert buildings.positions[0].tolist() == [30, 10]
    assert buildings.kinds == ("框架", "", "砖混", "砖混")
    assert buildings.floor_areas == (2400, None, 120, 95)
    assert buildings.columns["户主"] == ("镇中学", "", "王", "李")


@pytest.mark.parametrize(
    "lines",
    [
        ["name,north,east,area (ft²)", "a,0,0,1000", ",0,9,", ",5,9,"],
        ["name,north,east,area (ft²)", "Shed 1,0,0,1000", "SHED1,0,9,", "Ｓhed 1.,5,9,"],
        ["name,N1,E1,N2,E2,N3,E3,area (ft²)", "a,0,0,0,9,5,9,1000"],
    ],
)
def test_other_ways_to_list_a_footprint(lines):
    buildings, _problems = read_buildings(table(*lines))
    assert buildings.footprints == (((0, 0), (9, 0), (9, 5)),)
    assert buildings.floor_areas == pytest.approx([92.903], abs=0.001)


def test_lines_run_with_their_chainage():
    (rail, pipe), _problems = read_lines(
        table(
            "线路名称,点号,X,Y,类型,里程",
            "矿区铁路,1,0,700,铁路,K3+200",
            ",2,0,300,,",
            ",3,0,0,,K2+500",
            "供水管,1,50,0,管道,",
            "供水管,2,90,0,,",
        )
    )
    assert (rail.vertices, rail.kind, rail.chainage) == (((0, 0), (300, 0), (700, 0)), "铁路", 2500)
    assert (pipe.name, pipe.vertices, pipe.chainage) == ("供水管", ((0, 50), (0, 90)), 0)
    (only,), _problems = read_lines(table("No,north,east", "1,0,0", "2,5,5", "3,9,5"))
    assert len(only.vertices) == 3
    (ends,), _problems = read_lines(table("名称,起点X,起点Y,终点X,终点Y", "路,1,2,3,4"))
    assert ends.vertices == ((2, 1), (4, 3))
    assert refusal(read_lines, table("name,north,east", "a,0,0", "b,5,5")).code == "short-line"


def test_a_sheet_gives_its_name_to_the_line_that_it_holds(tmp_path):
    ends = pd.DataFrame({"north": [0, 50], "east": [0, 300]})
    with pd.ExcelWriter(tmp_path / "plan.xlsx") as book:
        for name, frame in ("Panels", pd.DataFrame([PLAIN])), ("东铁路", ends), ("35kV Line", ends):
            frame.to_excel(book, sheet_name=name, index=False)
    site, _problems = finish(read_plan(tmp_path / "plan.xlsx", True))
    assert [it.name for it in site.lines] == ["东铁路"]
    assert len(site.towers) == 2


def test_towers():
    towers, _problems = read_towers(
        table("线路名称,杆塔号,X,Y,塔高(ft)", "110kV东线,N14,0,5,100", ",烟囱,9,9,")
    )
    assert [(it.name, it.position, it.height, it.power_line) for it in towers] == [
        ("N14", (5, 0), pytest.approx(30.48), "110kV东线"),
        ("烟囱", (9, 9), None, ""),
    ]


def test_face_positions_by_date_or_by_monthly_advance():
    panels = (Panel("3301"), Panel("3302"))
    for header, second in (("累计推进/m", 250), ("月进尺", 130)):
        rows = [f"工作面,日期,{header}", f"3302工作面,2025-05-31,{second}", ",2025-04-30,120"]
        first, dated = with_positions(panels, table(*rows))[0]
        assert first is panels[0]
        assert [(it.day.month, it.distance) for it in dated.positions] == [(4, 120), (5, 250)]
    (dated,), _problems = with_positions(panels[:1], table("月份,月进尺", "2024年2月,90"))
    assert dated.positions[0].day == date(2024, 2, 29)
    backward = table("date,distance", "2025-04-30,120", "2025-05-31,90")
    assert refusal(with_positions, panels[:1], backward).place == "B3"


def test_values_by_the_name_of_a_face_or_of_its_seam():
    panels = [
        replace(beside([]), name=name, seam_name=f"{name[0]}煤") for name in ("31", "32", "91")
    ]
    values = table("煤层,工作面,采深,采厚", "3煤层,,400,3.5", ",32工作面,430,", ",77,1,1")
    edited, problems = with_table(panels, values)
    assert [(it.seam.depth, it.seam.thickness) for it in edited[:2]] == [(400, 3.5), (430, 3.5)]
    assert ["depth" in it.stand_ins for it in edited] == [False, False, True]
    assert [it.seam_name for it in edited] == ["3煤", "3煤", "9煤"]
    assert "77" in problems[0].message


def test_typed_cells_take_units_and_clear_what_is_optional():
    panel = beside([]).given(advance_rate=4)
    (typed,) = with_cells(
        {panel: {"thickness": "95 cm", "dip": "10°", "advance_rate": "", "q": ""}}
    )
    assert (typed.seam.thickness, typed.mining.advance_rate) == (0.95, None)
    assert typed.parameters.theta == 84 and {"theta", "q"} <= set(typed.stand_ins)
    assert "P1" in refusal(with_cells, {panel: {"depth": "deep"}}).message


def test_typed_corners_with_depths_give_the_dip_and_a_theta_to_match():
    panel = with_corner_lines(beside([], polygon=True), "0 0 500\n0 900 500\n100 0 400")
    assert (panel.seam.dip, panel.seam.strike_azimuth, panel.parameters.theta) == (45, 90, 63)


def test_stand_ins_never_replace_what_was_given():
    known = replace(Panel("3301").given(depth=620, q=0.6), source="predicted")
    corners = ((0.0, 0.0), (500.0, 0.0), (500.0, 150.0))
    drawn = replace(beside([], polygon=True), name="3301", shape=corners)
    (again,) = merging.replaced(Site((known,)), Site((drawn,))).panels
    assert (again.id, again.shape, again.stand_ins) == (known.id, corners, ())
    assert (again.seam.depth, again.parameters.q, again.source) == (620, 0.6, "predicted")

    (bare,), _problems = read_panels(plan("q b tan_beta s_over_H", name="3301"), False)
    assert bare.stand_ins == PARAMETERS
    (again,) = merging.replaced(Site((known,)), Site((bare,))).panels
    assert (again.seam.depth, again.parameters.q, again.stand_ins) == (400, 0.6, ())

    shared = with_parameters_of(known, beside([]).given(b=0.22))
    assert (shared.parameters.q, shared.parameters.b) == (0.6, 0.22)


def test_a_workbook_with_a_sheet_for_each_seam_and_each_kind_of_object(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "备忘"
    sheets = {
        "工作面推进": [["工作面", "日期", "累计进尺"], ["B", date(2025, 4, 30), 120]],
        "3煤工作面": [list(PLAIN), list(PLAIN.values())],
        "9煤工作面": [list(PLAIN), list((PLAIN | {"name": "B"}).values())],
        "东村房屋": [["名称", "X", "Y"], ["a", 1, 2]],
        "西村房屋": [["名称", "X", "Y"], ["b", 3, 4]],
        "铁路": [["X", "Y"], [0, 0], [50, 50]],
        "高压线塔": [["塔号", "X", "Y", "塔高"], ["N1", 5, 6, 30]],
    }
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "plan.xlsx")
    site, problems = finish(read_plan(tmp_path / "plan.xlsx", True))
    assert [(it.name, len(it.positions)) for it in site.panels] == [("A", 0), ("B", 1)]
    assert (site.buildings.names, len(site.lines), len(site.towers)) == (("a", "b"), 1, 1)
    assert "备忘" in problems["panels"][-1].message

    book["西村房屋"]["B2"] = "3 or 4"
    book.save(tmp_path / "plan.xlsx")
    assert refusal(finish, read_plan(tmp_path / "plan.xlsx", True)).place == "西村房屋!B2"


@pytest.mark.parametrize(
    ("second", "kinds", "areas", "codes"),
    [
        ("0,40,砖混结构,100", ["砖混"], [100], []),
        ("0,40,框架,120", ["砖混; 框架"], [220], ["mixed-rows"]),
        ("0,90,砖混,100", ["砖混"], [100], ["long-buildings"]),
        ("0,400,,", ["砖混"], [100], ["long-buildings"]),
        ("0,400,框架,100", ["砖混", "框架"], [100, 100], ["namesakes"]),
    ],
)
def test_namesakes_are_one_building_unless_they_differ_and_lie_far_apart(
    second, kinds, areas, codes
):
    rows = "name,north,east,kind,floor_area", "H,0,0,砖混,100", f"H,{second}"
    buildings, problems = read_buildings(table(*rows))
    assert (list(buildings.kinds), list(buildings.floor_areas)) == (kinds, areas)
    assert [it.code for it in problems] == codes


@pytest.mark.parametrize("language", ["en", "zh_CN"])
def test_exported_panels_keep_a_solved_q_until_it_is_retyped(tmp_path, language):
    solved = replace(one(plan(q=0.91234)), solved_q=0.91234)
    set_language(language)
    sheet = part_table(Site((solved, solved.given(name="B", q=0.8))), "panels")
    set_language("en")
    sheet.frame.to_csv(tmp_path / "plan.csv", index=False)
    panels = finish(read_plan(tmp_path / "plan.csv", True))[0].panels
    assert [(it.parameters.q, it.has_solved_q) for it in panels] == [(0.91234, True), (0.8, False)]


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
