import warnings

import numpy as np
import pandas as pd
import pytest

import geoopt_gui as geo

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
