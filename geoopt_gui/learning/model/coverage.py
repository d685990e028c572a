"""Whether a case lies among the training cases, in each input and in their combination."""

from dataclasses import dataclass

import numpy as np

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.learning.cases import Cases
from geoopt_gui.learning.parallel import by_row_blocks
from geoopt_gui.learning.training.preprocessing import known_means

MOST_LANDMARKS = 200
MOST_SAMPLED = 1000
# A case is far when its gap to the nearest known case is this many times a wide usual gap.
FAR = 1.5
# Keeps inputs that always moved together from making every small difference look huge.
LEAST_VARIANCE = 1e-3


@dataclass(frozen=True, eq=False)
class Marks:
    """Each is (rows, inputs). `combination` names the inputs that are unusual together."""

    outside: Flags
    combination: Flags
    missing: Flags


@dataclass(frozen=True, eq=False)
class Coverage:
    """Distances are Mahalanobis, over the number inputs, to landmarks among the known cases."""

    low: Floats
    high: Floats
    centre: Floats
    whitening: Floats
    landmarks: Floats
    reach: float

    @classmethod
    def of(cls, cases: Cases) -> "Coverage":
        x = cases.x[cases.trains]
        low, high = np.fmin.reduce(x), np.fmax.reduce(x)
        varies = (high > low) & np.array([not variable.levels for variable in cases.inputs])
        centre = known_means(x)
        centred = np.nan_to_num(x - centre)
        scale = varies / np.where(varies, centred.std(axis=0), 1)
        variances, axes = np.linalg.eigh((centred * scale).T @ (centred * scale) / len(x))
        whitening = scale[:, None] * (axes / np.sqrt(np.abs(variances) + LEAST_VARIANCE)) @ axes.T
        points = np.unique(centred @ whitening, axis=0)
        landmarks, furthest = _spread_out(points)
        sample = points[:: 1 + len(points) // MOST_SAMPLED]
        gaps = _squared_distances(sample, landmarks)
        gaps[gaps < 1e-9] = np.inf
        usual = np.quantile(gaps.min(axis=1), 0.95, method="lower")
        return cls(low, high, centre, whitening, landmarks, max(FAR**2 * usual, 1.01 * furthest))

    def marks(self, x: Floats) -> Marks:
        slack = 1e-9 * np.maximum(np.abs(self.low), np.abs(self.high))
        outside = (x < self.low - slack) | (x > self.high + slack)
        missing = np.isnan(x)
        combination = by_row_blocks(self._unusual_together, np.where(outside, np.nan, x))
        combination[(outside | missing).any(axis=1)] = False
        return Marks(outside, combination, missing)

    def _unusual_together(self, x: Floats) -> Flags:
        """In each far row, the two inputs that part it most from the nearest landmark."""
        points = (x - self.centre) @ self.whitening
        gaps = _squared_distances(self.landmarks, points)
        far = gaps.min(axis=0) > self.reach
        blame = (points[far] - self.landmarks[gaps[:, far].argmin(axis=0)]) ** 2
        result = np.zeros(x.shape, bool)
        result[far] = (blame >= np.sort(blame, axis=1)[:, -2:][:, :1]) & (blame > 1e-12)
        return result


def _spread_out(points: Floats) -> tuple[Floats, float]:
    """Landmarks far from each other, and the largest squared gap from any point to them."""
    if len(points) <= MOST_LANDMARKS:
        return points, 0.0
    chosen, gaps = [], np.full(len(points), np.inf)
    for _landmark in range(MOST_LANDMARKS):
        chosen.append(points[gaps.argmax()])
        gaps = np.minimum(gaps, np.sum((points - chosen[-1]) ** 2, axis=1))
    return np.array(chosen), float(gaps.max())


def _squared_distances(points: Floats, landmarks: Floats) -> Floats:
    """As one matrix product: |p|² - 2p·l + |l|²."""
    left = np.column_stack([points, np.sum(points**2, axis=1), np.ones(len(points))])
    right = np.vstack([-2 * landmarks.T, np.ones(len(landmarks)), np.sum(landmarks**2, axis=1)])
    return left @ right
