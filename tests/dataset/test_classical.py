import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from geoopt_gui.dataset.classical import checking
from geoopt_gui.dataset.similar import comparable_inputs, similar_table
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import finish
from geoopt_gui.studies import STUDIES
from geoopt_gui.studies.bishop import _factors, factor_of_safety


def classical_check(*arguments, **options):
    return finish(checking(*arguments, **options))


def bishop(*slope):
    return factor_of_safety(*np.array(slope, float)[:, None])[0]


@pytest.mark.parametrize(
    ("unit_weight", "cohesion", "friction", "run", "height", "ru", "published"),
    [
        (20, 3, 19.6, 2, 10, 0, 0.985),
        (18, 18, 30, 1, 10, 0.2, 1.334),
        (18.82, 41.65, 15, 1.5, 20, 0, 1.404),
    ],
)
def test_bishop_meets_published_values(unit_weight, cohesion, friction, run, height, ru, published):
    angle = np.degrees(np.arctan(1 / run))
    found = bishop(unit_weight, cohesion, friction, angle, height, ru)
    assert found == pytest.approx(published, rel=0.01)


def test_bishop_meets_taylors_number_for_a_vertical_cut():
    assert bishop(20, 200, 0, 90, 10, 0) == pytest.approx(3.83, rel=0.005)


@given(st.floats(10, 45), st.floats(10, 60))
def test_dry_sand_gives_the_infinite_slope(friction, angle):
    expected = np.tan(np.radians(friction)) / np.tan(np.radians(angle))
    assert bishop(19, 0, friction, angle, 12, 0) == pytest.approx(expected, rel=0.005)


def test_slope_rows_are_checked_in_steps_and_bad_ones_get_no_answer(table):
    friction = [19.6] * 44 + [213]
    columns = {"γ": 20, "c": 3, "φ": friction, "β": 26.565, "H": 10}
    check = classical_check(table(columns), "slope", {})
    assert_allclose(check.frame()["bishop_factor"], [0.985] * 44 + [np.nan], rtol=0.002)
    assert check.frame()["bishop_status"].tolist()[-2:] == ["failed", ""]
    assert {problem.code for problem in check.problems} == {"impossible-value", "check-incomplete"}
    assert "wedge" in check.notes[0]


@pytest.mark.parametrize("header", ["Pore pressure (kPa)", "Water table depth (m)", "地下水位/m"])
def test_a_slope_with_water_but_no_ru_is_not_taken_as_dry(table, header):
    columns = {"γ": 20, "c": 3, "φ": 19.6, "β": 26.565, "H": 10, header: [4, None, 5]}

    def factors(columns, **matches):
        return classical_check(table(columns), "slope", {}, None, matches).frame()["bishop_factor"]

    assert factors(columns)[[0, 2]].isna().all()
    assert_allclose(factors(columns | {"ru": [0, None, None]}), [0.985, 0.985, np.nan], rtol=0.002)
    assert_allclose(factors(columns, ru=""), 0.985, rtol=0.002)


def test_overburden_ranges(table):
    frame = classical_check(table({"f": [2, 3, 6, 7, None], "α": 10}), "subsidence", {}).frame()
    assert frame["overburden"].tolist()[:4] == ["weak", "medium", "medium", "hard"]
    assert_allclose(frame["q_low"], [0.85, 0.55, 0.55, 0.27, 0.27])
    assert_allclose(frame["q_high"], [1, 0.84, 0.84, 0.54, 1])
    assert_allclose(frame[["theta_low", "theta_high"]].iloc[3], [82, 83])


def test_rockburst_criteria_and_an_edited_table(table):
    cases = table({"σθ": [10, 60], "σc": 100, "σt": [2, 10], "Wet": [2, 4.9]})
    assert classical_check(cases, "rockburst", {}).frame().to_numpy().tolist() == [
        ["none", "none", "light"],
        ["strong", "strong", "moderate"],
    ]
    rival = {"rockburst_criteria": ((0.2, 0.3, 0.55), (15, 18, 22), (2, 3.5, 5))}
    frame = classical_check(cases, "rockburst", rival).frame()
    assert frame["by_brittleness"].tolist() == ["strong", "none"]


@pytest.mark.parametrize("rows", [((1, 2),), ((1, 3, 2),) * 3, ((1, 2, "x"),) * 3])
def test_unsound_thresholds_are_refused(table, rows):
    with pytest.raises(ProblemError, match="Rockburst criteria"):
        classical_check(table({"Wet": [1]}), "rockburst", {"rockburst_criteria": rows})


def test_shipped_thresholds_obey_their_own_rules():
    tables = [table for study in STUDIES.values() if study.check for table in study.check.tables]
    for table in tables:
        assert_allclose(table.checked(table.figures({}).tolist()), table.figures({}))
    assert len({table.key for table in tables}) == len(tables)


def test_drastic_from_measurements_and_from_ratings(table):
    measured = {
        "地下水埋深/m": [3],
        "Net recharge (mm)": 120,
        "Aquifer media": "Sand and gravel",
        "土壤介质": "砂质壤土",
        "Slope (%)": 1,
        "Vadose zone": "砂砾石",
        "K (m/d)": 30,
    }
    rated = dict(zip("DRASTIC", ([9], 6, 8, 6, 10, 8, 6), strict=True))
    for columns in (measured, rated):
        assert classical_check(table(columns), "groundwater", {}).frame()["drastic"][0] == 173


def test_seismic_degree_is_scaled_over_the_known_cases(dataset, table):
    known = dataset({"E": [0, 20], "S": [0, 10], "L": [0, 8], "P": [0, 50], "D": [0, 1]}, "seismic")
    new = table({"T5": [2], "T8": 1, "S": 2, "L": 0, "P": 80})
    equal = classical_check(new, "seismic", {}, known).frame().iloc[0]
    assert equal["weighted_D"] == pytest.approx((0.5 + 0.2 + 0 + 1) / 4)
    assert (equal["weighted_grade"], equal["E_class"]) == ("very high", "very high")
    weighted = classical_check(new, "seismic", {"seismic_weights": ((0, 2, 0, 0),)}, known).frame()
    assert weighted.iloc[0, :2].tolist() == [pytest.approx(0.2), "moderate"]


def test_the_grade_follows_from_the_degree():
    grades = STUDIES["seismic"].follow_ups({"D": np.array([0.1, 0.19, 0.3, 0.4, np.nan])})
    assert grades == {"grade": ["low", "moderate", "high", "very high", ""]}


def test_eight_stations_get_a_check_and_similar_cases(real, table):
    stations = real("cases/subsidence_stations_8.csv")
    assert classical_check(stations, "subsidence", {}).frame()["theta_high"][0] == 88
    x = comparable_inputs(stations, table({"采厚": [1.2], "采深": 600, "倾角": 15}))
    nearest = similar_table(stations.cases, x).iloc[0]
    assert (nearest["name"], nearest["q"]) == ("6 Xinwen Nanzhi 3115", 0.54)


@pytest.mark.parametrize("slope", [(20, 12, 0.1, 74, 20, 0), (20, 11, 23, 84, 20, 0)])
def test_bishops_search_is_as_good_as_a_fine_grid_on_steep_slopes(slope):
    unit_weight, cohesion, friction, angle, height, ru = slope
    steps = np.linspace(0.005, 1, 60)
    circles = np.stack(np.meshgrid([0, 0.05, 0.2], steps, steps), axis=-1).reshape(1, -1, 3)
    tangents = np.tan(np.radians([friction, 90 - angle]))
    least = _factors(circles, cohesion / unit_weight / height, *tangents, ru).min()
    assert bishop(*slope) <= 1.001 * least
