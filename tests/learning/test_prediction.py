from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import geoopt_gui as geo
from geoopt_gui.learning.evaluation.explanation import (
    principal_components,
    response_curve,
    worst_rows,
)
from geoopt_gui.learning.model.prediction import predict
from geoopt_gui.learning.model.similar import similar_cases
from geoopt_gui.learning.model.spread import ErrorLaw
from geoopt_gui.paths import SAMPLES


def test_a_row_predicts_the_same_alone_as_in_a_batch(made_up):
    model, new = geo.fit(made_up(), ["y"]), made_up(20_000, seed=1)
    alone = pd.concat(model.predict(new.iloc[[row]]) for row in (0, 19_000))
    pd.testing.assert_frame_equal(alone, model.predict(new).iloc[[0, 19_000]], rtol=1e-10)


def test_the_half_width_is_the_conformal_rank():
    law = ErrorLaw(
        1, np.zeros(3), np.ones(3), np.zeros(3), 1, np.array([np.nan, *range(-1, -20, -1)])
    )
    assert law.quantile(0.9) == 18
    assert law.quantile(0.95) == 19
    assert np.isnan(law.quantile(0.96))


def test_intervals_cover_new_cases(made_up):
    new = made_up(2000, noise=0.5, seed=1)
    found = geo.fit(made_up(200, noise=0.5), ["y"]).predict(new, level=0.8)
    assert 0.74 < new.y.between(found.y_low, found.y_high).mean() < 0.88


def test_too_few_rows_for_the_level_give_a_message_and_no_interval(made_up):
    model = geo.fit(made_up(20), ["y"])
    with pytest.warns(geo.ProblemWarning, match="needs 99 scored rows"):
        found = model.predict(made_up(2), level=0.99)
    assert found.y.notna().all()
    assert found[["y_low", "y_high"]].isna().all(axis=None)


def test_values_and_intervals_stay_within_physical_limits():
    table = geo.read_table(SAMPLES / "subsidence.xlsx")
    limited = geo.fit(table, ["theta"], study="subsidence", method="pso-bp", activation="relu")
    model, (target,) = limited.trained, limited.trained.cases.targets
    free = replace(model, cases=replace(model.cases, targets=(replace(target, high=None),)))
    x = model.cases.x.copy()
    x[:, limited.inputs.index("alpha")] = 0
    within, unlimited = (predict(each, x).estimates[0] for each in (model, free))
    assert min(unlimited.values.max(), unlimited.high.max()) > 90 == target.high
    assert within.values.max() == within.high.max() == 90


def test_marks_name_the_input_or_the_combination(made_up):
    table = made_up(60).assign(b=lambda rows: rows.a + rows.b / 20)
    model = geo.fit(table, ["y"], epochs=5)
    new = pd.DataFrame({"a": [2, 2, 1.3, 2], "b": [2.1, 2.1, 2.8, 2.1], "c": [2, 9, 2, None]})
    found = model.predict(new)
    assert list(found.outside) == ["", "c", "a, b", ""]
    assert list(found.missing) == ["", "", "", "c"]
    assert (model.predict(table).outside == "").all()


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_an_absurd_input_is_marked_without_overflow(made_up):
    model = geo.fit(made_up(30), ["y"], epochs=2)
    assert model.predict({"a": 1e300, "b": 2, "c": 2}).outside.item() == "a"


def test_no_known_case_is_marked_in_a_large_table(made_up):
    table = made_up(600)
    model = geo.fit(table, ["y"], method="bp", epochs=2, folds=0)
    assert (model.predict(table).outside == "").all()


@pytest.mark.parametrize("labels", [("None", "强"), (0, 3)])
def test_classes_come_back_as_spelt_with_probabilities(made_up, labels):
    table, new = (
        rows.assign(y=np.array(labels)[(rows.y > 0) * 1]) for rows in (made_up(80), made_up(seed=1))
    )
    found = geo.fit(table, ["y"], classes=["y"]).predict(new)
    chances = found[[f"p_{label}" for label in labels]]
    assert (found.y == new.y).mean() > 0.9
    np.testing.assert_allclose(chances.sum(axis=1), 1)
    assert ((chances.iloc[:, 1] > 0.5) == (found.y == labels[1])).all()


def test_a_text_input_is_a_category(made_up):
    table = made_up(60).assign(rock=["shale", "coal", "sand"] * 20)
    table["y"] += 5 * (table.rock == "coal")
    new = pd.DataFrame({"rock": ["coal", "shale"], "c": 2, "b": 2, "a": 2})
    assert list(geo.fit(table, ["y"]).predict(new).y) == pytest.approx([5, 0], abs=0.3)


def test_explanations_find_the_idle_input_the_slope_and_the_blunder(made_up):
    model = geo.fit(made_up(80), ["y"])
    assert model.importances().loc["y", "c"] < 0.3 < 3 < model.importances().loc["y", "b"]
    values, answers = response_curve(model.trained, 0, 1)
    assert np.polyfit(values, answers, 1)[0] == pytest.approx(-2, abs=0.1)
    table = made_up(80)
    table.loc[11, "y"] += 5
    assert worst_rows(geo.fit(table, ["y"]).trained, 0)[0] == 11
    assert similar_cases(model.trained.cases, table.iloc[4, :3].to_numpy(float))[0][0] == 4


def test_principal_components_match_scikit_learn(made_up):
    from sklearn.decomposition import PCA

    table = made_up().assign(c=lambda rows: rows.a + rows.c / 10)
    model = geo.fit(table, ["y"], method="bp", pca_share=0.9, folds=0, epochs=1)
    x = table[["a", "b", "c"]]
    expected, found = PCA().fit((x - x.mean()) / x.std()), principal_components(model.trained)
    np.testing.assert_allclose(found.shares, expected.explained_variance_ratio_)
    np.testing.assert_allclose(found.loadings.T, expected.components_[:2], atol=1e-9)
