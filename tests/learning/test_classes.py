import numpy as np
import pytest
from sklearn import metrics

import geoopt_gui as geo
from geoopt_gui.learning.cases import Variable
from geoopt_gui.learning.evaluation.verdict import _miss, _often_missed
from geoopt_gui.learning.model.head import Head
from geoopt_gui.learning.model.records import ClassRecord

GRADE = Variable("grade", "grade", levels=("none", "light", "strong"), graded=True)


def test_the_verdict_opens_with_a_rare_class_that_is_missed(made_up):
    table = made_up(100).assign(y=lambda rows: np.where(rows.a > 2, "minor", "stable"))
    table.loc[::25, "y"] = "collapse"
    model = geo.fit(table, ["y"], iterations=3, epochs=10)
    assert model.verdicts["y"].startswith("It misses “collapse” in 4 of 4 unseen cases")
    assert "Beats the commonest class" in model.verdicts["y"]
    measured, chances = model.trained.cases.y[:, 0], model.trained.left_out[0]
    recalls = metrics.recall_score(measured, chances.argmax(axis=1), average=None)
    areas = metrics.roc_auc_score(measured, chances, multi_class="ovr", average=None)
    assert list(model.class_scores.recall) == pytest.approx(recalls)
    assert list(model.class_scores.auc) == pytest.approx(areas)
    assert model.scores.auc["y"] == pytest.approx(areas.mean())
    found = model.predict(made_up(500, seed=1))
    assert ((found.y_cautious == "collapse") == (found.p_collapse >= 0.04)).all()
    assert (found.y_cautious == "collapse").sum() > (found.y == "collapse").sum()


def test_the_cautious_reading_climbs_to_the_worst_grade_with_a_real_chance():
    head = Head(np.ones(1), frequencies=np.array([0.5, 0.4, 0.1]))
    chances = np.array([[0.8, 0.15, 0.05], [0.7, 0.25, 0.05], [0.8, 0.08, 0.12], [np.nan] * 3])
    np.testing.assert_array_equal(head.cautious(GRADE, chances), [0, 1, 2, np.nan])


def test_underrating_the_worst_grade_is_named_and_overrating_is_not():
    usual = np.array([[10, 30, 0], [5, 30, 5], [3, 15, 26]])
    cautious = np.array([[5, 30, 5], [1, 25, 14], [0, 6, 38]])
    record = ClassRecord(usual, cautious, np.ones(3))
    assert _often_missed(GRADE, record) == [2]
    assert _miss(GRADE, record, 2) == (
        "It misses “strong” in 18 of 44 unseen cases, so it cannot rule that out. "
        "The cautious reading misses 6, with 19 false alarms instead of 5."
    )
