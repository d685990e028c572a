import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import geoopt_gui as geo
from geoopt_gui.api.library import with_case
from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.ground.imports.panels import read_panels
from geoopt_gui.ground.imports.survey import read_survey
from geoopt_gui.ground.site import Site
from geoopt_gui.ground.surveys.back_analysis import back_analyse
from geoopt_gui.progress import finish
from geoopt_gui.tables.reading import table_from_frame, table_from_text

PANEL = {
    "north": 0,
    "east": 0,
    "strike_azimuth": 90,
    "strike_length": 150,
    "dip_length": 100,
    "depth": 100,
    "dip": 0,
    "thickness": 1,
    "q": 0.7,
    "b": 0.3,
    "tan_beta": 2,
    "s_over_H": 0.1,
    "theta": 90,
}


def test_ground_movement_keeps_the_points_index_and_is_silent_on_good_input():
    points = pd.DataFrame({"east": [0, 75], "north": [100, 50]}, index=["corner", "middle"])
    with warnings.catch_warnings(action="error"):
        found = geo.ground_movement([PANEL], points, azimuth=135)
    assert list(found.columns[:5]) == ["W", "tilt", "curvature", "U", "strain"]
    assert found.loc["corner"].iloc[:5].tolist() == pytest.approx(
        [66.4347, 5.3791, 0.3133, 80.686, 4.7002], abs=5e-4
    )
    worst = geo.ground_movement([PANEL], points).loc["middle"]
    assert worst["strain"] == worst["strain_min"] < worst["strain_max"] < 0
    assert geo.ground_movement([PANEL], points[:0]).empty


def test_ground_movement_warns_and_refuses():
    point = {"north": [100], "east": [0]}
    with pytest.warns(geo.ProblemWarning, match="X is read as north"):
        by_xy = geo.ground_movement([PANEL], {"X": [100], "Y": ["0"]})
    assert by_xy.equals(geo.ground_movement([PANEL], point))
    for arguments, words in [
        (([PANEL], {"north": [1, np.nan], "east": [1, 2]}), "needs a coordinate"),
        (([PANEL], {"north": [1]}), "no column for: east"),
        (([PANEL], point, np.nan), "azimuth"),
        (([PANEL | {"depth": -100}], point), "cannot be -100"),
        (([PANEL | {"q": np.inf}], point), "q"),
        (([PANEL | {"s_lower": "wide"}], point), "not a number"),
        ((pd.DataFrame([PANEL])[:0], point), "no panels"),
    ]:
        with pytest.raises(geo.ProblemError, match=words):
            geo.ground_movement(*arguments)


@pytest.fixture(scope="module")
def survey():
    points = pd.DataFrame({"north": 50.0, "east": np.arange(-60, 210, 10.0)})
    return points.assign(W=geo.ground_movement([PANEL], points)["W"].round())


def test_back_analyse(survey):
    with pytest.warns(geo.ProblemWarning, match="down as positive"):
        fit = geo.back_analyse([PANEL], survey, bounds={"q": (0.5, 1), "s_over_H": 0.1})
    assert fit.parameters["value"].to_dict() == pytest.approx(
        {"q": 0.7, "tan_beta": 2, "s_over_H": 0.1, "theta": 90}, rel=0.002
    )
    assert fit.sum_of_squares == pytest.approx((fit.points["W_residual"] ** 2).sum())
    with pytest.raises(geo.ProblemError, match="cannot be fitted"):
        geo.back_analyse([PANEL], survey, bounds={"depth": (1, 2)})


@pytest.fixture(scope="module")
def analysis(survey):
    panels = read_panels(table_from_frame(pd.DataFrame([PANEL])), True)[0]
    return finish(back_analyse(Site(panels, survey=read_survey(table_from_frame(survey))[0])))


def test_a_case_starts_a_table_without_the_fixed_theta(analysis):
    dataset = with_case(None, analysis)
    row = {it.key: dataset.table.frame[it.header].iloc[0] for it in dataset.roles}
    assert [row[key] for key in ("M", "H", "width", "q", "tan_beta", "s_over_H")] == pytest.approx(
        [1, 100, 100, 0.7, 2, 0.1], rel=0.01
    )
    assert np.isnan(row["theta"]) and np.isnan(row["b"])
    assert len(with_case(dataset, analysis).table.frame) == 2


def test_a_case_follows_the_tables_units_and_kind_of_q(analysis, survey):
    text = "工作面,采厚/mm,采深,下沉率,拐点偏移距/m\na,2000,300,0.5,20\nb,2500,350,0.6,30"
    dataset = Dataset.suggest(table_from_text(text), "subsidence")
    name, *numbers = with_case(dataset, analysis).table.frame.iloc[-1]
    assert name == "P1"
    assert numbers == pytest.approx([1000, 100, survey["W"].max() / 1000, 10, 2], rel=0.01)
    made_up = replace(analysis, survey=replace(analysis.survey, synthetic=True))
    with pytest.raises(geo.ProblemError, match="not mixed"):
        with_case(dataset, made_up)
    assert with_case(None, made_up).table.synthetic
