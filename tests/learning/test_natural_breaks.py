from itertools import combinations

import numpy as np
import pytest

from geoopt_gui.learning.comparison.natural_breaks import natural_breaks
from geoopt_gui.problems import ProblemError


def within_classes(values, cuts):
    classes = np.digitize(values, cuts)
    return sum(np.var(values[classes == at]) * np.sum(classes == at) for at in set(classes))


@pytest.mark.parametrize("seed", range(24))
def test_no_other_cuts_leave_less_variance(seed):
    random, classes = np.random.default_rng(seed), 2 + seed % 4
    values = random.gamma(1, 5, 14).round(seed % 3) + 1e6 * (seed % 2)
    every = combinations(np.unique(values)[1:], classes - 1)
    least = min(within_classes(values, cuts) for cuts in every)
    cuts = natural_breaks([*values, np.nan], classes)
    assert len(cuts) == classes - 1 and within_classes(values, cuts) == pytest.approx(least)


def test_each_class_needs_a_value_of_its_own():
    assert natural_breaks([3, 1, 1, 2], 3).tolist() == [2, 3]
    with pytest.raises(ProblemError):
        natural_breaks([3, 1, 1, 2], 4)
