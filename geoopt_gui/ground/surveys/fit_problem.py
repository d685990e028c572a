"""A survey as a least-squares problem in unknowns that are scaled to their bounds."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.ground.surveys.analysis import Interval
from geoopt_gui.ground.surveys.choices import Bounds
from geoopt_gui.ground.surveys.layout import StationLayout, Unknowns
from geoopt_gui.ground.surveys.least_squares import LeastSquares, Optimum
from geoopt_gui.ground.surveys.screening import datum_variances, sigmas, whitened
from geoopt_gui.i18n import _

_BY_RATIO = ("time_factor",)
_SIGMAS_IN_95 = 1.96


@dataclass(frozen=True, eq=False)
class FitProblem:
    """A fit to be made: the `used` readings, their errors, and the unknowns `held` to a prior.

    `sigmas` and `datum` are by component, as `sigmas` and `datum_variances` give them.
    """

    layout: StationLayout
    bounds: Bounds
    used: Flags
    sigmas: Floats = field(default_factory=lambda: np.ones(4))
    datum: Floats = field(default_factory=lambda: np.zeros(4))
    held: Mapping[str, Interval] = field(default_factory=dict)

    @property
    def free(self) -> list[str]:
        return [key for key, (low, high) in self.bounds.items() if low < high]

    @property
    def solver(self) -> LeastSquares:
        return LeastSquares(self._weighted_residuals, _("Fitting the survey"))

    def values_at(self, scaled: Floats) -> dict[str, float]:
        values = {key: float(ends[0]) for key, ends in self.bounds.items()}
        for key, share in zip(self.free, scaled.tolist(), strict=True):
            low, high = self.bounds[key]
            is_ratio = key in _BY_RATIO
            values[key] = low * (high / low) ** share if is_ratio else low + share * (high - low)
        return values

    def scaled(self, values: Unknowns) -> Floats:
        shares = []
        for key in self.free:
            value, low, high = _on_scale(key, values[key], *self.bounds[key])
            shares.append((value - low) / (high - low))
        return np.clip(shares, 0, 1)

    def best_of(self, *starts: Unknowns) -> Optimum:
        return min((self.solver.solve(self.scaled(it)) for it in starts), key=lambda it: it.total)

    def fitted(self, values: Unknowns) -> Floats:
        found = self.layout.modelled(values, self.layout.days)
        return np.broadcast_to(found, self.used.shape)

    def residuals(self, values: Unknowns) -> Floats:
        return np.where(self.used, self.layout.survey.measured - self.fitted(values), np.nan)

    def reweighted(self, start: Floats) -> tuple["FitProblem", Optimum]:
        """With the errors that the residuals show, and solved from `start` on."""
        survey = self.layout.survey
        for _round in range(2):
            residuals = self.residuals(self.values_at(start))
            whiten = partial(whitened, residuals, self.used, survey.has_baseline)
            datum = datum_variances(whiten(np.zeros_like(self.datum)), self.used)
            errors = sigmas(whiten(datum), self.used, survey, len(start))
            problem = replace(self, sigmas=errors, datum=datum)
            start = (fit := problem.solver.solve(start)).x
        return problem, fit

    def _weighted_residuals(self, scaled: Floats) -> Floats:
        values = self.values_at(scaled)
        pulls = []
        for key, prior in self.held.items():
            value, middle, low, high = _on_scale(
                key, values[key], prior.value, prior.low, prior.high
            )
            reach = max(high - middle if value > middle else middle - low, (high - low) / 4, 1e-6)
            pulls.append(_SIGMAS_IN_95 * (value - middle) / reach)
        has_baseline = self.layout.survey.has_baseline
        white = whitened(self.residuals(values), self.used, has_baseline, self.datum)
        return np.append((white / self.sigmas)[self.used], pulls)


def _on_scale(key: str, *values: float) -> list[float]:
    return np.log(values).tolist() if key in _BY_RATIO else list(values)
