"""Whether a case lies among the training cases, in each input and in their combination."""

from dataclasses import dataclass, replace

import numpy as np

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.learning.cases import Cases, Extent
from geoopt_gui.learning.model.distances import distinct_rows, farthest_points, squared_distances
from geoopt_gui.learning.model.steps import known_means
from geoopt_gui.learning.parallel import by_row_blocks

MOST_LANDMARKS = 200
MOST_SAMPLED = 1000
# An input is far outside when it passes an end of its training range by this share of the range.
FAR_OUTSIDE = 0.5
_CLEAR_TREND = 0.3
# A combination is unusual when its gap to a known case is this many times a wide usual gap.
UNUSUAL, USUAL_GAP_SHARE = 1.5, 0.95
# Keeps inputs that always moved together from making every small difference look huge.
LEAST_VARIANCE = 1e-3


@dataclass(frozen=True, eq=False)
class Marks:
    """What sets new cases apart from the training cases, each as (rows, inputs).

    Inputs that are `far` are `outside` too. `combination` names those that are unusual together.
    """

    outside: Flags
    far: Flags
    combination: Flags
    missing: Flags


@dataclass(frozen=True, eq=False)
class Coverage:
    """Where the training cases lie: each input's range, and landmarks among them.

    Distances are Mahalanobis, over the number inputs. A grading standard covers every combination
    within its ranges, and `standard_ends` are theirs, as (2, inputs).
    """

    low: Floats
    high: Floats
    far_low: Floats
    far_high: Floats
    centre: Floats
    whitening: Floats
    landmarks: Floats
    reach: float
    standard_ends: Floats | None = None

    @classmethod
    def of(cls, cases: Cases) -> "Coverage":
        x = cases.x[cases.trains]
        low, high = np.fmin.reduce(x), np.fmax.reduce(x)
        numbers = cases.number_inputs
        varies = (high > low) & numbers
        centre = known_means(x)
        centred = np.nan_to_num(x - centre)
        scale = varies / np.where(varies, centred.std(axis=0), 1)
        variances, axes = np.linalg.eigh((centred * scale).T @ (centred * scale) / len(x))
        whitening = scale[:, None] * (axes / np.sqrt(np.abs(variances) + LEAST_VARIANCE)) @ axes.T
        points = distinct_rows(centred @ whitening)
        chosen, furthest = farthest_points(points, MOST_LANDMARKS)
        landmarks = points[chosen]
        sample = points[:: 1 + len(points) // MOST_SAMPLED]
        gaps = squared_distances(sample, landmarks)
        gaps[gaps < 1e-9] = np.inf
        usual = np.sort(gaps.min(axis=1))[int(USUAL_GAP_SHARE * (len(sample) - 1))]
        reach = max(UNUSUAL**2 * usual, 1.01 * furthest)
        coverage = cls(
            low, high, *_far_ends(cases, low, high, numbers), centre, whitening, landmarks, reach
        )
        return coverage._widened_to_standard(cases) if cases.from_standard else coverage

    @property
    def ends(self) -> Floats:
        """(2, inputs): the values beyond which a case is outside."""
        return np.array([self.low, self.high]) if self.standard_ends is None else self.standard_ends

    def _widened_to_standard(self, cases: Cases) -> "Coverage":
        """A range such as <5 reaches down to 0, or without limit if it has negative values."""
        names = [variable.name for variable in cases.inputs]
        floors = np.where(self.low < 0, -np.inf, 0)
        low = np.where(np.isin(names, cases.open_below), floors, self.low)
        high = np.where(np.isin(names, cases.open_above), np.inf, self.high)
        return replace(
            self,
            far_low=np.minimum(self.far_low, low),
            far_high=np.maximum(self.far_high, high),
            standard_ends=np.array([low, high]),
        )

    def marks(self, x: Floats) -> Marks:
        slack = 1e-9 * np.maximum(np.abs(self.low), np.abs(self.high))
        outside = (x < self.ends[0] - slack) | (x > self.ends[1] + slack)
        missing = np.isnan(x)
        combination = by_row_blocks(self._unusual_together, np.where(outside, np.nan, x))
        combination[(outside | missing).any(axis=1) | (self.standard_ends is not None)] = False
        return Marks(
            outside, outside & ((x < self.far_low) | (x > self.far_high)), combination, missing
        )

    def _unusual_together(self, x: Floats) -> Flags:
        """In each unusual row, the two inputs that part it most from the nearest landmark."""
        points = (x - self.centre) @ self.whitening
        gaps = squared_distances(self.landmarks, points)
        far = gaps.min(axis=0) > self.reach
        blame = (points[far] - self.landmarks[gaps[:, far].argmin(axis=0)]) ** 2
        result = np.zeros(x.shape, bool)
        result[far] = (blame >= np.sort(blame, axis=1)[:, -2:][:, :1]) & (blame > 1e-12)
        return result


def _far_ends(cases: Cases, low: Floats, high: Floats, numbers: Flags) -> tuple[Floats, Floats]:
    """An input that never varied takes the share of its own size.

    A power law soars as an input nears 0. So where an input and a target both spread over decades,
    the share is also taken of the input's logarithm. Where such a target rises as an input falls,
    as vibration does with distance, it is also taken of the input's least value.
    """
    margin = np.where(numbers, FAR_OUTSIDE * np.where(high > low, high - low, np.abs(low)), np.inf)
    far_low, x, y = low - margin, cases.x[cases.trains], cases.y[cases.trains]
    if any(map(_spans_decades, y.T)):
        at = np.array([_spans_decades(column) for column in x.T])
        far_low[at] = np.maximum(far_low[at], low[at] * (low[at] / high[at]) ** FAR_OUTSIDE)
    for target in filter(_spans_decades, y.T):
        at = numbers & np.array([_soars_toward_zero(column, target) for column in x.T])
        far_low[at] = np.maximum(far_low[at], low[at] * (1 - FAR_OUTSIDE))
    return far_low, high + margin


def _soars_toward_zero(values: Floats, target: Floats) -> bool:
    pairs = np.array([values, target])[:, ~np.isnan(values + target)]
    if not pairs.size or pairs.min() <= 0 or not np.ptp(pairs, axis=1).all():
        return False
    return bool(np.corrcoef(np.log(pairs))[0, 1] < -_CLEAR_TREND)


def _spans_decades(values: Floats) -> bool:
    """Whether they are positive, reach over a factor of ten, and crowd toward the low end."""
    it = Extent.of(values)
    return 0 < 10 * it.low < it.high and it.typical < it.low + (it.high - it.low) / 3
