"""The known cases that most resemble a new one. No model is needed."""

import numpy as np

from geoopt_gui.arrays import Floats, Ints
from geoopt_gui.learning.cases import Cases


def similar_cases(cases: Cases, case: Floats, count: int = 5) -> tuple[Ints, Floats]:
    """Their places in `cases`, nearest first, and their distances.

    A distance is the root mean square difference, in standard deviations, over the inputs that
    `case` gives. Another category, or a gap in the known case, counts as one deviation.
    """
    given = ~np.isnan(case) & ~np.isnan(cases.x).all(axis=0)
    if not given.any():
        return np.empty(0, np.int64), np.empty(0)
    x = cases.x[:, given]
    spread = np.nanstd(x, axis=0)
    differences = (x - case[given]) / np.where(spread > 1e-12, spread, np.inf)
    is_category = ~cases.number_inputs[given]
    differences = np.where(is_category, x != case[given], np.nan_to_num(differences, nan=1.0))
    distances = np.sqrt(np.mean(differences**2, axis=1))
    nearest = np.argsort(distances, kind="stable")[:count]
    return nearest, distances[nearest]
