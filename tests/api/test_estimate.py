from io import StringIO

import numpy as np
import pandas as pd
import pytest

import geoopt_gui as geo
from geoopt_gui.cli import main
from geoopt_gui.learning import pooling

pytestmark = pytest.mark.filterwarnings("ignore::geoopt_gui.problems.ProblemWarning")

KEYS = ["q", "b", "tan_beta", "s_over_H", "theta"]
FACE = {"f": 4.2, "M": 3, "H": 400, "loose_layer": 40, "alpha": 10, "n": 0.9}


def estimated(stations=None, **changes):
    return geo.estimate_parameters(FACE | changes, stations).iloc[0]


def width(row, key="q"):
    return row[f"{key}_high"] - row[f"{key}_low"]


def stations_with(q, **changes):
    return pd.DataFrame(FACE | {"H": 380 + 5 * np.arange(len(q)), "q": q} | changes)


def test_with_no_station_the_interval_is_wider_than_the_typical_range():
    row, typical = estimated(), geo.classical_check(FACE, "subsidence").iloc[0]
    for key in KEYS:
        low, high = typical[f"{key}_low"], typical[f"{key}_high"]
        assert row[f"{key}_low"] < low < row[key] < high < row[f"{key}_high"]
        assert row[f"{key}_basis"] == "prior"
    assert estimated(alpha=0)[["theta_low", "theta", "theta_high"]].tolist() == [90, 90, 90]


def test_the_prior_has_no_jump_and_takes_a_named_class():
    sweep = geo.estimate_parameters(pd.DataFrame(FACE | {"f": np.arange(1, 10, 0.01)}))
    assert sweep["q"].is_monotonic_decreasing and sweep["q"].diff().abs().max() < 0.003
    named = geo.estimate_parameters({"覆岩岩性": ["软弱", "坚硬", None], "采深": 400, "倾角": 5})
    assert named["q"][:2].tolist() == pytest.approx([0.925, 0.405], abs=0.001)
    assert width(named.iloc[2]) > 1.4 * width(named.iloc[0])


def test_each_station_pulls_and_narrows_but_no_faster_than_the_scatter_allows():
    q = 0.9 + 0.03 * np.array([0, 1, -1, 0.5, -0.5, 1.2, -1.2, 0])
    rows = [estimated(stations_with(q[:count])) for count in (0, 1, 3, 8)]
    assert np.all(np.diff([row["q"] for row in rows]) > 0)
    assert np.all(np.diff([width(row) for row in rows]) < 0)
    assert rows[-1]["q"] == pytest.approx(0.9, abs=0.02) and width(rows[-1]) > 3.29 * q.std()
    assert rows[-1][["b", "b_low", "b_basis"]].equals(rows[0][["b", "b_low", "b_basis"]])
    assert width(estimated(stations_with(0.9 + 5 * (q - 0.9)))) > 2 * width(rows[-1])
    copies = pd.concat([stations_with(q[:1])] * 8)
    assert estimated(copies).equals(rows[1])


def test_the_more_alike_station_counts_for_more():
    stations = stations_with([0.6, 0.62, 0.9, 0.88], H=[150, 160, 800, 820])
    assert estimated(stations, H=155)["q"] < 0.7 < 0.8 < estimated(stations, H=810)["q"]


def test_leaving_out_in_closed_form_equals_leaving_out():
    random = np.random.default_rng(0)
    known, deviations = random.normal(size=(6, 2)), random.normal(size=6)
    slow = [
        pooling.pooled(np.delete(known, k, 0), np.delete(deviations, k), known[[k]]).quantile(0.8)
        for k in range(6)
    ]
    fast = pooling.left_out(known, deviations).quantile(0.8)
    np.testing.assert_allclose(fast, np.ravel(slow), atol=1e-4)


def test_pooling_equals_a_gaussian_process_solved_directly():
    known, deviations = np.array([[0.0], [0.5], [2]]), np.array([0.3, -0.2, 1])
    mixture = pooling.pooled(known, deviations, np.array([[1.0]]))
    places = np.append(known, 1)
    likeness = np.exp(-(np.subtract.outer(places, places) ** 2) / 2)
    covariance = 0.7**2 + 0.15**2 * likeness + 0.15**2 * np.eye(4)
    weights = np.linalg.solve(covariance[:3, :3], covariance[3, :3])
    assert mixture.means[0, 0] == pytest.approx(weights @ deviations)
    assert mixture.sds[0, 0] ** 2 == pytest.approx(covariance[3, 3] - weights @ covariance[3, :3])


def test_a_model_takes_over_only_where_it_is_better():
    random = np.random.default_rng(1)
    depth, f = random.uniform(350, 450, 24), random.uniform(2, 8, 24)
    q = 0.3 + (depth - 350) / 160 + random.normal(0, 0.005, 24)
    stations = pd.DataFrame({"f": f, "H": depth, "q": q})
    found = geo.estimate_parameters({"f": 5, "H": [430, 900, None]}, stations)
    assert found["q_basis"].tolist() == ["model", "stations", "stations"]
    assert found["q"][0] == pytest.approx(0.8, abs=0.02)
    without_depth = geo.estimate_parameters({"f": 5}, stations)
    assert without_depth["q"][0] == pytest.approx(found["q"][2])
    assert without_depth.attrs["notes"][-1].endswith("for a face that gives all of f, H.")


def test_the_formulas_in_p():
    row = estimated(P=0.5, f=None)
    expected = [0.7, 0.3258, 0.962 * (1.625 + 1.28), 83.2]
    assert row[[f"{key}_formula" for key in KEYS if key != "s_over_H"]].tolist() == pytest.approx(
        expected
    )
    assert estimated(P=0.5, repeated="重复采动")["q_formula"] == pytest.approx(0.84, abs=0.002)


@pytest.mark.parametrize("change", [{"H": "deep"}, {"alpha": 120}, {"M": "3 kPa"}])
def test_a_value_that_cannot_be_used_is_refused(change):
    with pytest.raises(geo.ProblemError):
        estimated(**change)


def test_the_check_command_gives_the_same_estimate(tmp_path, capsys):
    stations = stations_with([0.88, 0.92])
    stations.to_csv(tmp_path / "stations.csv", index=False)
    pd.DataFrame([FACE]).to_csv(tmp_path / "face.csv", index=False)
    main(["check", f"{tmp_path}/face.csv", "--known", f"{tmp_path}/stations.csv"])
    printed = pd.read_csv(StringIO(capsys.readouterr().out)).iloc[0]
    expected = estimated(stations)[["q", "q_low", "q_high"]].tolist()
    found = printed[["q_estimate", "q_estimate_low", "q_estimate_high"]].tolist()
    assert found == pytest.approx(expected, abs=1e-4)
