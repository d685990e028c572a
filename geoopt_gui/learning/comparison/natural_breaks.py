"""Jenks's natural breaks, found exactly by Fisher's dynamic programme."""

import numpy as np
from numpy.typing import ArrayLike

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError


def natural_breaks(values: ArrayLike, classes: int = 4) -> Floats:
    """The cuts that leave the least squared deviation within the classes. Gaps are skipped.

    Each cut is the smallest value of the class above it.
    """
    every = np.asarray(values, float).ravel()
    points, counts = np.unique(every[np.isfinite(every)], return_counts=True)
    if not 2 <= classes <= len(points):
        message = _("Natural breaks need two or more classes, and a different value for each.")
        raise ProblemError("too-few-values", message)
    centred = points - np.average(points, weights=counts)
    sizes, sums = np.append(0, counts.cumsum()), np.append(0, (counts * centred).cumsum())
    # The least deviation within the classes is the most between them.
    between = np.append(-np.inf, sums[1:] ** 2 / sizes[1:])
    layers = []
    for lower_classes in range(1, classes):
        best, starts = np.full(len(sizes), -np.inf), np.zeros(len(sizes), int)
        # The last class's start never falls as its end rises, so each half bounds the other.
        spans = [(lower_classes + 1, len(points), lower_classes, len(points) - 1)]
        while spans:
            first, last, low, high = spans.pop()
            end = (first + last) // 2
            tried = slice(low, min(high, end - 1) + 1)
            totals = between[tried] + (sums[end] - sums[tried]) ** 2 / (sizes[end] - sizes[tried])
            best[end], starts[end] = totals.max(), low + totals.argmax()
            halves = (first, end - 1, low, starts[end]), (end + 1, last, starts[end], high)
            spans += [half for half in halves if half[0] <= half[1]]
        between = best
        layers.append(starts)
    cuts = [len(points)]
    for starts in reversed(layers):
        cuts.append(starts[cuts[-1]])
    return points[cuts[:0:-1]]
