"""How large an error to expect for the case in hand."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.learning.model.distances import nearest_distances
from geoopt_gui.learning.model.steps import InputStep, apply_steps
from geoopt_gui.learning.parallel import by_row_blocks


@dataclass(frozen=True, eq=False)
class ErrorLaw:
    """A power law for the size of a case's error: `scale` × Π (predictor + offset)^power.

    The predictors are those of `error_predictors`. Each is raised to at least its entry in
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

    def chances_above(self, needed: Floats) -> Floats:
        """That a ratio passes each of `needed`. A known error is as likely either way."""
        known = self.ratios[~np.isnan(self.ratios)]
        ratios = np.sort(np.concatenate([known, -known]))
        return (len(ratios) - ratios.searchsorted(needed, "right") + 1) / (len(ratios) + 2)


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

    def for_cases(
        self, coded: Floats, values: Floats, outputs: Floats, missing: Flags, known_site: Flags
    ) -> Floats:
        """The size of error to expect of each of the answers `values`."""

        def distances(block: Floats) -> Floats:
            return nearest_distances(apply_steps(self.steps, block), self.anchors)

        predictors = error_predictors(values, by_row_blocks(distances, coded), outputs)
        gaps = self.missing_effects(missing)
        return self.by_site(known_site, lambda law: law.spreads(predictors, gaps))

    def ends(self, values: Floats, spreads: Floats, known_site: Flags, level: float) -> Floats:
        """(2, rows): the intervals that hold the share `level` of cases."""
        reach = spreads * self.by_site(known_site, lambda law: law.quantile(level))
        floors = np.minimum(values, self.least) / 2 if self.least > 0 else -np.inf
        return np.array([np.maximum(values - reach, floors), values + reach])

    def by_site(self, known_site: Flags, of_law: Callable[[ErrorLaw], Floats | float]) -> Floats:
        """For each row, what its own law gives."""
        by_law = [of_law(law) for law in self.laws]
        return np.where(known_site, by_law[-1], by_law[0])

    def missing_effects(self, missing: Flags) -> Floats:
        return np.sqrt(missing @ self.effects**2)


def error_predictors(values: Floats, distances: Floats, outputs: Floats) -> Floats:
    """(rows, 3): the answer's size, the distance to an anchor, and the committees' scatter.

    `outputs` is (committees, rows, 1).
    """
    return np.column_stack([np.abs(values), distances, outputs[:, :, 0].std(axis=0)])
