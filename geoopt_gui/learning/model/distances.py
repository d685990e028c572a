"""Setting many rows against many points, quickly and in little memory."""

from collections.abc import Callable

import numpy as np

from geoopt_gui.arrays import Floats

NUMBERS_IN_CACHE = 32_768


def squared_distances(rows: Floats, points: Floats) -> Floats:
    """(..., rows, points), as one matrix product: |r|² - 2r·p + |p|²."""

    def widened(x: Floats, first: bool) -> Floats:
        squares = np.vecdot(x, x)[..., None]
        ones = np.ones_like(squares)
        return np.concatenate([x, squares, ones] if first else [-2 * x, ones, squares], axis=-1)

    return widened(rows, True) @ widened(points, False).mT


def nearest_distances(rows: Floats, points: Floats) -> Floats:
    def nearest(part: Floats) -> Floats:
        return points[squared_distances(part, points).argmin(axis=1)]

    # The product above is not exact for a row that lies on a point.
    return np.linalg.norm(rows - by_slices(nearest, rows, len(points)), axis=1)


def distinct_rows(points: Floats) -> Floats:
    """As `np.unique` along axis 0, in a fraction of its time."""
    ordered = points[np.lexsort(points.T[::-1])]
    return ordered[np.append(True, (ordered[1:] != ordered[:-1]).any(axis=1))]


def farthest_points(points: Floats, most: int, near: float = 0.0) -> tuple[list[int], float]:
    """Places of points far from each other, and the largest squared gap from any point to them.

    Fewer than `most` are chosen if every point is already `near` one.
    """
    if len(points) <= most:
        return list(range(len(points))), 0.0
    chosen: list[int] = []
    gaps = np.full(len(points), np.inf)
    while len(chosen) < most and gaps.max() > near**2:
        chosen.append(int(gaps.argmax()))
        gaps = np.minimum(gaps, np.sum((points - points[chosen[-1]]) ** 2, axis=1))
    return chosen, float(gaps.max())


def by_slices(work: Callable[[Floats], Floats], x: Floats, numbers_per_row: int) -> Floats:
    """`work(x)` for work that treats each row alone, on as many rows as fit the cache."""
    step = max(NUMBERS_IN_CACHE // numbers_per_row, 128)
    return np.concatenate([work(x[at : at + step]) for at in range(0, max(len(x), 1), step)])
