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
    """A case's spread as `scale` × Π (sign + offset)^power, over the signs of a `Spread`.

    No sign counts as less than its entry in `lowest`, below which nothing was scored. A case that
    repeats a known one thus keeps the scatter of the measurements. `ratios` are the known cases'
    left-out residuals over their own spreads, NaN where there is none. A missing input adds its
    effect, which is stated for a prediction of the `usual_size`.
    """

    scale: float
    lowest: Floats
    offsets: Floats
    powers: Floats
    usual_size: float
    ratios: Floats

    def spreads(self, signs: Floats, missing_effects: Floats) -> Floats:
        signs = np.maximum(signs, self.lowest)
        complete = self.scale * np.prod((signs + self.offsets) ** self.powers, axis=1)
        size = (signs[:, 0] + self.offsets[0]) / (self.usual_size + self.offsets[0])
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
    """What the errors of one number target follow.

    The `anchors` are known cases after the `steps`, which stretch each input by its effect.
    `effects` is how far each input moves the answer. The first of `laws` is for a new site, and the
    last for a known one. A lower limit stays above half of `least`, if that is positive, or of a
    smaller prediction.
    """

    steps: tuple[InputStep, ...]
    anchors: Floats
    effects: Floats
    laws: tuple[ErrorLaw, ...]
    least: float

    def signs(self, coded: Floats, values: Floats, outputs: Floats) -> Floats:
        """For each row: the answer's size, the nearest anchor's distance, and the disagreement."""

        def distances(block: Floats) -> Floats:
            return nearest_distances(apply_steps(self.steps, block), self.anchors)

        return signs_of(values, by_row_blocks(distances, coded), outputs)

    def missing_effects(self, missing: Flags) -> Floats:
        return np.sqrt(missing @ self.effects**2)

    def floors(self, values: Floats) -> Floats:
        return np.minimum(values, self.least) / 2 if self.least > 0 else values - np.inf


def signs_of(values: Floats, distances: Floats, outputs: Floats) -> Floats:
    """`outputs` is (committees, rows, 1)."""
    return np.column_stack([np.abs(values), distances, outputs[:, :, 0].std(axis=0)])
