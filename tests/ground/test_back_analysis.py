import warnings
from dataclasses import replace
from datetime import timedelta

import numpy as np
import pandas as pd
import pytest

import geoopt_gui as geo
from geoopt_gui.api.library import with_case, with_station
from geoopt_gui.api.surveys import analysing, measuring_station
from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.ground.imports.survey.reading import read_station, station_of
from geoopt_gui.ground.surveys.analysis import applied
from geoopt_gui.ground.surveys.least_squares import LeastSquares
from geoopt_gui.ground.surveys.settling import state_of
from geoopt_gui.progress import finish
from geoopt_gui.project.project import Project
from geoopt_gui.tables.formats.frames import FrameSheet
from geoopt_gui.tables.reading import table_from_text
from geoopt_gui.views.station.angles import angles_listing
from scripts.synthetic_station import MINING, START, TRUTH, made_station, panels_of, spoilt

UNDATED = {key: it for key, it in MINING.items() if key not in ("start", "advance_rate")}
EARLY = (0, 50, 80, 110, 140)


def fitted(survey, mining=MINING, *bounds, **choices):
    """The fit, and its warnings by code."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", geo.ProblemWarning)
        fit = geo.back_analyse([mining], survey, *bounds, **choices)
    problems = [it.message.problem for it in caught if it.category is geo.ProblemWarning]
    return fit, {it.code: it.message for it in problems}


def measured(survey, mining=MINING):
    """As `movement_angles` gives them, without the time that its fit takes."""
    job = measuring_station(station_of("", [FrameSheet.of(survey)]), panels_of(mining))
    return angles_listing(finish(job)).frame()


def settled_line(mining, truth, north, noise=3):
    points = pd.DataFrame({"north": mining["north"] + north, "east": mining["east"] + 400})
    exact = geo.ground_movement([mining | truth], points)["W"]
    return points.assign(W=exact + np.random.default_rng(0).normal(0, noise, len(points)))


def assert_truth(fit, truth=TRUTH, rel=0.03):
    table = fit.parameters[~fit.parameters["fixed"]]
    assert table["determined"].all()
    assert table["value"].to_dict() == pytest.approx(
        {key: truth[key] for key in table.index}, rel=rel
    )


def test_moving_ground_gives_the_final_parameters_and_what_is_to_come():
    fit, said = fitted(made_station(days=EARLY).frame(), MINING | {"advance": None})
    assert_truth(fit)
    assert set(fit.parameters.index) == set(TRUTH) and "With the strike" in said["direction-fitted"]
    final = made_station(days=(0, 2000), levelling=0).subsidence[-1]
    assert fit.pegs["W_to_come"].max() > 1000
    np.testing.assert_allclose(fit.pegs["W_final"], final, atol=15)


def test_a_table_of_positions_and_days_since_the_start():
    made, advance = made_station(days=EARLY), {"date": [START, "2023-08-12"], "advance": [0, 400]}
    survey = made.frame().assign(date=lambda it: [(day - START).days for day in it["date"]])
    fit, said = fitted(survey, UNDATED, advance=advance)
    assert_truth(fit)
    assert "day-zero" in said


def test_a_station_that_was_set_out_late():
    assert_truth(fitted(made_station(days=(90, 120, 150, 200, 300)).frame())[0])


@pytest.mark.parametrize("days", [(0, 50, 110, 111), (0, 110)])
def test_neither_a_quick_second_look_nor_one_early_survey_shows_settled_ground(days):
    station = station_of("", [FrameSheet.of(made_station(days=days, levelling=15).frame())])
    assert state_of(finish(read_station(station)).survey, station.choices)[0] == "moving"


def test_a_start_that_is_three_weeks_out_does_not_distort_a_settled_trough():
    fit, said = fitted(
        made_station(days=(0, 70, 130, 200, 440, 600), spacing=40).frame(),
        MINING | {"start": START + timedelta(21)},
    )
    c, five = fit.parameters.loc["time_factor"], fit.parameters.drop("time_factor")
    assert "mistimed" in said and (five["determined"] | five["fixed"]).all()
    assert five["value"].to_dict() == pytest.approx({it: TRUTH[it] for it in five.index}, rel=0.03)
    assert not c["determined"] and c["low"] < TRUTH["time_factor"] < c["high"]


def test_on_moving_ground_a_wrong_start_determines_nothing():
    fit, said = fitted(
        made_station(days=EARLY, spacing=40).frame(), MINING | {"start": START + timedelta(21)}
    )
    assert "poor-fit" in said and not fit.parameters["determined"].any()


def test_moving_ground_is_not_taken_as_settled_without_dates_of_mining():
    fit, said = fitted(made_station(days=EARLY).frame(), UNDATED)
    q = fit.parameters.loc["q"]
    assert "moving" in said and not fit.parameters["determined"].any()
    assert q["held"] and q["low"] < TRUTH["q"] < q["high"]
    fit, said = fitted(made_station(days=(0, 440, 600)).frame(), UNDATED)
    assert "settled" in said
    assert_truth(fit)


@pytest.mark.parametrize(
    ("mining", "truth"),
    [({"dip": 70, "dip_length": 200}, {"theta": 42}), ({}, {"q": 0.03})],
    ids=["steep", "backfill"],
)
def test_unusual_parameters_are_found(mining, truth):
    mining, truth = UNDATED | mining, TRUTH | truth
    survey = settled_line(mining, truth, np.arange(-800, 600, 20), noise=0.3)
    assert_truth(fitted(survey, mining)[0], truth, rel=0.08)


def test_what_leans_on_a_bound_is_not_determined():
    mining, truth = UNDATED | {"dip": 70, "dip_length": 200}, TRUTH | {"theta": 42}
    survey = settled_line(mining, truth, np.arange(-800, 600, 70))
    table = fitted(survey, mining, {"theta": (45, 90)})[0].parameters
    assert table["on_bound"]["theta"] and not table["determined"].any()


def test_a_narrow_deep_panel_is_held_to_the_estimate():
    mining = UNDATED | {"depth": 700, "dip_length": 130}
    survey = settled_line(mining, TRUTH, np.arange(-500, 600, 60), noise=12)
    fit, said = fitted(survey, mining, overburden="medium")
    q = fit.parameters.loc["q"]
    expected = geo.estimate_parameters({"overburden": "medium", "H": 700})["q"][0]
    assert q["held"] and q["value"] == pytest.approx(expected) and q["low"] < 0.8 < q["high"]
    assert "held to the estimate" in said["undetermined"]


def test_blunders_are_single_pegs_and_the_user_has_the_last_word():
    made = made_station(days=(0, 120, 200, 600))
    made.readings[2, 8, 2] += 0.3
    made.readings[1, [20, 21], 2] += (20, -0.5)
    fit, said = fitted(made.frame())
    assert_truth(fit)
    assert fit.points["name"][fit.points["blunder"]].tolist() == ["Q21", "Q22", "Q9"]
    assert "misfit" not in said and fit.rms < 9
    points = fitted(made.frame(), restore=["Q9"], drop=["Q21", "Z5"])[0].points
    assert points["name"][points["blunder"]].tolist() == ["Q22"]
    assert set(points["name"][points["dropped"]]) == {"Q21", "Z5"}


def test_a_hillside_that_slides_is_a_misfit_and_leaves_b_open():
    made = made_station(days=(0, 120, 200, 600))
    made.readings[2:, 5:20, 0] -= 0.66 * np.sin(np.linspace(0.6, 2.5, 15))
    fit, said = fitted(made.frame())
    b = fit.parameters.loc["b"]
    assert "Q6–Q20" in said["misfit"] and not fit.points["blunder"].any()
    assert not b["determined"] and b["low"] < TRUTH["b"] < b["high"]
    assert fit.parameters["determined"]["q"]


def slid(sideways, down):
    """Fifteen pegs on the flank of line Q's lower side, in metres."""
    made = made_station(days=(0, 450, 600), spacing=15)
    made.readings[1:, 5:20] -= np.outer(np.sin(np.linspace(0.3, 2.8, 15)), (sideways, 0, down))
    return made.frame()


@pytest.mark.parametrize(("sideways", "down"), [(0.66, 0.3), (-0.3, 0.1)])
def test_a_slide_gives_no_angle_on_its_side(sideways, down):
    with pytest.warns(geo.ProblemWarning, match="as in a slide"):
        lower, upper = geo.movement_angles([UNDATED], slid(sideways, down)).iloc[:2].itertuples()
    assert np.isnan([lower.boundary_angle, lower.movement_angle]).all() and "slide" in lower.note
    assert upper.boundary_angle == pytest.approx(68.5, abs=1) and "Boundary" not in upper.note


def test_a_slight_slide_stands_beside_the_angle_and_dropping_it_leaves_a_gap():
    survey = slid(0, 0.05)
    assert "Not checked for a slide" in measured(survey)["note"][0]
    assert (
        "Boundary angle, Movement angle, Angle of largest subsidence: Wrong if"
        in geo.movement_angles([UNDATED], survey).note[0]
    )
    lower = measured(survey[~survey["point"].isin([f"Q{k}" for k in range(6, 21)])]).iloc[0]
    assert np.isnan(lower["boundary_angle"]) and "gap" in lower["note"]


def test_one_undated_survey_has_its_caveat_beside_q_and_the_angles():
    made = made_station(days=(0, 130))
    north, east, _elevation = made.readings[0].T
    survey = pd.DataFrame({"north": north, "east": east, "W": made.subsidence[1]})[:35]
    q = fitted(survey, UNDATED)[0].parameters.loc["q"]
    assert q["value"] < 0.5 < TRUTH["q"]
    assert "higher if the ground had not settled" in q["note"]
    assert "Flatter if the ground had not settled" in measured(survey, UNDATED)["note"][0]
    q = fitted(survey, UNDATED, settled=True)[0].parameters.loc["q"]
    assert q["high"] < 0.5 and q["determined"] and q["note"] == "Well determined"


def test_the_intervals_hold_the_truth_on_spoilt_stations():
    held = []
    for seed in range(4):
        made = spoilt(made_station(days=(0, 80, 140, 300), spacing=40, seed=seed), seed)
        table = fitted(made.frame())[0].parameters.drop("theta")
        assert table["determined"].all()
        held += [it.low <= TRUTH[it.Index] <= it.high for it in table.itertuples()]
    assert np.mean(held) >= 0.88


def test_lines_by_distance_are_placed_or_their_origins_fitted():
    line = settled_line(UNDATED, TRUTH, np.arange(-300, 620, 25))
    survey = pd.DataFrame({"distance": line["north"] - line["north"][0], "W": line["W"]})
    fit, _said = fitted(survey, UNDATED)
    assert_truth(fit, TRUTH | {"centre": 460}, rel=0.05)
    origin = {"line_north": line["north"][0], "line_east": line["east"][0], "line_azimuth": 0}
    pegs = pd.DataFrame({"point": line.index + 1, "W": line["W"]})
    table = fitted(pegs, UNDATED, {"offset": 18}, line_spacing=25, **origin)[0].parameters
    assert table["value"].tolist() == pytest.approx([0.8, 2.2, 18, 90], rel=0.01)
    with pytest.raises(geo.ProblemError, match="spacing"):
        fitted(pegs, UNDATED)


def test_movement_along_each_of_two_lines_under_one_prefix():
    along, level = np.arange(-300, 900, 30.0), np.zeros(40)
    points = pd.DataFrame(
        {"north": np.append(along, level + 100), "east": np.append(level + 400, along)}
    )
    mining = UNDATED | {"north": 0, "east": 0}
    parts = [
        geo.ground_movement([mining | TRUTH], points[k : k + 40], it)
        for k, it in ((0, 0), (40, 90))
    ]
    assert_truth(fitted(points.join(pd.concat(parts)[["W", "U"]]), mining)[0], rel=1e-3)


def test_a_trough_that_does_not_fit_determines_nothing():
    survey = settled_line(UNDATED, TRUTH, np.arange(-300, 620, 25))
    fit, said = fitted(survey, UNDATED | {"north": MINING["north"] + 250}, {"s_over_H": 0.06})
    assert "poor-fit" in said and not fit.parameters["determined"].any()


def test_intervals_of_a_straight_line_are_the_textbooks():
    x = np.linspace(-1, 1, 20)
    y = 500 + 400 * x + 10 * (-1) ** np.arange(20)
    fitting = LeastSquares(lambda at: y - 1000 * (at[0] + at[1] * x), "")
    fit = fitting.solve(np.full(2, 0.1))
    (slope, level), covariance = np.polyfit(x, y, 1, cov=True)
    half = 2.1009 * np.sqrt(np.diag(covariance))[::-1]
    expected = np.array([level, slope])[:, None] + np.outer(half, (-1, 1))
    ends = finish(fitting.intervals(fit, 2.1009**2 * fit.total / 18, [0, 1]))
    np.testing.assert_allclose(1000 * ends, expected, atol=0.02)


def test_surveys_that_cannot_be_fitted_name_the_cause():
    survey = settled_line(UNDATED, TRUTH, np.arange(-300, 620, 25))
    for arguments, words in [
        ((survey.rename(columns={"north": "east", "east": "north"}),), "seem to be swapped"),
        ((survey.assign(east=survey["east"] + 9000),), "zone number"),
        ((survey[12:16],), "Too few"),
        ((survey, UNDATED, {"q": (0.9, 0.7)}), "low to high"),
        ((survey, UNDATED, {"depth": 1}), "cannot be fitted"),
        ((survey.assign(date="2021-01-01"),), "comes before panel"),
    ]:
        with pytest.raises(geo.ProblemError, match=words):
            fitted(*arguments)


def test_angles_against_the_closed_form():
    made = made_station(levelling=0.5, plan=2, spacing=15)
    table = geo.movement_angles([MINING], spoilt(made, 1).frame()).set_index(["line", "side"])
    outside = np.arange(0, 300, 0.1)
    points = {"north": MINING["north"] - outside, "east": MINING["east"] + 400}
    exact = geo.ground_movement([MINING | TRUTH], points, azimuth=0)
    is_critical = (exact["tilt"] >= 3) | (exact["curvature"] >= 0.2) | (exact["strain"] >= 2)
    expected = np.degrees(
        np.arctan2(300, [outside[it].max() for it in (exact["W"] >= 10, is_critical)])
    )
    for side in (("Q", "lower"), ("Q", "upper"), ("Z", "start")):
        found = table.loc[side, ["boundary_angle", "movement_angle"]].tolist()
        assert found == pytest.approx(expected, abs=0.7)
    assert table["max_subsidence_angle"]["Q", "lower"] == pytest.approx(90, abs=0.5)
    end = table.loc["Z", "end"]
    assert np.isnan(end["boundary_angle"]) and "does not reach" in end["note"]


def test_close_pegs_do_not_hide_the_movement_angle():
    exact, noisy = (
        measured(made_station(days=(0, 440, 600), **it).frame())
        for it in ({"levelling": 0, "plan": 0, "spacing": 10}, {"plan": 4, "spacing": 3})
    )
    np.testing.assert_allclose(noisy["movement_angle"], exact["movement_angle"], atol=2.5)


def test_speed_lag_and_duration_against_daily_values():
    daily = made_station(days=range(600), levelling=0).subsidence
    made = made_station(days=range(0, 600, 10), levelling=0.5)
    found = measured(made.frame()).iloc[-1]
    first = made.names.index("Z1")
    places, peg = made.readings[0, first:, 1] - MINING["east"], made.names.index("Z26")
    speeds = np.diff(daily[:, first:], axis=0)
    assert found["max_speed"] == pytest.approx(speeds.max(), rel=0.05)
    assert found["lag"] == pytest.approx(
        4 * speeds[:, peg - first].argmax() - places[peg - first], abs=8
    )
    lead = places[peg - first] - 4 * np.argmax(daily[:, peg] >= 10)
    assert found["advance_angle"] == pytest.approx(np.degrees(np.arctan2(300, lead)), abs=1.5)
    ends = (
        np.argmax(daily[:, peg] >= 10),
        np.flatnonzero(daily[183:, peg] - daily[:-183, peg] > 30)[-1],
    )
    assert found["duration"] == pytest.approx(ends[1] - ends[0], abs=10)


def test_angles_that_noise_or_moving_ground_hides():
    noisy = measured(made_station(levelling=15).frame()).iloc[0]
    assert np.isnan(noisy["boundary_angle"]) and "noise" in noisy["note"]
    early = measured(made_station(days=EARLY).frame())
    assert early[["boundary_angle", "movement_angle"]].isna().all(axis=None)


def analysis_of(survey, mining):
    return finish(analysing(station_of("", [FrameSheet.of(survey)]), panels_of(mining), Project()))


def test_an_undetermined_value_is_applied_only_with_its_range():
    mining = UNDATED | {"depth": 700, "dip_length": 130}
    analysis = analysis_of(settled_line(mining, TRUTH, np.arange(-500, 600, 60), 12), mining)
    panel, q = applied(analysis, analysis.panel), analysis.estimates["q"]
    assert panel.ranges.q_range == pytest.approx(max(q.high - q.value, q.value - q.low), abs=0.01)
    assert {"q", "b"} <= set(panel.stand_ins) and panel.ranges.b_range > 0.1


def test_a_panel_that_starts_after_the_survey_is_no_part_of_its_fit():
    later = MINING | {"name": "2202", "north": MINING["north"] + 340, "start": "2036-01-01"}
    with pytest.warns(geo.ProblemWarning):
        fit = geo.back_analyse([UNDATED, later], made_station(days=(0, 700, 900)).frame())
    assert_truth(fit)


def test_a_case_follows_the_tables_units_and_kind_of_q():
    survey = settled_line(UNDATED, TRUTH, np.arange(-300, 620, 25), 1)
    analysis = analysis_of(survey, UNDATED)
    values = with_case(None, analysis).assembly.values.values
    assert [values[key][0] for key in ("H", "width", "q", "theta", "b")] == pytest.approx(
        [300, 320, 0.8, np.nan, np.nan], rel=0.01, nan_ok=True
    )
    text = "工作面,采厚/mm,采深,下沉率,拐点偏移距/m\na,2000,300,0.5,20\nb,2500,350,0.6,30"
    dataset = Dataset.suggest(table_from_text(text), "subsidence")
    longer = with_case(dataset, analysis)
    name, *numbers = longer.table.frame.iloc[-1]
    assert name == "2201"
    assert numbers == pytest.approx([3000, 300, survey["W"].max() / 3000, 18, 0, 2.2], rel=0.02)
    with pytest.raises(geo.ProblemError, match="already"):
        with_case(longer, analysis)
    with pytest.raises(geo.ProblemError, match="not mixed"):
        with_case(dataset, replace(analysis, survey=replace(analysis.survey, synthetic=True)))
    typed = with_station(longer, "c", {"overburden": 3, "q": 0.4}).assembly.values.values
    assert (typed["overburden"][-1], typed["q"][-1]) == (3, 0.4)


def test_real_lines(real_data):
    deep = {"north": 674.79, "east": 414.15, "strike_azimuth": 225, "strike_length": 770}
    deep |= {"dip_length": 185, "depth": 614, "dip": 5, "thickness": 5.34}
    survey = geo.read_survey(real_data / "surveys/deep_panel_line_12.csv")
    bounds = {"q": (0.7, 0.9), "tan_beta": (1.2, 2.6), "theta": (80, 90), "offset": (50, 70)}
    assert fitted(survey, deep, bounds)[0].sum_of_squares <= 1700
    flat = UNDATED | {"strike_length": 2333, "dip_length": 250, "depth": 410, "thickness": 3.6}
    for mining, line in ((deep, survey), (flat, real_data / "surveys/adriyala_six_epochs.csv")):
        q = fitted(line, mining)[0].parameters.loc["q"]
        assert q["held"] and 0.6 < q["value"] < 0.9
