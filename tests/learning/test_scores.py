import math

import numpy as np
import pytest

from geoopt_gui.learning.cases import Variable
from geoopt_gui.learning.evaluation.scores import score

NUMBER = Variable("y", "y")


def test_number_scores_worked_by_hand():
    found = score(NUMBER, np.array([1, 2, 6, np.nan]), np.array([2.0, 2, 4, 9]))
    assert found == pytest.approx(
        {
            "rows": 3,
            "rmse": math.sqrt(5 / 3),
            "mae": 1,
            "r2": 1 - 5 / 14,
            "mape": (100 + 100 / 3) / 3,
            "max_relative_error": 100,
            "willmott": 1 - 5 / (9 + 4 + 16),
        }
    )


def test_relative_errors_are_undefined_at_zero():
    found = score(NUMBER, np.array([0.0, 2]), np.array([1.0, 2]))
    assert math.isnan(found["mape"])
    assert math.isnan(found["max_relative_error"])


def test_class_scores_worked_by_hand():
    target = Variable("y", "y", levels=("safe", "fails"), graded=True)
    chances = np.array([[0.9, 0.1], [0.8, 0.2], [0.3, 0.7], [0.6, 0.4]])
    assert score(target, np.array([0.0, 0, 0, 1]), chances) == pytest.approx(
        {
            "rows": 4,
            "accuracy": 0.5,
            "balanced_accuracy": 1 / 3,
            "brier": 2 * (0.01 + 0.04 + 0.49 + 0.36) / 4,
            "auc": 2 / 3,
            "underrated": 0.25,
        }
    )
