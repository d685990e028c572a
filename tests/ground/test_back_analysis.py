from dataclasses import replace

import numpy as np
import pytest

from geoopt_gui.ground.imports.plan import read_part
from geoopt_gui.ground.site import Site, Survey, SurveyLine
from geoopt_gui.ground.surveys.back_analysis import back_analyse
from geoopt_gui.ground.surveys.fitting import Fitting
from geoopt_gui.ground.trough import fields
from geoopt_gui.ground.trough.basin import Basin
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import finish

TRUTH = {"q": 0.82, "b": 0.27, "tan_beta": 2.3, "s_over_H": 0.08, "theta": 82}
GEOMETRY = {"strike_length": 1200, "dip_length": 600, "dip": 12, "north": 4e6, "east": 5e5}
DISTANCES = np.arange(-350, 900, 30.0)


def surveyed(made, horizontal=False):
    points = np.column_stack([np.full_like(DISTANCES, 600), DISTANCES]) + np.array([5e5, 4e6])
    found = Basin.of([made]).final(points)
    measured = np.full((len(points), 4), np.nan)
    measured[:, 0] = found[fields.W]
    if horizontal:
        measured[:, 1:3] = found[fields.MOVEMENT].T
    measured += np.random.default_rng(0).normal(0, 15, measured.shape)
    return Survey(tuple(f"S{k}" for k in range(len(points))), measured, points)


def codes(analysis):
    return [it.code for it in analysis.problems]


def test_known_parameters_are_recovered_despite_blunders(panel):
    survey = surveyed(panel(**GEOMETRY, **TRUTH), horizontal=True)
    survey.measured[[8, 20], 0] += (600, 20_000)
    found = finish(back_analyse(Site((panel(**GEOMETRY),), survey=survey)))
    assert found.parameters(determined_only=True) == pytest.approx(TRUTH, rel=0.02)
    assert np.argwhere(found.blunders).tolist() == [[8, 0], [20, 0]]
    assert found.rms == pytest.approx(15, rel=0.15)
    assert codes(found) == ["blunders"]


def test_fixed_and_bounded_parameters_along_a_placed_line(panel):
    survey = replace(surveyed(panel(**GEOMETRY, **TRUTH)), positions=None, distances=DISTANCES)
    line = SurveyLine(line_north=4e6, line_east=5e5 + 600, line_azimuth=0)
    bounds = {"theta": (82, 82), "q": (0.5, 0.8), "offset": (32, 32)}
    found = finish(
        back_analyse(Site((panel(**GEOMETRY),), survey=survey, line=line, bounds=bounds))
    )
    assert list(found.estimates) == ["q", "tan_beta", "offset", "theta"]
    assert found.estimates["theta"][:4] == (82, 82, 82, True)
    assert found.estimates["q"].on_bound
    assert "q" not in found.parameters(determined_only=True)
    assert found.applied_to(found.panel).parameters.s_over_H == 0.08
    assert found.applied_to(found.panel).source == "assumed"


def test_movement_along_each_of_two_crossing_lines(panel):
    made, level = panel(**GEOMETRY, **TRUTH), np.zeros_like(DISTANCES)
    lines = np.hstack([[level + 600, DISTANCES], [DISTANCES, level + 200]]).T + np.array([5e5, 4e6])
    truth, measured = Basin.of([made]).final(lines), np.full((len(lines), 4), np.nan)
    east, north = np.reshape(truth[fields.MOVEMENT], (2, 2, -1))
    measured[:, 0], measured[:, 3] = truth[fields.W], np.append(north[0], east[1])
    survey = Survey(tuple(map(str, range(len(lines)))), measured, lines)
    found = finish(back_analyse(Site((made,), survey=survey)))
    assert not codes(found)
    assert found.parameters() == pytest.approx(TRUTH, rel=1e-4)
    assert found.applied_to(made).source == "fitted"


def test_a_trough_that_does_not_fit_determines_nothing(panel):
    survey = surveyed(panel(**GEOMETRY, **TRUTH))
    elsewhere = panel(**GEOMETRY | {"north": 4e6 + 400})
    bounds = {"theta": (82, 82), "s_over_H": (0.08, 0.08)}
    found = finish(back_analyse(Site((elsewhere,), survey=survey, bounds=bounds)))
    assert "poor-fit" in codes(found)
    assert not found.parameters(determined_only=True)


def test_intervals_of_a_straight_line_are_the_textbooks():
    x = np.linspace(-1, 1, 20)
    y = 500 + 400 * x + 10 * (-1) ** np.arange(20)
    fitting = Fitting(lambda at: y - 1000 * (at[0] + at[1] * x), "")
    best, _blunders = finish(fitting.best(np.full(2, np.nan), 900))
    (slope, level), covariance = np.polyfit(x, y, 1, cov=True)
    half = 2.1009 * np.sqrt(np.diag(covariance))[::-1]
    expected = np.array([level, slope])[:, None] + np.outer(half, (-1, 1))
    np.testing.assert_allclose(1000 * finish(fitting.intervals(best)), expected, atol=0.02)


def test_surveys_that_cannot_be_fitted_name_the_cause(panel):
    survey, plan = surveyed(panel(**GEOMETRY, **TRUTH)), (panel(**GEOMETRY),)
    few = Survey(survey.names[:4], survey.measured[10:14], survey.positions[10:14])
    for site, words in [
        (
            Site(plan, survey=replace(survey, positions=survey.positions[:, ::-1])),
            "seem to be swapped",
        ),
        (Site(plan, survey=replace(survey, positions=survey.positions + 9000)), "zone number"),
        (Site(plan, survey=few), "Too few"),
        (Site(plan, survey=survey, bounds={"q": (0.9, 0.7)}), "low to high"),
    ]:
        with pytest.raises(ProblemError, match=words):
            finish(back_analyse(site))


def real_fit(site, path):
    return finish(back_analyse(finish(read_part(site, path, "survey"))[0]))


def test_deep_panel_line_beats_the_published_fit(panel, real_data):
    size = {"strike_length": 770, "dip_length": 185, "depth": 614, "dip": 5, "thickness": 5.34}
    deep = panel(north=674.79, east=414.15, strike_azimuth=225, **size)
    bounds = {"q": (0.7, 0.9), "tan_beta": (1.2, 2.6), "theta": (80, 90), "offset": (50, 70)}
    found = real_fit(Site((deep,), bounds=bounds), real_data / "surveys/deep_panel_line_12.csv")
    assert len(found.residuals) == 12
    assert found.sum_of_squares <= 1700
    assert [key for key, it in found.estimates.items() if it.on_bound] == ["q", "offset"]


def test_adriyala_line_does_not_determine_q(panel, real_data):
    site = Site((panel(strike_length=2333, dip_length=250, depth=410, thickness=3.6),))
    found = real_fit(site, real_data / "surveys/adriyala_cross_line_48.csv")
    assert found.rms < 53
    assert found.estimates["q"].low < 0.55 < 1 < found.estimates["q"].high
    assert any("do not determine q:" in it.message for it in found.problems)
