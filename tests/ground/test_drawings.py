import math
from itertools import pairwise

import ezdxf
import numpy as np
import pytest
import shapely
from ezdxf.addons import r12writer
from ezdxf.xclip import XClip
from hypothesis import given, settings
from hypothesis import strategies as st

import geoopt_gui as geo
from geoopt_gui.ground.imports.drawing.contents import contents_of, suggested_uses
from geoopt_gui.ground.imports.drawing.dxf import read_drawing
from geoopt_gui.ground.imports.drawing.layers import seam_in, use_by_name
from geoopt_gui.ground.imports.drawing.outlines import outlines_in
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import finish

ORIGIN = np.array([39_512_000.0, 3_946_000.0])
FACES = {"layer": "3煤工作面"}


def at(*points):
    return [tuple(ORIGIN + point) for point in points]


def box(left, bottom, length, width):
    right, top = left + length, bottom + width
    return at((left, bottom), (right, bottom), (right, top), (left, top))


@pytest.fixture
def document():
    return ezdxf.new()


@pytest.fixture
def space(document):
    return document.modelspace()


@pytest.fixture
def read(document, tmp_path):
    def read_(uses=None, **options):
        document.saveas(tmp_path / "plan.dxf")
        drawing = finish(read_drawing(tmp_path / "plan.dxf", **options))
        return finish(contents_of(drawing, suggested_uses(drawing) | (uses or {})))

    return read_


def outlines(contents):
    return [shapely.Polygon(np.array(it.shape) - ORIGIN) for it in contents.site().panels]


def codes(contents):
    return [it.code for it in contents.problems]


def add_lines(space, corners, **attributes):
    for start, end in pairwise(corners):
        space.add_line(start, end, dxfattribs=attributes or FACES)


def of_lines(space):
    add_lines(space, at((0, 0), (800, 0), (800, 200)))
    add_lines(space, at((0.3, 0.2), (0, 204)))
    add_lines(space, at((799.5, 200), (-6, 200)))


def of_a_polyline_that_stops_short(space):
    space.add_lwpolyline([*box(0, 0, 800, 200), *at((2, 1.5))], dxfattribs=FACES)


def of_a_polyline_that_overshoots(space):
    space.add_lwpolyline(at((-20, 0), (800, 0), (800, 200), (0, 200), (0, -20)), dxfattribs=FACES)


def of_lines_crossed_by_each_months_advance(space):
    add_lines(space, [*box(0, 0, 800, 200), *at((0, 0))])
    for east in range(100, 800, 100):
        add_lines(space, at((east, 0), (east, 200)))


def of_a_hatch_over_its_boundary(space):
    space.add_lwpolyline(box(0, 0, 800, 200), close=True, dxfattribs=FACES)
    space.add_hatch(dxfattribs=FACES).paths.add_polyline_path(box(0, 0, 800, 200))


def of_a_3d_polyline(space):
    corners = [(*it, -300 - k) for k, it in enumerate(box(0, 0, 800, 200))]
    space.add_polyline3d(corners, close=True, dxfattribs=FACES)


def of_a_polyline_seen_from_below(space):
    corners = [(-east, north) for east, north in box(0, 0, 800, 200)]
    space.add_lwpolyline(corners, close=True, dxfattribs=FACES | {"extrusion": (0, 0, -1)})


def of_mirrored_and_nested_blocks(space):
    inner, outer = space.doc.blocks.new("inner", base_point=(5, 5)), space.doc.blocks.new("outer")
    inner.add_lwpolyline([(5, 5), (105, 5), (105, 405), (5, 405)], close=True)
    outer.add_blockref("inner", (0, 0), {"rotation": 90})
    space.add_blockref("outer", at((0, 0))[0], FACES | {"xscale": -2, "yscale": 2})


@pytest.mark.parametrize(
    "draw",
    [
        of_lines,
        of_a_polyline_that_stops_short,
        of_a_polyline_that_overshoots,
        of_lines_crossed_by_each_months_advance,
        of_a_hatch_over_its_boundary,
        of_a_3d_polyline,
        of_a_polyline_seen_from_below,
        of_mirrored_and_nested_blocks,
    ],
)
def test_a_face_however_it_is_drawn(space, read, draw):
    draw(space)
    contents = read()
    (outline,) = outlines(contents)
    assert outline.hausdorff_distance(shapely.box(0, 0, 800, 200)) < 0.5
    assert not contents.problems


def test_arcs_bulges_and_splines_become_chords(space, read):
    ends = [(*it, bulge) for it, bulge in zip(box(0, 0, 800, 200), (0, 1, 0, 0), strict=True)]
    space.add_lwpolyline(ends, "xyb", close=True, dxfattribs=FACES)
    add_lines(space, at((800, 500), (0, 500), (0, 300), (800, 300)))
    space.add_arc(at((800, 400))[0], 100, -90, 90, dxfattribs=FACES)
    add_lines(space, at((800, 800), (0, 800), (0, 600), (800, 600)))
    space.add_open_spline(at((800, 600), (1100, 700), (800, 800)), 2, dxfattribs=FACES)
    areas = sorted(it.area - 800 * 200 for it in outlines(read()))
    assert areas == pytest.approx([math.pi * 5000] * 2 + [2 / 3 * 200 * 150], rel=0.002)


def test_faces_that_share_a_line_or_stand_in_an_array(document, space, read):
    space.add_lwpolyline(box(0, 0, 800, 200), close=True, dxfattribs=FACES)
    space.add_lwpolyline(at((0, 200.4), (0, 380), (700, 380), (700, 200)), dxfattribs=FACES)
    document.blocks.new("face").add_lwpolyline([(0, 0), (500, 0), (500, 100), (0, 100)], close=True)
    space.add_blockref("face", at((0, 500))[0], FACES).grid((2, 1), (120, 0))
    areas = sorted(it.area for it in outlines(read()))
    assert areas == pytest.approx([50_000, 50_000, 126_000, 160_000], rel=1e-3)


@settings(max_examples=30)
@given(st.integers(0, 10**6), st.floats(0, 180))
def test_four_lines_in_any_order_with_any_small_gaps(seed, turn):
    random, (cos, sin) = np.random.default_rng(seed), (np.cos(turn), np.sin(turn))
    corners = (
        np.array([(0, 0), (900, 0), (900, 180), (0, 180)]) @ [[cos, sin], [-sin, cos]] + ORIGIN
    )
    sides = [corners[[k, k - 1]][:: random.choice([1, -1])] for k in random.permutation(4)]
    (found,), left = outlines_in([it + random.uniform(-0.3, 0.3, (2, 2)) for it in sides], 1.0)
    assert found.hausdorff_distance(shapely.Polygon(corners)) < 1 and not left


def test_faces_are_named_by_the_text_inside_them(document, space, read):
    for bottom in (0, 220, 440, 660):
        space.add_lwpolyline(box(0, bottom, 800, 200), close=True, dxfattribs=FACES)
    space.add_lwpolyline(box(100, 20, 600, 160), close=True, dxfattribs={"layer": "9煤工作面"})
    for words, place, layer in [
        ("9301工作面", (400, 100), "注记"),
        ("3301工作面", (300, 90), "注记"),
        ("-350", (400, 320), "注记"),
        ("2024.3", (390, 320), "3煤工作面"),
        ("3302运输巷", (400, 230), "注记"),
        ("420", (400, 760), "地形等高线"),
    ]:
        space.add_text(words, dxfattribs={"layer": layer, "insert": at(place)[0]})
    coded = r"{\fSimSun|b0|i0|c134;\C1;\H2x;3302}\U+7EFC\U+91C7\U+5DE5\U+4F5C\U+9762\P采高3.5m"
    space.add_mtext(coded, {"insert": at((100, 300))[0]})
    document.blocks.new("label").add_attdef("NAME")
    space.add_blockref("label", at((90, 500))[0]).add_attrib("NAME", "East 3", at((90, 500))[0])
    panels = read().site().panels
    found = {
        it.name: (it.seam_name, min(north for _e, north in it.shape) - ORIGIN[1]) for it in panels
    }
    assert found == {
        "3301": ("3煤", 0),
        "3302": ("3煤", 220),
        "East 3": ("3煤", 440),
        "P1": ("3煤", 660),
        "9301": ("9煤", 20),
    }


def test_names_tell_faces_apart_that_share_lines_or_lie_in_one_another(space, read):
    add_lines(space, [*box(0, 0, 1400, 200), *at((0, 0))])
    add_lines(space, at((800, 0), (800, 200)))
    for corners in (box(0, 500, 1500, 300), box(100, 550, 900, 200)):
        space.add_lwpolyline(corners, close=True, dxfattribs=FACES)
    names = {
        "3301": (9, 9),
        "３３０２ 工作面(2024年回采)": (900, 9),
        "3303": (9, 509),
        "3304": (700, 650),
    }
    for words, place in names.items():
        space.add_text(words, dxfattribs={"insert": at(place)[0]})
    areas = {it.panel.name: round(it.outline.area) for it in read().faces if not it.doubt}
    assert areas == {"3301": 160_000, "3302": 120_000, "3303": 450_000, "3304": 180_000}


@pytest.mark.parametrize(("rise", "strike"), [(None, 70), (0.1, 70), (-0.1, 250)])
def test_the_strike_follows_the_face_and_contours_tell_its_sense(space, read, rise, strike):
    along = np.array([np.sin(np.radians(70)), np.cos(np.radians(70))])
    axes = np.array([along, (-along[1], along[0])])
    corners = np.array([(0, 0), (0, 200), (900, 200), (900, 0)]) @ axes
    space.add_lwpolyline(at(*corners), close=True, dxfattribs=FACES)
    for across in range(-100, 400, 100) if rise else ():
        ends = at(*np.array([(-200, across), (1100, across)]) @ axes)
        space.add_lwpolyline(
            ends, dxfattribs={"layer": "底板等高线", "elevation": rise * across - 300}
        )
    (panel,) = read().site().panels
    assert (panel.seam.strike_azimuth, panel.seam.dip) == (strike, 5.7 if rise else 0)
    assert ("strike_azimuth" in panel.stand_ins) == (not rise)
    assert {"depth", "dip", "q"} <= set(panel.stand_ins)


def test_whatever_is_skipped_is_listed(document, space, read):
    for corners in (box(0, 0, 800, 200), box(0, 220, 800, 200), box(-50, -50, 900, 520)):
        space.add_lwpolyline(corners, close=True, dxfattribs=FACES)
    space.add_lwpolyline(box(300, 80, 90, 30), close=True, dxfattribs=FACES)
    space.add_lwpolyline(box(0, 900, 800, 200), dxfattribs=FACES)
    space.add_lwpolyline(
        at((0, 1200), (800, 1400), (800, 1200), (0, 1400)), close=True, dxfattribs=FACES
    )
    space.add_xline((0, 0), (1, 1), FACES)
    space.add_blockref("absent", (0, 0), FACES)
    document.blocks.new("loop").add_blockref("loop", (1, 1))
    space.add_blockref("loop", (0, 0), FACES)
    document.layers.add("旧工作面").freeze()
    space.add_lwpolyline(box(0, 2000, 800, 200), close=True, dxfattribs={"layer": "旧工作面"})
    contents = read()
    assert [it.area for it in outlines(contents)] == [160_000] * 2
    assert {it.severity for it in contents.problems} == {"warning"}
    said = " ".join(it.message for it in contents.problems)
    for words in (
        "a boundary",
        "inside another",
        "assessed: 2",
        "XLINE × 1",
        "absent",
        "loop",
        "旧",
    ):
        assert words in said
    assert len(read({"旧工作面": "faces"}).site().panels) == 3


@pytest.mark.parametrize(
    ("stated", "metres", "option", "is_remarked"),
    [
        (6, 1, None, False),
        (0, 1, None, False),
        (4, 0.001, None, True),
        (4, 1, None, True),
        (1, 1, None, True),
        (0, 0.001, None, True),
        (2, 0.3048, None, True),
        (4, 2, "1:2000", False),
    ],
)
def test_drawing_units(document, space, read, stated, metres, option, is_remarked):
    document.units = stated
    space.add_lwpolyline(np.array(box(0, 0, 800, 200)) / metres, close=True, dxfattribs=FACES)
    contents = read(unit=option)
    assert outlines(contents)[0].bounds == pytest.approx((0, 0, 800, 200), abs=1e-3)
    assert codes(contents) == ["drawing-unit"] * is_remarked


@pytest.mark.parametrize(
    ("stored", "name", "encoding"),
    [
        ("采空区".encode("gbk"), "采空区", None),
        ("采空区".encode(), "采空区", None),
        (rb"\U+91C7\U+7A7A\U+533A", "采空区", None),
        (rb"\M+5B2C9\M+5BFD5\M+5C7F8", "采空区", None),
        ("Gebäude".encode("cp1252"), "Gebäude", None),
        ("採空區".encode("big5"), "採空區", "big5"),
    ],
)
def test_layer_names_however_they_are_stored(tmp_path, stored, name, encoding):
    with r12writer(tmp_path / "plan.dxf") as writer:
        writer.add_line((0, 0), (900, 0), layer="@@")
    (tmp_path / "plan.dxf").write_bytes((tmp_path / "plan.dxf").read_bytes().replace(b"@@", stored))
    assert [it.name for it in finish(read_drawing(tmp_path / "plan.dxf", encoding)).layers] == [
        name
    ]


@pytest.mark.parametrize(
    ("name", "use", "seam"),
    [
        ("3-1煤采空区", "faces", "3-1煤"),
        ("採空區", "faces", ""),
        ("Seam_B2_LongwallPanels", "faces", "B2"),
        ("工作面巷道", "base", ""),
        ("建筑物保护煤柱", "base", ""),
        ("Surface", "base", ""),
        ("JMD", "buildings", ""),
        ("110kV高压线", "towers", ""),
        ("C-ROAD-CNTR", "lines", ""),
        ("15号煤底板等高线", "floor", "15煤"),
    ],
)
def test_a_layers_name_suggests_its_use(name, use, seam):
    assert (use_by_name(name), seam_in(name)) == (use, seam)


def test_buildings_lines_and_towers_come_from_their_layers(document, space, read):
    space.add_lwpolyline(box(0, 0, 20, 10), close=True, dxfattribs={"layer": "房屋"})
    add_lines(space, [*box(40, 0, 10, 10), *at((40, 0.2))], layer="房屋")
    for words, place in (("混3", (5, 5)), ("小学", (12, 5)), ("京沪铁路", (300, 110))):
        space.add_text(words, dxfattribs={"layer": "注记", "insert": at(place)[0]})
    add_lines(space, at((0, 100), (400, 100)), layer="铁路")
    add_lines(space, at((900, 150), (400.3, 100)), layer="铁路")
    add_lines(space, at((50, 98), (50, 102)), layer="铁路")
    symbol = document.blocks.new("塔")
    symbol.add_circle((0, 0), 3)
    symbol.add_line((-3, -3), (3, 3))
    for number, east in (("N1", 0), ("N3", 600), ("N2", 300)):
        place = at((east, 400))[0]
        tower = space.add_blockref("塔", place, {"layer": "高压线"})
        tower.add_attrib("塔号", number, place)
        tower.add_attrib("塔高", "32.5", place)
    add_lines(space, at((0, -50), (900, -50)), layer="巷道")
    site = read().site()
    assert site.buildings.names == ("小学", "房屋 2")
    assert (site.buildings.kinds, site.buildings.floor_areas) == (("砖混", ""), (600, None))
    assert set(site.buildings.footprints[0]) == set(box(0, 0, 20, 10))
    (line,) = site.lines
    assert (line.name, line.kind) == ("京沪铁路", "铁路")
    assert list(line.vertices) == at((0, 100), (400, 100), (900, 150))
    assert [(it.name, it.height, it.power_line) for it in site.towers] == [
        (name, 32.5, "高压线") for name in ("N1", "N2", "N3")
    ]
    assert site.towers[1].position == pytest.approx(at((300, 400))[0], abs=0.05)
    assert {it.name for it in site.base} == {"巷道", "注记", "铁路"}


def test_a_damaged_drawing_is_refused(document, space, tmp_path):
    of_lines(space)
    document.saveas(tmp_path / "plan.dxf")
    whole = (tmp_path / "plan.dxf").read_bytes()
    for damaged in (b"", b"AC1032\0\0binary", whole[:300], whole[: len(whole) // 2]):
        (tmp_path / "bad.dxf").write_bytes(damaged)
        with pytest.raises(ProblemError, match="cannot be read as a DXF"):
            finish(read_drawing(tmp_path / "bad.dxf"))


@pytest.mark.filterwarnings("ignore::geoopt_gui.problems.ProblemWarning")
def test_a_drawing_in_python_gives_the_textbook_value(document, space, tmp_path):
    space.add_lwpolyline(box(0, 0, 150, 100), close=True, dxfattribs=FACES)
    space.add_lwpolyline(box(900, 0, 150, 100), close=True, dxfattribs={"layer": "9煤工作面"})
    space.add_point(at((0, 100))[0], {"layer": "Buildings"})
    path = tmp_path / "plan.dxf"
    document.saveas(path)
    values = {"thickness": "100 cm", "q": 0.7, "b": 0.3, "tan_beta": 2, "offset": 10}
    with pytest.raises(ProblemError, match="3煤工作面, 9煤工作面"):
        geo.read_plan(path, depth=100, **values)
    with pytest.raises(ProblemError, match="strike_azimuth"):
        geo.read_plan(path, "3煤工作面", depth=100, dip=9, **values)
    with pytest.raises(ProblemError, match="called thikness"):
        geo.read_plan(path, "3煤工作面", depth=100, thikness=9)
    plan = geo.read_plan(path, faces={"seam": ["3", "9"], "depth": [100, 180]}, **values)
    assert plan.panels["depth"].dropna().tolist() == [100, 180]
    assert geo.ground_movement(plan.panels, plan.buildings)["W"].item() == pytest.approx(
        66.4347, abs=1e-4
    )


def test_clipping_and_paper_space_are_not_passed_over_in_silence(document, space, read):
    document.blocks.new("east wing").add_lwpolyline(box(0, 0, 800, 200), close=True)
    insert = space.add_blockref("east wing", (0, 0), dxfattribs=FACES)
    assert not read().problems
    XClip(insert).set_wcs_clipping_path(at((0, 0), (400, 200)))
    document.paperspace().add_lwpolyline(box(0, 300, 800, 200), close=True, dxfattribs=FACES)
    found = {it.code: it.message for it in read().problems if it.severity == "warning"}
    assert "east wing" in found["clipped-blocks"] and "3煤工作面 × 1" in found["paper-space"]
