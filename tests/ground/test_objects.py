"""Footprints, lines and towers against values at dense points."""

from dataclasses import replace
from datetime import date

import numpy as np
import pytest
import shapely

import geoopt_gui as geo
from geoopt_gui.ground.assessment import View, assess
from geoopt_gui.ground.azimuths import heading
from geoopt_gui.ground.objects.damage import Grader, by_sample
from geoopt_gui.ground.objects.kinds import with_brick_limits, with_limits
from geoopt_gui.ground.objects.misplaced import with_confirmed_positions, with_corrected_positions
from geoopt_gui.ground.protected import Line, Tower
from geoopt_gui.ground.trough import fields
from geoopt_gui.ground.trough.basin import Basin
from geoopt_gui.ground.trough.uncertainty import sampled_readings
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import finish
from geoopt_gui.views.ground.buildings import damage_listing, grades_listing
from geoopt_gui.views.ground.lines import spans_listing, towers_listing

WIDE = {"strike_length": 3000, "dip_length": 2000, "depth": 300, "s_over_H": 0}
PANELS = [
    {"north": 0, "east": 0, "strike_azimuth": 70, "strike_length": 800, "dip_length": 300}
    | {"depth": 300, "dip": 12, "thickness": 3, "q": 0.75, "b": 0.3, "tan_beta": 2}
    | {"s_over_H": 0.05, "theta": 83}
]


def box(east, north, length=20, width=10):
    return shapely.box(east, north, east + length, north + width).exterior.coords[:-1]


@pytest.mark.parametrize(
    "corners",
    [
        box(300, -95),
        box(-150, -150, 400, 300),
        [(700, -90), (900, -90), (900, 120), (870, 120), (870, -60), (700, -60)],
        [(100, -200), (130, 160)],
    ],
)
def test_a_footprint_takes_the_worst_of_dense_points(panel, site, assessed, corners):
    plan = [panel(depth=300, dip=12, theta=83)]
    outline = shapely.Polygon(corners) if len(corners) > 2 else shapely.LineString(corners)
    inside = np.random.default_rng(0).uniform(*np.reshape(outline.bounds, (2, 2)), (1000, 2))
    edge = shapely.get_coordinates(shapely.segmentize(outline, 4))
    dense = np.vstack([edge, inside[shapely.contains_xy(outline, inside)]])
    basin, found = Basin.of(plan), assessed(site(plan, corners))
    passing = np.max([np.max(fields.peaks(it), axis=(1, 2)) for it in basin.passing(dense)], 0)
    assert found.damage.peaks.ravel() == pytest.approx(passing, rel=0.015)
    settled = fields.all_quantities(basin.final(dense), None)
    for key, pick in (("W", max), ("tilt", max), ("strain_max", max), ("strain_min", min)):
        assert found.final.values[key].item() == pytest.approx(pick(settled[key]), rel=0.015)


def test_kinds_have_their_own_limits_and_floor_areas_add_up(panel, site, assessed):
    shuffled = [(0, 600), (20, 610), (20, 600), (0, 610)]
    places = box(1500, 1000), box(1500, 900), box(1500, 800), shuffled, (1500, 700)
    made = site([panel(**WIDE)], *places, kinds=("砖混", "土木", "", "Brick-concrete", ""))
    own = {"floor_areas": (None, None, 650.0, None, None), "columns": {"grade": tuple("abcde")}}
    made = replace(made, buildings=replace(made.buildings, **own))
    found = assessed(made)
    table, summary = damage_listing(found).frame(), grades_listing(found).frame().set_index("grade")
    assert table["grade"].tolist() == ["IV", "", "IV", "IV", "IV"]
    assert table["grade*"].tolist() == list("abcde")
    assert table["length_change"][0] == pytest.approx(6.8416 * 20 / 1000, rel=0.002)
    assert table["coal_board_class"][[0, 4]].tolist() == ["Severe", ""]
    assert summary.loc["IV"].tolist()[:3] == [4, 1050, 1]
    assert summary.loc["No grade", "floor_area"] == 200
    assert "kind-without-limits" in [it.code for it in found.problems]

    assert assessed(with_limits(made, "土木", {"tilt_I": 2})).damage.grade[1] == -1
    tolerant = with_limits(made, "土木", {"tilt_I": 10, "tilt_II": 20, "tilt_III": 30})
    assert assessed(tolerant).damage.grade[:2].tolist() == [3, 1]
    assert assessed(with_brick_limits(made)).damage.grade[1] == 3
    with pytest.raises(ProblemError, match="rise from each grade"):
        with_limits(tolerant, "土木", {"tilt_II": 5})


def test_a_building_of_two_kinds_takes_the_strictest_limits_once_both_have_some(
    panel, site, assessed
):
    made = site([panel(**WIDE | {"thickness": 1})], (1500, 1000), kinds=("砖混; 土木",))
    grades = [
        assessed(with_limits(made, "土木", tilts)).damage.grade.item()
        for tilts in ({}, *({"tilt_I": k, "tilt_II": 2 * k, "tilt_III": 3 * k} for k in (10, 1)))
    ]
    assert grades == [-1, 1, 3]


@pytest.mark.parametrize(
    ("origin", "wrong"),
    [
        ((39_500_000, 4_100_000), lambda east, north: (north, east)),
        ((39_500_000, 4_100_000), lambda east, north: (east - 39e6, north)),
        ((39_500_000, 4_100_000), lambda east, north: (north, east - 39e6)),
        ((500_000, 4_100_000), lambda east, north: (east + 38e6, north)),
        ((1000, 1000), lambda east, north: (east + 38.5e6, north)),
        ((1000, 1000), lambda east, north: (north, east)),
    ],
)
def test_a_misplaced_building_gets_no_grade_until_mended(panel, site, assessed, origin, wrong):
    plan = [panel(east=origin[0], north=origin[1], depth=300)]
    right, neighbour = np.add(box(700, 30), origin), np.add((600, 30), origin)
    made = site(plan, neighbour, [wrong(*it) for it in right])
    found = assessed(made)
    assert found.damage.grade.tolist() == [3, -1]
    assert np.isnan(found.final.values["W"][1]) and found.problems[0].code == "misplaced"
    corrected = with_corrected_positions(made)
    np.testing.assert_allclose(corrected.buildings.footprints[1], right)
    assert assessed(corrected).damage.grade.tolist() == [3, 3]
    assert assessed(with_confirmed_positions(made)).damage.grade.tolist() == [3, 0]


def test_mistyped_digits_get_no_grade_but_a_grid_of_points_does(panel, site, assessed):
    plan, origin = [panel(east=5e5, north=4.1e6)], np.array([5e5, 4.1e6])
    one_corner = np.add(box(400, 100), origin) + np.outer([0, 0, 0, 1], (9000, 0))
    found = assessed(site(plan, origin + 100, (5e5, 1.4e6), one_corner, origin + 5000))
    assert found.damage.grader.placement.faults.tolist() == ["", "far", "scattered", ""]
    grid = np.stack(np.meshgrid(*[np.arange(-1000, 2000, 200)] * 2), -1).reshape(-1, 2)
    assert assessed(site([panel()], *grid)).damage.grade.min() == 0


def test_a_line_agrees_with_differences_between_dense_points():
    line = {"north": [-300, 260, 260, 500], "east": [100, 520, 520, -100]}
    table = geo.along_line(PANELS, line, step=7)
    length = 700 + np.hypot(240, 620)
    assert table["chainage"].tolist() == pytest.approx([*np.arange(0, length, 7), length])
    assert table[["north", "east"]].iloc[-1].tolist() == pytest.approx([500, -100])
    for leg, run in ((table[:100], (420, 560)), (table[101:], (-620, 240))):
        azimuth = np.degrees(np.arctan2(*run))

        def at(ahead, right, way=0, leg=leg, azimuth=azimuth):
            east, north = ahead * heading(azimuth) + right * heading(azimuth + 90)
            points = {"north": leg["north"] + north, "east": leg["east"] + east}
            return geo.ground_movement(PANELS, points, azimuth + way)

        behind, here, ahead = at(-0.5, 0), at(0, 0), at(0.5, 0)
        expected = {
            "W": here["W"],
            "tilt_along": ahead["W"] - behind["W"],
            "tilt_across": at(0, 0.5)["W"] - at(0, -0.5)["W"],
            "curvature_along": (ahead["W"] - 2 * here["W"] + behind["W"]) * 4,
            "strain_along": ahead["U"] - behind["U"],
            "U_along": here["U"],
            "U_across": at(0, 0, 90)["U"],
        }
        assert list(table)[3:] == list(expected)
        for key, values in expected.items():
            np.testing.assert_allclose(leg[key], values, atol=1e-4 * abs(values).max())


@pytest.mark.parametrize(
    ("north", "step", "words"),
    [
        ([0, 0], 5, "two different"),
        ([0, 9], 0, "above zero"),
        ([0, 9000], 1e-4, "limit is 200,000"),
    ],
)
def test_a_line_that_cannot_be_followed_is_refused(north, step, words):
    with pytest.raises(ProblemError, match=words):
        geo.along_line(PANELS, {"north": north, "east": [0, 0]}, step)


def test_stretches_end_where_the_limit_is_crossed_at_any_time(panel, site, assessed):
    across = Line("road", ((1500, -500), (1500, 1000)), "road", chainage=1000)
    along = Line("pipe", ((1000, 1000), (2000, 1000)), "pipe")
    limits = {"road": {"tilt_along": 5}, "pipe": {"strain_along": 2}}
    road, pipe = assessed(site([panel(**WIDE)], lines=(across, along), kind_limits=limits)).lines
    half = 150 * np.sqrt(np.log(15 / 5) / np.pi)
    assert road.stretches[0][2:] == pytest.approx([1500 - half, 1500 + half, 15, 1500, 15], abs=0.1)
    assert road.length_over == pytest.approx(2 * half, abs=0.2)
    (passing,) = pipe.stretches
    assert (passing.start, passing.end, abs(passing.worst), passing.settled) == pytest.approx(
        (0, 1000, 6.8416, 0), abs=0.001
    )


def test_towers_lean_into_the_trough_and_their_spans_change(panel, site, assessed):
    towers = tuple(
        Tower(name, place, height, power_line="L")
        for name, place, height in [
            ("a", (1500, 0), 40),
            ("b", (1500, 1000), 30),
            ("c", (1900, 1000), None),
        ]
    )
    found = assessed(site([panel(**WIDE)], towers=towers, kind_limits={"": {"span_change": 1200}}))
    table, spans = towers_listing(found).frame(), spans_listing(found).frame()
    shift = 0.3 * 2250 + 15 * 40
    assert table.loc[0, ["W", "tilt", "top_shift"]].tolist() == pytest.approx([1125, 15, shift])
    assert (table["tilt_azimuth"][0] + 180) % 360 == pytest.approx(180)
    assert table.loc[1, ["tilt", "worst_tilt"]].tolist() == pytest.approx([0, 15], abs=0.03)
    assert np.isnan(table["top_shift"][2])
    assert spans.loc[0, ["span_change", "level_change"]].tolist() == pytest.approx([-shift, 1125])
    assert spans["span_change"][1] == pytest.approx(0, abs=1e-6)
    assert abs(spans["worst_span_change"][1]) == pytest.approx(0.3 * 2250 + 15 * 30, rel=0.003)
    assert spans["verdict"].tolist() == ["Over: Change of span", "Within its limits"]


def test_grades_history_and_stages_follow_the_face(panel, site, assessed):
    dated = WIDE | {"advance_rate": 5, "advance": "strike", "time_factor": 0.05}
    plan = [
        panel("B", date(2030, 1, 1), **dated | {"north": 3000}),
        panel("A", date(2025, 1, 1), **dated),
    ]
    made = site(plan, (500, 1000), (2500, 1000), (500, 4000))
    found = finish(assess(made, View(day=date(2025, 10, 28), point=(1500, 1000), cell=100)))
    assert found.grade_by_day.tolist() == [3, 0, 0]
    assert found.on_day.grade.tolist() == [0, 0, 0]
    assert found.on_day.values["W"] == pytest.approx([2250, 0, 0], abs=1)
    face = found.readings.standing.faces[0]
    np.testing.assert_allclose(
        face.line_at(face.share_on(found.view.day.toordinal())),
        [(1500, 0), (1500, 2000)],
        atol=1e-6,
    )

    # Knothe's law: the speed is c times what the mined ground has still to sink.
    history = found.history
    place = history.days.index(found.view.day)
    still_to_sink = 2250 / 2 - history.values["W"][place]
    assert history.values["speed"][place] == pytest.approx(0.05 * still_to_sink, rel=0.003)
    assert history.values["speed"].sum() == pytest.approx(2250, rel=0.001)

    first, second = found.stages
    assert (first.name, first.last_day) == ("A", date(2026, 8, 24))
    assert (first.grades.tolist(), second.grades.tolist()) == ([3, 3, 0], [3, 3, 3])
    assert first.extremes["tilt"].value == pytest.approx(15, rel=1e-3)


def test_chances_from_the_deciding_points_are_those_from_all(panel, site, assessed):
    uncertain = panel(thickness=2, q_range=0.15, tan_beta_range=0.4, s_over_H_range=0.04)
    middles = np.random.default_rng(0).uniform((-200, -200), (400, 400), (30, 1, 2))
    found = assessed(
        site([uncertain], *(middles + np.array([(-45, -20), (45, -20), (45, 20), (-45, 20)])))
    )
    grader, ensembles = found.damage.grader, sampled_readings(found.readings)
    grades = finish(by_sample(grader, ensembles, Grader.grade))
    whole = np.array([(grades >= it).mean(axis=1) for it in (1, 2, 3)])
    assert len(grader.footprints.points) > 1100 and ((whole > 0) & (whole < 1)).sum() > 10
    np.testing.assert_allclose(found.damage.chances, whole, atol=0.011)
