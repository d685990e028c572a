import math
from datetime import date

import numpy as np
import pytest
from scipy.special import erfcinv

from geoopt_gui.export.report.ground.findings import _uncertainty
from geoopt_gui.ground.assessment import View, assess, map_out, readings_of, with_bands
from geoopt_gui.ground.contours import areas_by_depth, contours_of, with_levels, zone_boundaries
from geoopt_gui.ground.objects.damage import Grader, by_sample
from geoopt_gui.ground.panel import PARAMETERS
from geoopt_gui.ground.site import Buildings, Site
from geoopt_gui.ground.trough.basin import Basin
from geoopt_gui.ground.trough.fields import all_quantities, deformation
from geoopt_gui.ground.trough.maps import Grid
from geoopt_gui.ground.trough.sources import values_of
from geoopt_gui.ground.trough.uncertainty import sampled_readings, sampled_values
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import finish
from geoopt_gui.views.ground.buildings import damage_listing

WIDE = {"strike_length": 3000, "dip_length": 2000, "depth": 300, "s_over_H": 0}


def test_extremes_do_not_depend_on_the_grid(panel):
    found = finish(map_out(Site((panel(strike_azimuth=33, **WIDE),)), View(cell=400)))
    values = {key: it.value for key, it in found.trough.extremes.items()}
    assert "coarse-grid" in [it.code for it in found.problems]
    assert [values[key] for key in ("W", "tilt", "U")] == pytest.approx([2250, 15, 675], rel=1e-4)
    assert values["convex"] == pytest.approx(0.152035, rel=1e-3)
    assert values["tension"] == pytest.approx(6.8416, rel=1e-3)
    near_corner = np.stack(np.meshgrid(*[np.arange(0, 200.0)] * 2), -1).reshape(-1, 2)
    strains = all_quantities(Basin.of([panel(**WIDE)]).final(near_corner), None)
    assert values["compression"] == pytest.approx(strains["strain_min"].min(), rel=1e-3)


def test_areas_lie_between_the_edges_own_contours(panel):
    areas = areas_by_depth(finish(map_out(Site((panel(**WIDE),)), View())))
    for depth in (10, 1000):
        out = 150 * erfcinv(2 * depth / 2250) / math.sqrt(math.pi)
        assert areas[depth] == pytest.approx((3000 + 2 * out) * (2000 + 2 * out), rel=0.006)


def test_a_hole_is_no_part_of_an_area():
    axis = np.arange(-100.0, 101)
    ring = -abs(np.hypot(*np.meshgrid(axis, axis)) - 60)
    grid = Grid(axis + 4e7, axis, 1)
    assert grid.area_above(ring, -10) == pytest.approx(math.pi * (70**2 - 50**2), rel=1e-3)
    assert grid.value_at(ring, 4e7 + 30.5, 0) == pytest.approx(-29.5)


def test_too_fine_a_grid_is_refused(panel):
    with pytest.raises(ProblemError, match="grid points"):
        finish(map_out(Site((panel(),)), View(cell=0.1)))


def test_whole_rows_keep_correlations_and_gaps_come_from_their_own_column(panel):
    rows = np.outer(np.linspace(-1, 1, 20), [0.1, 0.02, -0.3, 0.01, np.nan])
    rows[:5, 1] = np.nan
    made = panel(residuals=rows)
    drawn = sampled_values(made) - values_of(made)
    np.testing.assert_allclose(drawn[:, 2], -3 * drawn[:, 0])
    assert set(drawn[:, 1].round(9)) == set(rows[5:, 1].round(9))
    assert not drawn[:, 4].any()
    assert np.isnan(made.residuals[:5, 1]).all()


def test_a_typed_range_gives_bands_and_chances(panel):
    # Over the flat bottom the worst tilt is 20 q, so grade IV needs q > 0.5.
    made = panel(q=0.55, q_range=0.1, **WIDE | {"strike_length": 900, "dip_length": 900})
    site = Site((made,), Buildings(("a", "b"), np.array([(450.0, 450), (-900, 0)])))
    found = finish(assess(site, View()))
    np.testing.assert_allclose(found.damage.chances, [[1, 0], [1, 0], [0.75, 0]], atol=0.011)
    assert found.sections["dip"].band["W"].max(axis=1) == pytest.approx([1380, 1920], rel=0.002)


def test_each_sample_is_the_trough_of_its_own_parameters(panel, site, scatter):
    ranges = {"q_range": 0.1, "b_range": 0.05, "tan_beta_range": 0.4, "theta_range": 5}
    values = {"dip": 25, "theta": 75, "s_over_H": 0.08, "s_over_H_range": 0.06, **ranges}
    plan = [panel(**values), panel(east=800, polygon=True, **values)]
    made = site(plan, *scatter[:150])
    readings = readings_of(made)
    ensembles = sampled_readings(readings)
    every, narrow = ensembles
    assert (len(readings), every.count) == (1, 200) and 0 < narrow.count < 50
    grader = Grader.of(made, readings)
    grades, peaks = finish(by_sample(grader, ensembles, Grader.grade)), grader.peaks(every)
    np.maximum.at(peaks, (..., narrow.samples), grader.peaks(narrow))
    for sample in [*range(0, 200, 25), sampled_values(plan[0])[:, 3].argmax()]:
        drawn = dict(zip(PARAMETERS, sampled_values(plan[0])[sample], strict=True))
        own = readings_of(site([it.given(**drawn) for it in plan]))
        exact = np.max([grader.peaks(it.ensemble)[..., 0] for it in own], axis=0)
        assert (abs(peaks[..., sample] - exact).max(axis=1) < 0.025 * exact.max(axis=1)).all()
        assert (grades[:, sample] == grader.grade(exact)).mean() > 0.97


def test_bands_and_findings_of_a_panel_that_is_narrow_in_only_some_samples(panel):
    # A fifth of the samples are narrow, and these sink as much as with no offsets.
    made = panel(dip_length=200, depth=400, s_over_H=0.11, s_over_H_range=0.025)
    found = finish(assess(Site((made,)), View(), [with_bands]))
    deepest = finish(map_out(Site((made.given(s_over_H=0),)), View())).trough.extremes["W"].value
    assert found.sections["dip"].band["W"][1].max() == pytest.approx(deepest, rel=0.002)
    assert f"{found.sections['dip'].band['W'][1].max():,.0f} mm" in next(_uncertainty(found))


def test_contours_include_the_limits_whatever_levels_are_set(panel, site, assessed):
    made = with_levels(with_levels(site([panel(**WIDE)]), "W", [333, 5000]), "strain", [1])
    found = assessed(made)
    assert list(contours_of(found, "W")) == list(areas_by_depth(found)) == [10, 333]
    assert list(contours_of(found, "strain")) == [-6, -4, -2, -1, 1, 2, 4, 6]


def test_an_earlier_assessment_in_another_view_changes_no_result(panel, site):
    made = site([panel(start=date(2030, 1, 1), advance_rate=4)], (700, 20))
    earlier = finish(assess(made, View(azimuth=30, day=date(2030, 3, 1), cell=50)))
    fresh, reused = (finish(assess(made, View(cell=50), earlier=it)) for it in (None, earlier))
    assert reused.damage is earlier.damage
    assert damage_listing(reused).frame().equals(damage_listing(fresh).frame())
    assert reused.trough.extremes == fresh.trough.extremes


def test_a_building_on_a_zone_boundary_is_at_that_limit(panel, site, assessed):
    plan = [panel(dip_length=400, depth=300)]
    for place, (lines,) in enumerate(zone_boundaries(finish(assess(site(plan), View()))).values()):
        damage = assessed(site(plan, *lines[::20])).damage
        ratios = deformation(damage.peaks) / damage.grader.limits[:, place]
        assert ratios.max(axis=0) == pytest.approx(1, abs=0.02)
