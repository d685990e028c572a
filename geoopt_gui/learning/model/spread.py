"""How large an error to expect for the case in hand."""

import math
from dataclasses import dataclass

import numpy as np

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.learning.model.distances import nearest_distances
from geoopt_gui.learning.model.steps import InputStep, apply_steps
from geoopt_gui.learning.parallel import by_row_blocks


@dataclass(frozen=True, eq=False)
class ErrorLaw:
    """A power law for the size of a case's error: `scale` × Π (predictor + offset)^power.

    The predictors are those of `Spread.predictors`. Each is raised to at least its entry in
    `lowest`, below which nothing was scored, so that a case which repeats a known one keeps the
    scatter of the measurements. `ratios` are the known cases' left-out residuals divided by their
    own spreads, NaN where there is none. A missing input adds its effect, which is stated for a
    prediction of the `usual_size`.
    """

    scale: float
    lowest: Floats
    offsets: Floats
    powers: Floats
    usual_size: float
    ratios: Floats

    def spreads(self, predictors: Floats, missing_effects: Floats) -> Floats:
        predictors = np.maximum(predictors, self.lowest)
        complete = self.scale * np.prod((predictors + self.offsets) ** self.powers, axis=1)
        size = (predictors[:, 0] + self.offsets[0]) / (self.usual_size + self.offsets[0])
        return np.hypot(complete, missing_effects * size ** self.powers[0])

    @property
    def count(self) -> int:
        return int(np.sum(~np.isnan(self.ratios)))

    def quantile(self, level: float) -> float:
        """The ⌈(n + 1)·level⌉-th smallest absolute ratio, or NaN when there are too few."""
        rank = max(math.ceil((self.count + 1) * level - 1e-9), 1)
        return float(np.sort(np.abs(self.ratios))[rank - 1]) if rank <= self.count else math.nan


@dataclass(frozen=True, eq=False)
class Spread:
    """The model of one number target's errors, from which its intervals come.

    `effects` is how far each input moves the answer. `steps` weight each input by its effect, and
    `anchors` are known cases after those steps. The first of `laws` is for a new site, and the last
    for a known one. If `least`, the smallest measured value, is positive, an interval's lower end
    stays above half of it, or above half of the prediction if that is smaller.
    """

    steps: tuple[InputStep, ...]
    anchors: Floats
    effects: Floats
    laws: tuple[ErrorLaw, ...]
    least: float

    def predictors(self, coded: Floats, values: Floats, outputs: Floats) -> Floats:
        """(rows, 3): the answer's size, the distance to an anchor, and the kinds' scatter."""

        def distances(block: Floats) -> Floats:
            return nearest_distances(apply_steps(self.steps, block), self.anchors)

        return error_predictors(values, by_row_blocks(distances, coded), outputs)

    def missing_effects(self, missing: Flags) -> Floats:
        return np.sqrt(missing @ self.effects**2)

    def floors(self, values: Floats) -> Floats:
        return np.minimum(values, self.least) / 2 if self.least > 0 else values - np.inf


def error_predictors(values: Floats, distances: Floats, outputs: Floats) -> Floats:
    """`outputs` is (committees, rows, 1)."""
    return np.column_stack([np.abs(values), distances, outputs[:, :, 0].std(axis=0)])
