import numpy as np
import pandas as pd
import pytest

import geoopt_gui as geo
from geoopt_gui.learning.model.prediction import predict

QUICK = {"iterations": 5, "epochs": 20}


def blasts(rows, seed):
    """Synthetic: a power law with an error of a quarter of the value."""
    generator = np.random.default_rng(seed)
    distance, charge = np.exp(generator.uniform([[3.5], [2]], [[6.5], [5.5]], (2, rows)))
    velocity = 900 * (distance / np.sqrt(charge)) ** -1.6 * generator.lognormal(0, 0.25, rows)
    return pd.DataFrame({"distance": distance, "charge": charge, "v": velocity})


@pytest.fixture(scope="module")
def model():
    return geo.fit(blasts(100, 0), ["v"], **QUICK)


def test_the_width_follows_the_value_and_covers_small_and_large_alike(model):
    new = blasts(2000, 1)
    found = model.predict(new).assign(truth=new.v).sort_values("v")
    assert found.v_low.min() > 0
    lowest, highest = found[:500], found[-500:]
    assert (highest.v_high - highest.v_low).median() > 10 * (lowest.v_high - lowest.v_low).median()
    for quarter in (lowest, highest):
        assert 0.8 < quarter.truth.between(quarter.v_low, quarter.v_high).mean() < 0.99


def test_only_a_target_that_was_never_negative_stops_at_zero(made_up):
    table = made_up(noise=0.5).assign(z=lambda rows: rows.y.clip(0))
    model = geo.fit(table, ["y", "z"], ["a", "b"], **QUICK)
    found = model.predict(table)
    assert [target.low for target in model.trained.cases.targets] == [None, 0]
    assert found.y_low.min() < 0 == found.z_low.min()


def test_a_gap_in_the_cases_and_a_filled_input_widen_the_interval(made_up):
    table = made_up(150, noise=0.1).query("not 1.5 < a < 2.5")
    new = pd.DataFrame({"a": [1.3, 2, 1.3, 1.3], "b": [2, 2, None, 2], "c": [2, 2, 2, None]})
    found = geo.fit(table, ["y"], **QUICK).predict(new)
    known, gap, without_b, without_c = found.y_high - found.y_low
    assert gap > 1.2 * known
    assert without_b > 3 * known
    assert without_c < 1.5 * known


def test_far_outside_there_is_no_interval_and_a_plain_mark(model):
    new = pd.DataFrame({"distance": [200, 700, 3000, 2], "charge": 50})
    with pytest.warns(geo.ProblemWarning, match="Far outside .* distance.* affected: 2"):
        found = model.predict(new)
    assert list(found.outside) == ["", "distance", "distance", "distance"]
    assert list(found.far_outside) == ["", "", "distance", "distance"]
    assert list(found.v_high.isna()) == list(found.v_low.isna()) == [False, False, True, True]


def test_much_closer_than_any_known_blast_is_far_outside():
    table = blasts(60, 2).assign(distance=np.linspace(50, 400, 60))
    table["v"] = 900 * (table.distance / np.sqrt(table.charge)) ** -1.6
    new = pd.DataFrame({"distance": [45, 20, 5], "charge": 50})
    with pytest.warns(geo.ProblemWarning):
        found = geo.fit(table, ["v"], **QUICK).predict(new)
    assert list(found.v_high.isna()) == [False, True, True]


def test_errors_for_ground_movement_and_chances_follow_the_cases_own_interval(model):
    prediction = predict(model.trained, np.array([[50, 150], [400, 20], [9000, 20.0]]))
    estimate = prediction.estimates[0]
    for row in (0, 1):
        reach = estimate.high[row] - estimate.values[row]
        within = np.abs(prediction.errors(row)["v"]) <= reach * (1 + 1e-9)
        assert within.sum() == 91
        assert prediction.chances_above(0, estimate.high[row])[row] == pytest.approx(0.05, abs=0.01)
    assert prediction.errors(2) == {}
    assert np.isnan(prediction.chances_above(0, 5)[2])


def test_a_repeat_of_a_known_case_keeps_the_scatter_of_the_measurements():
    generator = np.random.default_rng(0)
    design = pd.DataFrame([(a, b) for a in range(4) for b in range(4)] * 5, columns=["a", "b"])
    known, again = (design.assign(y=design.a + generator.normal(0, 1, 80)) for _test in range(2))
    found = geo.fit(known, ["y"], ["a", "b"], **QUICK).predict(again)
    assert again.y.between(found.y_low, found.y_high).mean() > 0.83
