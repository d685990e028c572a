"""Rows whose inputs are the same, or so nearly the same that one gives away the other."""

from collections.abc import Callable

import numpy as np

from geoopt_gui.arrays import Flags, Floats, Ints

NEAR = 0.05
"""The root mean square difference, in standard deviations, within which rows are near-copies."""
# Up to here, comparing every pair is quicker than loading SciPy.
MOST_COMPARED = 1000
APART = 1e3


def identical_rows(x: Floats) -> Ints:
    """A number for each row, which rows with the same values share."""
    # Adding zero turns -0.0 into 0.0, so that equal rows have equal bytes.
    plain = np.ascontiguousarray(np.where(np.isnan(x), np.inf, x + 0.0))
    return np.unique(plain.view(f"V{plain.strides[0]}").ravel(), return_inverse=True)[1]


def near_copies(x: Floats, numbers: Flags) -> Ints:
    """A number for each row, which it shares with the first row that it is a near-copy of.

    A copy of a copy does not count, or a densely filled table would become one chain.
    """
    twins = identical_rows(x)
    firsts = np.unique(twins, return_index=True)[1]
    points, leaders = _scaled(x[firsts], numbers), np.full(len(firsts), -1)
    crowded, neighbours = _search(points)
    for row in crowded[np.argsort(firsts[crowded])]:
        if leaders[row] < 0:
            near = neighbours(row)
            leaders[near[leaders[near] < 0]] = row
    return np.where(leaders < 0, np.arange(len(firsts)), leaders)[twins]


def _scaled(x: Floats, numbers: Flags) -> Floats:
    """Near-copies come within 1. Another category, or a gap, sets a row far apart."""
    varies = numbers & (np.fmax.reduce(x) > np.fmin.reduce(x))
    points = x * APART * ~numbers
    for column in np.flatnonzero(varies):
        known = x[~np.isnan(x[:, column]), column]
        # The quartiles keep a few huge values from making all the others look alike.
        low, high = np.quantile(known, [0.25, 0.75])
        spread = min(known.std(), (high - low) / 1.35 or np.inf)
        points[:, column] = (x[:, column] - known.min()) / (NEAR * spread * np.sqrt(varies.sum()))
    return np.nan_to_num(points, nan=-APART)


def _search(points: Floats) -> tuple[Ints, Callable[[int], Ints]]:
    """The rows that may have a neighbour within 1, and what lists a row's neighbours."""
    if len(points) <= MOST_COMPARED:
        return np.arange(len(points)), lambda row: np.flatnonzero(
            np.sum((points - points[row]) ** 2, axis=1) <= 1
        )
    from scipy.spatial import KDTree

    tree = KDTree(points)
    crowded = np.isfinite(tree.query(points, [2], distance_upper_bound=1)[0][:, 0])
    return np.flatnonzero(crowded), lambda row: np.array(tree.query_ball_point(points[row], 1))
