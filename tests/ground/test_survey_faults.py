"""Lost, reset and swapped pegs, units and signs, and what cannot be read."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from geoopt_gui.ground.imports.survey.reading import read_station, station_of
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import finish
from geoopt_gui.tables.formats.frames import FrameSheet
from geoopt_gui.tables.formats.text import sheet_from_text
from scripts.synthetic_station import MINING, made_station

MADE = made_station(days=(0, 100, 160, 250, 440))


def read(*lines):
    return finish(read_station(station_of("", [sheet_from_text("\n".join(lines))])))


def read_frame(frame, **choices):
    reading = finish(read_station(station_of("", [FrameSheet.of(frame)]).with_choices(**choices)))
    order = [reading.survey.names.index(name) for name in MADE.names]
    return reading.survey.measured[:, order], {it.code: str(it) for it in reading.problems}


def of(frame, name, first=0, last=None):
    return (frame["point"] == name) & frame["date"].isin(MADE.dates[first:last])


@settings(max_examples=12, deadline=None, derandomize=True)
@given(
    st.sampled_from(
        [("W", 1), ("下沉值(mm)", 1), ("W", 1e-3), ("累计沉降/cm", 0.1), ("下沉量m", 1e-3)]
    ),
    st.sampled_from([1, -1]),
    st.floats(100, 9000),
)
def test_any_sign_and_unit_of_subsidence(kind, sign, deepest):
    (header, scale), expected = kind, np.array([-0.01, 0.4, 1, 0.2]) * deepest
    reading = read(
        f"距离,{header}", *(f"{25 * k},{it * sign * scale}" for k, it in enumerate(expected))
    )
    np.testing.assert_allclose(reading.survey.measured[0, :, 0], expected)
    (understood,) = (it.message for it in reading.problems if it.code == "survey-subsidence")
    assert ("down as negative" in understood) == (sign < 0)
    assert ("in m," in understood) == (scale == 1e-3)


@pytest.mark.parametrize(
    "lines",
    [
        ["点号,X,Y,首次高程,末次高程", "a,10,20,50.5,50.4", "b,30,40,51,49.8"],
        ["point,north,east,2024-09-01,2023-01-05", "a,10,20,50.4,50.5", "b,30,40,49.8,51"],
        ["point,north,east,2023-01-05,2024-09-01", "a,10,20,-80,-80.1", "b,30,40,-80,-81.2"],
        [
            "point,north,east,W 2023-06-05 (mm),W 2024-09-01 (mm)",
            "a,10,20,7,100",
            "b,30,40,90,1200",
        ],
        ["point,north,east,Z1,Z0", "a,10,20,50.4,50.5", "b,30,40,49.8,51"],
        ["ID,X1,Y1,H1,X2,Y2,H2", "a,10,20,50.5,10,20,50.4", "b,30,40,51,30,40,49.8"],
        ["点号,X,Y,高程,累计下沉/mm,本次下沉/mm", "a,10,20,50.4,100,3", "b,30,40,49.8,1200,8"],
        ["point,north,east,W,W_published_fit", "a,10,20,10 cm,7", "b,30,40,1.2 m,9"],
        ["point;north;east;W (m)", "a;10;20;0,1", "b;30;40;1,2"],
    ],
)
def test_small_tables(lines):
    survey = read(*lines).survey
    assert survey.positions.tolist() == [[20, 10], [40, 30]]
    np.testing.assert_allclose(survey.measured[-1, :, 0], [100, 1200])
    assert np.isnan(survey.measured[..., 1:]).all()


def test_taped_spacings_give_distances_and_movement():
    survey = read(
        "点号,2023.5.4,,2023.9.1,",
        ",高程,间距,高程,间距",
        "A1,50,,49.9,",
        "A2,50,25,49.5,25.02",
        "A3,50,20,49.0,19.95",
    ).survey
    assert survey.distances.tolist() == [0, 25, 45]
    np.testing.assert_allclose(survey.measured[-1, :, 3], [0, 20, -30], atol=1e-6)


def test_lost_and_unreadable_cells_are_gaps_and_are_named():
    frame = MADE.frame().astype({"elevation": object})
    frame.loc[of(frame, "Q7", 3), "elevation"] = "破坏"
    frame.loc[of(frame, "Q9", 2, 3), "elevation"] = "861.2.3"
    frame.loc[of(frame, "Z3", 4), "elevation"] = 0
    measured, said = read_frame(frame)
    gaps = np.argwhere(np.isnan(measured[..., 0])).tolist()
    assert gaps == [[2, 8], [3, 6], [4, 6], [4, MADE.names.index("Z3")]]
    assert said["not-a-number"].startswith(f"E{2 * len(MADE.names) + 10}: “861.2.3”")


def test_swapped_pegs_and_another_grid_are_mended():
    frame = MADE.frame()
    one, other = of(frame, "Q14", 2, 3), of(frame, "Q15", 2, 3)
    frame.loc[one, "point"], frame.loc[other, "point"] = "Q15", "Q14"
    frame.loc[frame["date"] == MADE.dates[3], "east"] += 38e6
    last = frame["date"] == MADE.dates[4]
    frame.loc[last, ["north", "east"]] = frame.loc[last, ["east", "north"]].to_numpy()
    measured, said = read_frame(frame)
    np.testing.assert_allclose(measured, read_frame(MADE.frame())[0], atol=1e-3)
    assert {"swapped-pegs", "other-grid"} <= said.keys()


def test_a_survey_with_a_mistyped_year_does_not_become_the_first():
    frame = MADE.frame().replace({MADE.dates[3]: MADE.dates[3].replace(year=2023)})
    measured, said = read_frame(frame)
    np.testing.assert_allclose(measured[..., 0], MADE.subsidence[[0, 1, 2, 4]], atol=1e-3)
    assert "2023-01-09" in said["misdated"]


def test_totals_that_restart_on_each_sheet_change_nothing():
    frame = MADE.frame()
    frame["累计下沉"] = np.where(frame["date"] > MADE.dates[2], 0, MADE.subsidence.ravel())
    frame.loc[of(frame, "Q13", 3), "elevation"] -= 0.06
    measured, said = read_frame(frame)
    assert measured[-1, 12, 0] == pytest.approx(MADE.subsidence[-1, 12] + 60)
    assert "other-totals" in said and "reset-peg" not in said


@pytest.mark.parametrize("how", ["upward", "lower", "after a gap", "renamed", "remark", "late"])
def test_a_peg_that_is_set_again_carries_on(how):
    frame = MADE.frame().assign(remark="")
    later = of(frame, "Q13", 2)
    frame.loc[later, "elevation"] += 0.9 if how == "upward" else -0.7
    if how == "renamed":
        frame.loc[later, "point"] = "Q13′"
    if how == "remark":
        frame.loc[of(frame, "Q13", 2, 3), "remark"] = "重设"
    if how in ("after a gap", "late"):
        frame = frame[~of(frame, "Q13", how != "late", 2)]
    measured, said = read_frame(frame)
    np.testing.assert_allclose(measured[2:, 12, 0], MADE.subsidence[2:, 12], atol=15)
    assert np.abs(np.delete(measured[..., 0] - MADE.subsidence, 12, axis=1)).max() < 1e-3
    assert "Q13" in said["late-pegs" if how == "late" else "reset-peg"]


@pytest.mark.parametrize("change", [0.4, -0.4])
def test_a_peg_that_is_set_again_on_the_last_date_unless_it_is_restored(change):
    frame = MADE.frame()
    frame.loc[of(frame, "Q13", 4), "elevation"] += change
    measured, said = read_frame(frame)
    assert measured[-1, 12, 0] == pytest.approx(MADE.subsidence[-1, 12], abs=15)
    assert "Q13" in said["reset-peg"]
    measured, said = read_frame(frame, restored=(("Q", "Q13"),))
    assert measured[-1, 12, 0] == pytest.approx(MADE.subsidence[-1, 12] - 1000 * change)


@pytest.mark.parametrize("width", [60, 320])
def test_a_trough_between_distant_pegs_is_no_reset(width):
    made = made_station(MINING | {"depth": 120, "dip_length": width}, days=(0, 90, 130), spacing=46)
    assert "reset-peg" not in {it.code for it in read(made.frame().to_csv(index=False)).problems}


@pytest.mark.parametrize(
    ("lines", "code", "place"),
    [
        (["north,east,elevation", "1,2,50", "3,4,51"], "missing-column", ""),
        (["a,b", "1,2"], "no-survey", ""),
        (["distance,W (kPa)", "0,5", "25,90"], "foreign-unit", "B2"),
        (["distance,W", "0,5 bar", "25,90 bar"], "not-a-number", "B2"),
        (["point,3/4/2023,5/6/2023", "A1,0,5", "A2,0,90"], "bad-date", "B2"),
        (["point,2023.2.30,2023.3.30", "A1,0,5", "A2,0,90"], "bad-date", "B2"),
        (["point,23/05/04,23/06/04", "A1,0,5", "A2,0,90"], "bad-date", "B2"),
        (["point,W", "1,5", "2,90", "point,W", "1,50", "2,900"], "rival-table", "B5"),
        (["distance,W", *(f"{k},5" for k in range(5001))], "too-large", ""),
    ],
)
def test_what_cannot_be_read_is_refused_by_cell(lines, code, place):
    with pytest.raises(ProblemError) as refusal:
        read(*lines)
    assert (refusal.value.problem.code, refusal.value.problem.place) == (code, place)
