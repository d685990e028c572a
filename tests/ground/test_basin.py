import math
from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.integrate import quad
from scipy.special import erf

from geoopt_gui.ground.azimuths import axes_along, heading
from geoopt_gui.ground.trough import fields
from geoopt_gui.ground.trough.basin import Basin
from geoopt_gui.ground.trough.ensemble import Ensemble
from geoopt_gui.problems import ProblemError

L_SHAPE = ((0, 0), (700, 0), (760, 220), (300, 200), (280, 600), (-40, 560))
INCLINED = {
    "dip": 20,
    "theta": 78,
    "thickness": 2.5,
    "depth": 350 - 100 * math.sin(math.radians(20)),
}


def final(panels, points):
    return Basin.of(panels).final(np.array(points, float))


@pytest.mark.parametrize("polygon", [False, True])
def test_textbook_example(panel, polygon):
    size = {"strike_length": 150, "dip_length": 100, "depth": 100, "thickness": 1}
    found = fields.quantities(
        final([panel(polygon=polygon, q=0.7, s_over_H=0.1, **size)], [(0, 100)]), 135
    )
    rounded = [round(it.item(), n) for it, n in zip(found.values(), (4, 4, 4, 3, 4), strict=True)]
    assert rounded == [66.4347, 5.3791, 0.3133, 80.686, 4.7002]


@pytest.mark.parametrize(
    ("x", "y", "phi", "expected"),
    [
        (400, -100, 90, [492.356, 8.4788, 0.0704, 549.887, 5.5046]),
        (400, 150, 90, [445.926, -9.9482, 0.1135, -324.261, 2.6284]),
        (50, 0, 45, [976.284, 7.9686, -0.0552, 546.603, -1.3434]),
    ],
)
def test_inclined_check_values(panel, x, y, phi, expected):
    inclined = panel(**INCLINED, s_over_H=15 / INCLINED["depth"])
    found = fields.quantities(final([inclined], [(x, y)]), 90 - phi)
    rounded = [round(it.item(), n) for it, n in zip(found.values(), (3, 4, 4, 3, 4), strict=True)]
    assert rounded == expected


@given(st.floats(0, 360), st.floats(-0.1, 0.2))
def test_flat_polygon_equals_rectangle(panel, scatter, azimuth, offset):
    same = {"strike_azimuth": azimuth, "s_over_H": offset}
    polygon, rectangle = panel(polygon=True, **same), panel(**same)
    points = np.vstack([scatter, polygon.shape])
    np.testing.assert_allclose(final([polygon], points), final([rectangle], points), atol=1e-6)


def test_points_on_a_polygons_edges_and_corners(panel):
    points = [(0, 0), (400, 0), (-50, 0), (800, 200)]
    polygon = replace(panel(s_over_H=0), shape=((0, 0), (800, 0), (800, 200), (0, 200)))
    np.testing.assert_allclose(
        final([polygon], points), final([panel(s_over_H=0)], points), atol=1e-6
    )


def test_inclined_polygon_differs_from_the_rectangle_as_documented(panel):
    same = INCLINED | {"s_over_H": 15 / INCLINED["depth"]}
    points = np.stack(np.meshgrid(np.arange(-200, 400, 8.0), np.arange(-300, 400, 4.0)), -1)
    rectangle, polygon = (
        fields.quantities(final([panel(polygon=it, **same)], points.reshape(-1, 2)))
        for it in (False, True)
    )
    peaks = {key: abs(polygon[key]).max() / abs(it).max() - 1 for key, it in rectangle.items()}
    assert list(peaks.values()) == pytest.approx([0, -0.014, -0.009, -0.068, -0.024], abs=0.004)
    anywhere = [
        abs(abs(polygon[key]) - abs(it)).max() / abs(it).max() for key, it in rectangle.items()
    ]
    assert anywhere == pytest.approx([0.04, 0.06, 0.09, 0.07, 0.05], abs=0.007)


@pytest.mark.parametrize("dip", [2, 5, 20])
def test_an_inclined_polygon_is_the_sum_over_its_coal(panel, dip):
    made = panel(polygon=True, dip_length=500, depth=400, dip=dip, s_over_H=0, theta=90)
    box = np.array(made.shape)
    (left, bottom), (right, top) = box.min(axis=0), box.max(axis=0)
    rows = bottom + (np.arange(1000) + 0.5) / 1000 * (top - bottom)
    radii = (400 - (rows - rows.mean()) * math.tan(math.radians(dip))) / made.parameters.tan_beta
    north = np.linspace(-300, 800, 100)
    u = (north[:, None] - rows) / radii
    w0 = 1000 * made.seam.thickness * made.parameters.q * math.cos(math.radians(dip))
    each = (4 * np.pi**2 * u**2 - 2 * np.pi) * np.exp(-np.pi * u**2) / radii**3
    along = erf(math.sqrt(math.pi) * (right - left) / 2 / radii)
    expected = w0 * (each * along).sum(axis=1) * (rows[1] - rows[0])
    found = final([made], [((left + right) / 2, it) for it in north])[fields.CURVATURE][1]
    assert abs(found - expected).max() < 0.015 * abs(expected).max()


@settings(max_examples=12)
@given(st.floats(0, 360), st.booleans())
def test_rotating_and_shifting_changes_nothing(panel, scatter, turn, polygon):
    shift = np.array([39_500_000.0, 4_100_000.0])
    axes = axes_along(heading(90 + turn))

    def plan(azimuth, place):
        return [
            panel(polygon=polygon, strike_azimuth=azimuth, east=east, north=north, **INCLINED)
            for east, north in place(np.array([(0.0, 0), (800, 0), (100, 400)]))
        ]

    before = fields.quantities(final(plan(90, lambda it: it), scatter), 30)
    moved = plan(90 + turn, lambda it: it @ axes + shift)
    after = fields.quantities(final(moved, scatter @ axes + shift), 30 + turn)
    for key in before:
        np.testing.assert_allclose(after[key], before[key], atol=1e-6 * abs(before[key]).max())


@pytest.mark.parametrize("shape", [None, L_SHAPE])
def test_derivatives_match_finite_differences(panel, scatter, shape):
    made = panel(strike_azimuth=70, **INCLINED)
    basin, step = Basin.of([replace(made, shape=shape or made.shape)]), heading(25) * 0.1
    low, at, high = (fields.quantities(basin.final(scatter + k * step), 25) for k in (-1, 0, 1))
    np.testing.assert_allclose(at["tilt"], (high["W"] - low["W"]) / 0.2, atol=1e-4)
    np.testing.assert_allclose(
        at["curvature"], (high["W"] - 2 * at["W"] + low["W"]) / 0.01, atol=1e-5
    )
    np.testing.assert_allclose(at["strain"], (high["U"] - low["U"]) / 0.2, atol=1e-4)


@pytest.mark.parametrize(
    ("shape", "values", "area"),
    [
        (None, {}, 760 * 160),
        (
            ((0, 0), (600, 0), (600, 200), (200, 200), (200, 500), (0, 500)),
            {},
            560 * 160 + 160 * 300,
        ),
        (((0, 0), (600, 0), (0, 300)), {"s_over_H": 0, "dip": 25, "theta": 75}, 90_000 * 1.12495),
    ],
)
def test_volume_is_q_times_thickness_times_computing_area(panel, shape, values, area):
    made = panel(**values)
    points = np.stack(np.meshgrid(*[np.arange(-900, 1500, 40.0)] * 2), -1).reshape(-1, 2)
    volume = final([replace(made, shape=shape or made.shape)], points)[fields.W].sum() * 1600 / 1000
    assert volume == pytest.approx(
        0.75 * 3 * math.cos(math.radians(made.seam.dip)) * area, rel=1e-5
    )


def test_worst_direction_is_the_largest_over_azimuths_of_the_sum(panel, scatter):
    found = final([panel(), panel(north=300, strike_azimuth=40, **INCLINED)], scatter)
    worst, principal = fields.quantities(found), fields.all_quantities(found, None)
    turned = [fields.quantities(found, azimuth) for azimuth in np.arange(0, 360, 0.5)]
    for key in ("tilt", "curvature", "U", "strain"):
        values = np.array([it[key] for it in turned])
        np.testing.assert_allclose(abs(worst[key]), abs(values).max(0), rtol=1e-4)
    strains = np.array([it["strain"] for it in turned])
    np.testing.assert_allclose(principal["strain_min"], strains.min(0), atol=1e-3)
    assert (np.sign(worst["strain"]) == np.sign(strains.max(0) + strains.min(0))).all()


def test_offsets_by_side(panel, scatter):
    by_side = panel(s_start=10, s_end=50, s_lower=-20, s_upper=30)
    trimmed = panel(s_over_H=0, east=10, north=-20, strike_length=740, dip_length=190)
    np.testing.assert_allclose(final([by_side], scatter), final([trimmed], scatter), atol=1e-8)


def test_impossible_panels_name_the_cause(panel):
    for wrong, code, words in [
        (
            replace(panel(), shape=((0, 0), (200, 200), (200, 0), (0, 200))),
            "self-crossing",
            "north 100.0",
        ),
        (replace(panel(), shape=((0, 0), (1, 1), (2, 2))), "bad-outline", "three corners"),
        (panel(depth=40, dip=30), "above-ground", "surface"),
    ]:
        with pytest.raises(ProblemError, match=words) as refusal:
            Basin.of([wrong])
        assert refusal.value.problem.code == code
    with pytest.raises(ProblemError, match="limit is 500"):
        Basin.of([panel()] * 501)


@pytest.mark.parametrize(("polygon", "advance"), [(False, "strike"), (True, "back")])
def test_knothe_matches_the_integral_over_strips(panel, polygon, advance):
    start, rate, c, r = date(2025, 1, 1), 4, 3 * 4 / 400, 200
    basin = Basin.of([panel(start=start, polygon=polygon, advance_rate=rate, advance=advance)])
    point = np.array([[300.0 if advance == "strike" else 500.0, 100.0]])

    def on(days):
        return basin.on_day(point, start + timedelta(days))[fields.W].item()

    for days in (40, 90, 150, 260):
        share = quad(
            lambda x, t=days: (
                math.exp(-math.pi * (x - 300) ** 2 / r**2) / r * -math.expm1(-c * (t - x / rate))
            ),
            20,
            min(rate * days, 780),
        )[0]
        assert on(days) == pytest.approx(
            2250 * math.erf(math.sqrt(math.pi) * 80 / r) * share, abs=2
        )
    assert on(0) == on(-5) == 0
    assert on((basin.period()[1] - start).days) == basin.final(point)[fields.W]


def test_a_shared_edge_keeps_its_offset_until_the_neighbour_is_mined(panel, scatter):
    first = panel(start=date(2020, 1, 1), advance_rate=5)
    second = panel(north=200, start=date(2024, 1, 1), advance_rate=5)
    between = Basin.of([second, first]).on_day(scatter, date(2023, 1, 1))
    np.testing.assert_allclose(between, final([first], scatter), atol=1e-6)


@pytest.mark.parametrize(
    "values", [{}, INCLINED | {"advance": "rise"}, {"polygon": True, **INCLINED}]
)
def test_the_quick_form_agrees_with_the_closed_form(panel, scatter, values):
    first = panel(start=date(2025, 1, 1), advance_rate=4, **values)
    slanted = replace(panel(depth=250, start=date(2025, 3, 1), advance_rate=3), shape=L_SHAPE)
    basin, day = Basin.of([first, panel(east=800, **values), slanted]), date(2025, 6, 1)
    quick = Ensemble.of(basin)
    passing = np.max([np.max(fields.peaks(it), axis=1) for it in basin.passing(scatter)], axis=0)
    on_day = basin.on_day(scatter, day)
    for found, exact, share in [
        (quick.on_day(scatter, None)[..., 0], basin.final(scatter), 0.003),
        (quick.on_day(scatter, day)[..., 0], on_day, 0.003),
        (basin.history(scatter, [day.toordinal()])[:, 0], on_day, 0.004),
        (quick.worst(scatter)[..., 0], passing, 0.012),
    ]:
        assert (abs(found - exact).max(axis=1) < share * abs(exact).max(axis=1)).all()
