"""Bounded least squares that resists blunders, and how closely the data hold each unknown."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.optimize import least_squares
from scipy.special import stdtrit

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.progress import Job, Progress

_TRIALS, _STARTS = 120, 4
_BLUNDER_SIGMAS = 4.5
_MAD_TO_SIGMA = 1.4826
_CONFIDENCE = 0.95
_LEAST_SIGMA = 1.0


@dataclass(frozen=True, eq=False)
class Fitting:
    """`misfit` takes the unknowns, each scaled to lie between 0 and 1, and gives mm."""

    misfit: Callable[[Floats], Floats]
    text: str

    def best(self, guess: Floats, size: float) -> Job[tuple[Floats, Flags]]:
        """The solution, and the blunders that it leaves out.

        `guess` is NaN where there is none. `size` is that of the larger measurements.
        """
        trials = np.random.default_rng(0).random((_TRIALS, len(guess)))
        trials = np.where(np.isnan(guess), trials, guess)
        costs = []
        for trial in trials:
            yield Progress(0.0, self.text)
            costs.append(abs(self.misfit(trial)).sum())
        fits = []
        for done, start in enumerate(trials[np.argsort(costs)[:_STARTS]]):
            yield Progress(done / _STARTS, self.text)
            fits.append(_solve(self.misfit, start, loss="soft_l1", f_scale=size / 50))
        robust = min(fits, key=lambda fit: fit.cost)

        spare = max(len(robust.fun) - len(guess), 1)
        sigma = _MAD_TO_SIGMA * np.median(np.sort(abs(robust.fun))[-spare:])
        blunders = abs(robust.fun) > max(_BLUNDER_SIGMAS * sigma, size / 20)
        return _solve(self.without(blunders).misfit, robust.x).x, blunders

    def without(self, left_out: Flags) -> "Fitting":
        return Fitting(lambda scaled: self.misfit(scaled)[~left_out], self.text)

    def intervals(self, best: Floats) -> Job[Floats]:
        """(unknowns, 2): how far each can go, the others following, before the fit is worse."""
        fit = _solve(self.misfit, best)
        least, allowed = 2 * fit.cost, _allowed_rise(fit.fun, len(best))
        information = fit.jac.T @ fit.jac + allowed * np.eye(len(best))
        straight = np.sqrt(allowed * np.diag(np.linalg.inv(information)))
        ends = np.empty((len(best), 2))
        for unknown, side in np.ndindex(ends.shape):
            yield Progress((2 * unknown + side) / ends.size, self.text)
            step = min(0.8 * float(straight[unknown]), 0.05) * (1 if side else -1)
            ends[unknown, side] = self._walk(best, unknown, step, least, allowed)
        return ends

    def _walk(self, best: Floats, unknown: int, step: float, least: float, allowed: float) -> float:
        """Follow the valley out from the best fit, which a straight-line estimate would miss."""
        others, inside, level = np.delete(best, unknown), best[unknown], 0.0
        while True:
            value = min(max(inside + step, 0), 1)
            fit = _solve(
                lambda rest, value=value: self.misfit(np.insert(rest, unknown, value)), others
            )
            reached = math.sqrt(max(2 * fit.cost - least, 0) / allowed)
            if reached >= 1:
                return inside + (value - inside) * (1 - level) / (reached - level)
            if value in (0, 1):
                return value
            others, inside, level = fit.x, value, reached
            step = float(np.clip(step * (2 if reached < 0.5 else 0.7), -0.2, 0.2))
            step = math.copysign(max(abs(step), abs(value - best[unknown]) / 4, 1e-6), step)


@dataclass(frozen=True, eq=False)
class _Fit:
    x: Floats
    fun: Floats
    jac: Floats
    cost: float


def _solve(misfit: Callable[..., Floats], start: Floats, **loss: object) -> _Fit:
    if not len(start):
        left = misfit(start)
        return _Fit(start, left, np.empty((len(left), 0)), float(left @ left) / 2)
    fit = least_squares(misfit, start, bounds=(0, 1), ftol=1e-5, max_nfev=60, **loss)
    return _Fit(fit.x, fit.fun, fit.jac, fit.cost)


def _allowed_rise(residuals: Floats, unknowns: int) -> float:
    """In Σv². Neighbouring points that err alike count as fewer points."""
    spare, total = max(len(residuals) - unknowns, 1), float(residuals @ residuals)
    alike = np.clip(residuals[1:] @ residuals[:-1] / max(total, 1e-12), 0, 0.9)
    variance = max(total / spare * (1 + alike) / (1 - alike), _LEAST_SIGMA**2)
    return variance * stdtrit(spare, (1 + _CONFIDENCE) / 2) ** 2
