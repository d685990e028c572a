"""Each case in which the bare formulas would understate damage."""

import math
from dataclasses import replace

import numpy as np
import pytest
import shapely
from hypothesis import example, given, settings
from hypothesis import strategies as st

import geoopt_gui as geo
from geoopt_gui.ground.assessment import readings_of
from geoopt_gui.ground.assumptions import Assumptions
from geoopt_gui.ground.azimuths import axes_along, heading
from geoopt_gui.ground.contours import areas_by_depth
from geoopt_gui.ground.objects.damage import Damage, damage_of
from geoopt_gui.ground.predicted import new_panel, with_prediction
from geoopt_gui.ground.protected import Buildings
from geoopt_gui.ground.site import Site
from geoopt_gui.ground.trough import fields
from geoopt_gui.ground.trough.basin import Basin
from geoopt_gui.ground.trough.checks import plan_problems
from geoopt_gui.ground.trough.ensemble import Ensemble
from geoopt_gui.ground.trough.uncertainty import sampled_readings
from geoopt_gui.problems import ProblemError, ProblemWarning
from geoopt_gui.progress import finish
from geoopt_gui.views.ground.buildings import damage_listing
from geoopt_gui.views.ground.trough import extremes_listing, headline


def damage(panels, *points):
    site = Site(tuple(panels), Buildings(tuple(map(str, points)), np.array(points, float)))
    return finish(damage_of(site, readings_of(site)))


def problems(*panels):
    return {it.code: it for it in plan_problems(readings_of(Site(panels)))}


def subsidence(panels, *point, **assumptions):
    readings = readings_of(Site(tuple(panels), assumptions=Assumptions(**assumptions)))
    return readings.final(np.array([point], float))["W"].item()


def closed_form(q_times_height, width, radius):
    """The subsidence over the middle of a long panel whose computing width this is."""
    return 1000 * q_times_height * math.erf(math.sqrt(math.pi) * width / 2 / radius)


def test_grades_include_their_limits_and_the_worst_quantity_decides(panel):
    grader = damage([panel()], *[(0, 0)] * 5).grader
    peaks = np.array(
        [
            (2, 0, 0.2, 0, 3),
            (0, 2.01, 0, 0, 0),
            (3, 0, 0, 0.5, 4),
            (6, 0, 0.6, 0, 10.1),
            (5, 0, 0, 0, 9.9),
        ]
    ).T
    assert grader.grade(peaks).tolist() == [0, 1, 2, 3, 2]
    decided_by = [fields.PEAKS[it] for it in Damage(grader, peaks[None]).decided_by[1:]]
    assert decided_by == ["compression", "concave", "tilt", "tilt"]


@pytest.mark.parametrize("polygon", [False, True])
def test_the_passing_face_grades_a_building_on_the_flat_bottom(panel, polygon, site, assessed):
    wide = panel(polygon=polygon, strike_length=1500, dip_length=1200, depth=300, strike_azimuth=53)
    found = assessed(site([wide], Basin.of([wide]).goafs.outlines[0].centroid.coords[0]))
    row = damage_listing(found).frame().iloc[0]
    assert (row["final_grade"], row["grade"]) == ("I", "IV")
    strain, curvature = 1.52035 * 0.3 * 15, 0.152035
    assert row[[f"worst_{it}" for it in fields.PEAKS]].tolist() == pytest.approx(
        [strain, -strain, curvature, -curvature, 15], rel=0.001
    )


def test_with_no_direction_both_ends_see_the_face_pass(panel):
    size = {"strike_length": 1500, "dip_length": 1200, "depth": 300, "s_over_H": 0}
    points = (90, 600), (1410, 600)
    one_way = damage([panel(advance="strike", **size)], *points).peaks[4]
    either_way = damage([panel(**size)], *points).peaks[4]
    assert one_way[0] < 11 < one_way[1]
    assert either_way == pytest.approx([one_way[1]] * 2)


def test_touching_panels_are_one_goaf(panel):
    def three(pillar, **more):
        return [
            panel(north=k * (200 + pillar), strike_length=2000, s_over_H=0.15, **more)
            for k in range(3)
        ]

    assert subsidence(three(0), 1000, 300) == pytest.approx(2244, abs=0.5)
    assert subsidence(three(0.4), 1000, 300) == pytest.approx(2244, abs=0.5)
    assert subsidence(three(20), 1000, 320, pillars="standing", offsets="kept") < 1000
    assert "narrow-pillar" in problems(*three(20))
    whole = [panel(strike_length=2000, dip_length=680, s_over_H=0.15)]
    assert subsidence(three(40, crushed_pillar=40), 900, 205) == pytest.approx(
        subsidence(whole, 900, 205)
    )


@pytest.mark.parametrize("polygon", [False, True])
@pytest.mark.parametrize("offset", [0.1, -0.05])
@pytest.mark.parametrize(
    "parts",
    [
        [(0, 0, 300, 600), (300, 0, 500, 600)],
        [(0, 0, 400, 300), (400, 300, 400, 300), (400, 0, 400, 300), (0, 300, 400, 300)],
        [(0, 0, 800, 250), (0, 250, 330, 350), (330, 250, 470, 350)],
        [(0, 0, 800, 15), (0, 15, 800, 15), (0, 30, 800, 570)],
    ],
)
def test_a_split_panel_equals_the_whole(panel, scatter, parts, offset, polygon):
    keys = ("east", "north", "strike_length", "dip_length")
    split = [
        panel(polygon=polygon, s_over_H=offset, **dict(zip(keys, it, strict=True))) for it in parts
    ]
    whole = Basin.of([panel(dip_length=600, s_over_H=offset)]).final(scatter)
    np.testing.assert_allclose(Basin.of(split).final(scatter), whole, atol=1e-3)


@settings(max_examples=12)
@example(119, -0.04, 3)  # a join that slants into a corner
@given(st.integers(0, 10**6), st.sampled_from([0, 0.12, -0.04]), st.integers(1, 3))
def test_pieces_with_rounded_grid_coordinates_equal_the_whole(panel, scatter, seed, offset, digits):
    random, box = np.random.default_rng(seed), shapely.box(0, 0, 800, 600)
    azimuth, origin = random.uniform(0, 360), np.array([39_500_000, 4_100_000])
    axes = axes_along(heading(azimuth))
    whole = panel(
        east=origin[0], north=origin[1], dip_length=600, strike_azimuth=azimuth, s_over_H=offset
    )
    seeds = shapely.multipoints(random.uniform(0, (800, 600), (4, 2)))
    cells = shapely.get_parts(shapely.voronoi_polygons(seeds, extend_to=box))
    outlines = [
        (np.array((it & box).exterior.coords) @ axes + origin).round(digits) for it in cells
    ]
    pieces, points = (
        [replace(whole, shape=tuple(map(tuple, it))) for it in outlines],
        scatter @ axes + origin,
    )
    np.testing.assert_allclose(
        *(Basin.of(it).final(points)[fields.W] for it in (pieces, [whole])), atol=2
    )


def test_a_split_inclined_panel_equals_the_whole(panel, scatter):
    seam = {"dip": 20, "theta": 78}
    whole = Basin.of([panel(dip_length=400, **seam)]).final(scatter)
    lengths = [panel(east=it, strike_length=400, dip_length=400, **seam) for it in (0, 400)]
    np.testing.assert_allclose(Basin.of(lengths).final(scatter), whole, atol=1e-3)
    cos, sin = np.cos(np.radians(20)), np.sin(np.radians(20))
    widths = [
        panel(depth=400 + 100 * sin, **seam),
        panel(north=200 * cos, depth=400 - 100 * sin, **seam),
    ]
    np.testing.assert_allclose(Basin.of(widths).final(scatter), whole, atol=1e-3)


@pytest.mark.parametrize("offset", [0.12, -0.04])
def test_inclined_parts_thinner_than_the_offset_equal_the_whole(panel, scatter, offset):
    seam, cos, sin = {"dip": 30, "theta": 72, "s_over_H": offset}, np.sqrt(3) / 2, 0.5
    parts = [
        panel(north=low * cos, dip_length=size, depth=400 + (300 - low - size / 2) * sin, **seam)
        for low, size in ((0, 30), (250, 350), (30, 220))
    ]
    whole = Basin.of([panel(dip_length=600, **seam)]).final(scatter)
    np.testing.assert_allclose(Basin.of(parts).final(scatter), whole, atol=1e-3)


def test_the_face_of_a_shallow_panel_in_a_deep_goaf_passes_at_its_own_depth(panel):
    seam = {"dip": 20, "theta": 78, "s_over_H": 0, "strike_length": 2000, "dip_length": 600}
    cos, sin = np.cos(np.radians(20)), np.sin(np.radians(20))
    upper = panel(north=600 * cos, depth=200, **seam)
    both, point = [upper, panel(depth=200 + 600 * sin, **seam)], (1000, 900 * cos - 43)
    assert damage(both, point).peaks[4].item() == pytest.approx(2250 * cos / 100, rel=0.005)


def test_a_wedge_from_a_rounded_azimuth_is_no_pillar(panel):
    size = {"strike_length": 2000, "s_over_H": 0.15}
    askew = [panel(**size), panel(north=200, strike_azimuth=89.9, **size)]
    whole = [panel(dip_length=403, **size)]
    assert subsidence(askew, 1700, 200) == pytest.approx(subsidence(whole, 1700, 200), rel=0.002)
    assert list(problems(*askew)) == ["one-goaf"]


def test_a_pillar_that_stands_inside_one_goaf_is_pointed_out(panel):
    across = panel(east=800, dip_length=420)
    assert "20 m" in problems(panel(), panel(north=220), across)["narrow-pillar"].message
    assert "narrow-pillar" in problems(panel(), panel(north=200, strike_azimuth=88))
    assert "narrow-pillar" not in problems(panel(), panel(north=220, crushed_pillar=20), across)


def test_only_the_shared_part_of_an_edge_loses_its_offset(panel, scatter):
    step = ((0, 0), (800, 0), (800, 200), (500, 200), (500, 400), (0, 400))
    parts = Basin.of([panel(), panel(north=200, strike_length=500)])
    whole = Basin.of([replace(panel(), shape=step)])
    np.testing.assert_allclose(parts.final(scatter), whole.final(scatter), atol=1e-3)


def test_shared_edges_override_offsets_by_side(panel, scatter):
    sides = {"s_start": 10, "s_end": 40, "s_lower": 25, "s_upper": 5}
    parts = Basin.of([panel(**sides), panel(north=200, **sides)])
    whole = Basin.of([panel(dip_length=400, **sides)])
    np.testing.assert_allclose(parts.final(scatter), whole.final(scatter), atol=1e-3)


def test_a_panel_cut_in_two_lengths_has_the_same_worst_state(panel, scatter):
    for halves in ((0, 400), (400, 0)):
        parts = [panel(east=east, strike_length=400) for east in halves]
        worst = (Ensemble.of(Basin.of(it)).worst(scatter) for it in (parts, [panel()]))
        np.testing.assert_allclose(*worst, atol=0.05)


def test_panels_that_touch_only_in_plan_keep_their_offsets(panel):
    upper, lower = panel(), panel(north=200, depth=500)
    apart = subsidence([upper], 400, 200) + subsidence([lower], 400, 200)
    assert subsidence([upper, lower], 400, 200) == pytest.approx(apart)
    assert "touching-apart" in problems(upper, lower)


@pytest.mark.parametrize("polygon", [False, True])
def test_as_a_pillar_narrows_the_trough_jumps_only_at_the_stated_widths(panel, polygon):
    size = {"strike_length": 3000, "dip_length": 240, "depth": 500, "s_over_H": 0.1}
    widths = np.array([0, 0.5, 1.5, 5, 9.9, 10.1, 20, 29.9, 30.1, 40])

    def over(width, **assumptions):
        pair = [panel(polygon=polygon, north=it, **size) for it in (0, 240 + width)]
        return subsidence(pair, 1500, 240 + width / 2, **assumptions)

    crushed = np.array([closed_form(2.25, 380 + it, 250) for it in widths])
    standing = crushed - [closed_form(2.25, 100 + it, 250) for it in widths]
    assert list(map(over, widths)) == pytest.approx(
        np.where(widths < 30, crushed, standing), abs=0.1
    )
    assert [over(it, pillars="standing") for it in widths] == pytest.approx(
        np.where(widths < 10, crushed, standing), abs=0.1
    )


def test_as_a_panel_narrows_the_trough_jumps_only_at_twice_its_offsets(panel):
    widths = np.array([300, 200.1, 199.9, 150, 102, 100, 98, 50, 5])
    plans = [[panel(strike_length=3000, dip_length=it, depth=500, s_over_H=0.1)] for it in widths]
    found = [subsidence(plan, 1500, it / 2) for plan, it in zip(plans, widths, strict=True)]
    assert found == pytest.approx([closed_form(2.25, it - 100 * (it > 200), 250) for it in widths])
    kept = [subsidence(plans[k], 1500, widths[k] / 2, offsets="kept") for k in (3, 6)]
    assert kept == pytest.approx([closed_form(2.25, 50, 250), found[6]])


def test_every_result_takes_the_worse_of_the_same_readings_and_names_it(panel, site, assessed):
    size = {"strike_length": 3000, "depth": 500, "s_over_H": 0.15}
    made = site([panel(**size), panel(north=220, **size)], (1500, 100))
    found, deepest = assessed(made), closed_form(2.25, 270, 250)
    assert [it.key for it in found.readings] == [
        "standing_with_offsets",
        "standing_without_offsets",
        "crushed",
    ]
    bare = closed_form(2.25, 420, 250) - closed_form(2.25, 20, 250)
    assert bare > deepest
    assert extremes_listing(found).frame().iloc[0][["value", "crushed"]].tolist() == pytest.approx(
        [bare, deepest], abs=0.1
    )
    assert f"{bare:,.0f} mm (pillars standing, without offsets)" in headline(found)
    assert found.trough.values["W"].max() == pytest.approx(bare, rel=0.002)
    assert found.sections["dip"].values["W"].max() == pytest.approx(bare, rel=0.002)
    each = [
        assessed(replace(made, assumptions=Assumptions(pillars=pillars, offsets=offsets)))
        for pillars, offsets in (("standing", "kept"), ("standing", "dropped"), ("crushed", "both"))
    ]
    assert each[2].trough.extremes["W"].value == pytest.approx(deepest)
    np.testing.assert_allclose(found.damage.peaks, np.max([it.damage.peaks for it in each], 0))
    assert found.final.values["W"] == max(it.final.values["W"] for it in each)
    assert areas_by_depth(found)[10] == pytest.approx(areas_by_depth(each[1])[10], rel=0.002)
    assert damage_listing(found).columns["grade_standing_with_offsets"] == ["II"]


def test_python_takes_the_worse_reading_until_told_otherwise():
    shared = {
        "east": 0,
        "strike_azimuth": 90,
        "strike_length": 3000,
        "dip_length": 240,
        "depth": 500,
    }
    shared |= {"thickness": 3, "q": 0.75, "b": 0.3, "tan_beta": 2, "s_over_H": 0.1}
    panels, point = [shared | {"north": it} for it in (0, 260)], {"north": [250], "east": [1500]}
    with pytest.warns(ProblemWarning, match="20 m pillar"):
        worse, standing = (
            geo.ground_movement(panels, point, **it)["W"].item()
            for it in ({}, {"pillars": "standing"})
        )
    assert worse == pytest.approx(closed_form(2.25, 400, 250))
    assert standing == pytest.approx(worse - closed_form(2.25, 120, 250))


@pytest.mark.parametrize("polygon", [False, True])
@pytest.mark.parametrize("shift", [0, 90, 310, 398])
def test_coal_that_two_panels_claim_is_mined_once(panel, scatter, shift, polygon):
    pair = [panel(dip_length=400, north=it, polygon=polygon) for it in (0, shift)]
    whole = Basin.of([panel(dip_length=400 + shift)])
    np.testing.assert_allclose(Basin.of(pair).final(scatter), whole.final(scatter), atol=1e-3)
    assert "mined-once" in problems(*pair)


def test_slices_and_other_seams_add_and_the_thicker_claim_holds(panel):
    wide = panel(strike_length=3000, dip_length=2000)
    for first, second, expected in [
        ({}, {"depth": 403}, 4500),
        ({}, {"depth": 420}, 4500),
        ({"seam_name": "3"}, {"seam_name": "3", "depth": 403}, 4500),
        ({"seam_name": "3"}, {"seam_name": "3", "depth": 420}, 2250),
        ({"seam_name": "3"}, {"seam_name": "9"}, 4500),
        ({"slice_name": "1"}, {"slice_name": "2"}, 4500),
        ({}, {"thickness": 4}, 3000),
    ]:
        assert subsidence([wide.given(**first), wide.given(**second)], 1500, 1000) == pytest.approx(
            expected
        )


def test_thin_cover_is_judged_at_the_upper_edge(panel):
    steep = panel(dip_length=300, depth=100, dip=30, theta=72)
    assert "is 25 m, only 8 times" in problems(steep)["shallow"].message


def test_a_narrow_arm_of_a_wide_goaf_counts_as_narrow(panel):
    arm = ((0, 0), (1500, 0), (1500, 100), (600, 100), (600, 600), (0, 600))
    assert "narrow-panel" in problems(replace(panel(s_over_H=0.15), shape=arm))


@pytest.mark.parametrize("offsets", ["both", "kept"])
def test_a_sample_that_leaves_no_panel_is_never_no_damage(panel, site, assessed, offsets):
    doubtful = panel(depth=500, residuals=np.array([[0, 0, 0, 0.3, 0]], float))
    found = assessed(site([doubtful], (400, 100), assumptions=Assumptions(offsets=offsets)))
    assert found.damage.chances[:2].tolist() == [[1], [1]]


@pytest.mark.parametrize("offset", [0.02, 0.18])
def test_an_observed_q_is_solved_to_give_that_wmax(panel, offset):
    narrow = panel(strike_length=2000, depth=500)
    case = {"q": 0.4, "b": 0.3, "tan_beta": 2, "s_over_H": offset, "theta": 90}
    plain, (reminder,) = with_prediction(narrow, case, {}, apparent_q=False)
    solved, remarks = with_prediction(narrow, case, {"q": np.array([0.04, -0.04])}, apparent_q=True)
    assert (plain.parameters.q, reminder.code) == (0.4, "kind-of-q")
    assert subsidence([solved], 1000, 100, offsets="kept") == pytest.approx(0.4 * 3000, rel=1e-4)
    assert 0.4 < solved.parameters.q < 1.21
    assert solved.residuals[0, 0] / solved.parameters.q == pytest.approx(0.1)
    assert [it.code for it in remarks] == ["solved-q"]


@pytest.mark.parametrize("dip", [0, 20])
def test_a_solved_q_gives_the_predicted_wmax_in_every_reading_and_sample(panel, dip):
    case = {"q": 0.25, "tan_beta": 2, "s_over_H": 0.14, "theta": 90 - 0.6 * dip}
    errors = {"s_over_H": np.array([-0.08, 0.02])}
    solved = with_prediction(panel(strike_length=2000, depth=500, dip=dip), case, errors, True)[0]
    section = np.column_stack([np.full(300, 1000), np.linspace(-200, 300, 300)])
    readings, wmax = readings_of(Site((solved,))), 0.25 * 3000 * math.cos(math.radians(dip))
    assert [it.basin.final(section)[0].max() for it in readings] == pytest.approx([wmax] * 2, 1e-3)
    for ensemble in sampled_readings(readings):
        np.testing.assert_allclose(ensemble.on_day(section, None)[0].max(axis=0), wmax, rtol=5e-3)
    retyped = readings_of(Site((solved.given(q=solved.parameters.q + 0.001),)))
    assert retyped.final(section)["W"].max() > 2 * wmax


def test_a_new_panel_of_unknown_size_follows_the_mining_degree_and_stays_marked():
    case = {"H": 400, "M": 3, "alpha": 0, "n": 0.8, "q": 0.7}
    made = with_prediction(new_panel([], "", case)[0], case, {}, False)[0]
    assert made.shape.dip_length == pytest.approx(320, abs=1)
    assert "assumed-values" in problems(made)


def test_an_observed_q_that_no_q_gives_is_refused(panel):
    with pytest.raises(ProblemError, match="too narrow"):
        with_prediction(panel(dip_length=30), {"q": 0.9}, {}, apparent_q=True)


def test_theta_is_upright_on_a_flat_seam_and_an_odd_one_is_pointed_out(panel):
    case, residuals = {"q": 0.7, "theta": 87}, {"q": np.array([0.1]), "theta": np.array([2.0])}
    flat = with_prediction(panel(), case, residuals, False)[0]
    assert flat.parameters.theta == 90
    assert np.isnan(flat.residuals[0, 4])
    assert with_prediction(panel(dip=5), case, residuals, False)[0].parameters.theta == 87
    assert "26 m" in problems(panel(depth=500, theta=87))["unusual-theta"].message
    assert "unusual-theta" in problems(panel(dip=20, theta=90))
    assert not problems(panel(dip=20, theta=78))


def test_panels_above_one_another_ask_for_their_own_parameters(panel):
    upper = panel("upper")
    problem = problems(upper, panel("lower", depth=450, north=50))["repeated-mining"]
    assert problem.severity == "warning"
    assert "Give lower its own parameters" in problem.message
    assert problems(upper, panel(depth=450, q=0.85))["repeated-mining"].severity == "notice"


def test_ground_that_the_method_does_not_cover_is_pointed_out(panel):
    assert "shallow" in problems(panel(depth=80))
    assert "steep" in problems(panel(dip=60, theta=54))
