"""Bounded least squares, and how closely the data hold each unknown."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import least_squares

from geoopt_gui.arrays import Floats
from geoopt_gui.progress import Job, Progress

_TRIALS, _STARTS = 40, 3
_NEARLY_STRAIGHT = 0.15
_SHORTEST_RETRY = 0.005


@dataclass(frozen=True, eq=False)
class Optimum:
    """Where a fit ended, with the Jacobian of its residuals and the sum of their losses."""

    x: Floats
    jacobian: Floats
    total: float

    def covariance(self) -> Floats:
        """An unknown that the data do not touch gets the width of its bounds."""
        information = self.jacobian.T @ self.jacobian + np.eye(len(self.x))
        return np.asarray(np.linalg.inv(information), float)


@dataclass(frozen=True, eq=False)
class LeastSquares:
    """A least-squares problem, whose unknowns are each scaled to lie between 0 and 1."""

    residuals: Callable[[Floats], Floats]
    text: str

    def solve(self, start: Floats, **loss: object) -> Optimum:
        if not len(start):
            left = self.residuals(start)
            return Optimum(start, np.empty((len(left), 0)), float(left @ left))
        start = np.clip(start, 1e-6, 1 - 1e-6)
        fit = least_squares(
            self.residuals, start, bounds=(0, 1), ftol=1e-5, max_nfev=60, x_scale="jac", **loss
        )
        return Optimum(fit.x, fit.jac, 2 * fit.cost)

    def robust(self, guess: Floats, spread: Floats, scale: float) -> Job[Optimum]:
        """From `guess` and the best trials around it. Residuals beyond `scale` count for less."""
        steps = np.random.default_rng(0).standard_normal((_TRIALS, len(guess)))
        trials, costs = np.clip(guess + spread * steps, 0, 1), []
        for trial in trials:
            yield Progress(0.0, self.text)
            costs.append(abs(self.residuals(trial)).sum())
        fits = []
        for done, start in enumerate([guess, *trials[np.argsort(costs)[: _STARTS - 1]]]):
            yield Progress(done / _STARTS, self.text)
            fits.append(self.solve(start, loss="soft_l1", f_scale=scale))
        return min(fits, key=lambda fit: fit.total)

    def intervals(self, fit: Optimum, allowed: float, wanted: Sequence[int]) -> Job[Floats]:
        """(unknowns, 2): how far each can go, the others following, before the sum of squares has
        risen by `allowed`. Those that are not `wanted` stay at their values.
        """
        covariance, ends = fit.covariance(), np.column_stack([fit.x, fit.x])
        for done, unknown in enumerate(wanted):
            shift = covariance[unknown] * math.sqrt(allowed / covariance[unknown, unknown])
            for side, sign in enumerate((-1, 1)):
                yield Progress((done + side / 2) / len(wanted), self.text)
                if self._is_straight(fit, sign * shift, allowed):
                    ends[unknown, side] += sign * shift[unknown]
                else:
                    step = sign * min(0.8 * float(shift[unknown]), 0.05)
                    ends[unknown, side] = yield from self._walk(fit, unknown, step, allowed)
        return ends

    def _is_straight(self, fit: Optimum, shift: Floats, allowed: float) -> bool:
        end = fit.x + shift
        if ((end < 0) | (end > 1)).any():
            return False
        return (
            abs((self.residuals(end) ** 2).sum() - fit.total - allowed) < _NEARLY_STRAIGHT * allowed
        )

    def _with_fixed(self, unknown: int, value: float) -> "LeastSquares":
        return LeastSquares(lambda at: self.residuals(np.insert(at, unknown, value)), self.text)

    def _walk(self, fit: Optimum, unknown: int, step: float, allowed: float) -> Job[float]:
        """Follow the valley out from the best fit, which a straight-line estimate would miss."""
        best = fit.x[unknown]
        others, inside, level = np.delete(fit.x, unknown), best, 0.0
        while True:
            yield Progress(0.5, self.text)
            value = min(max(inside + step, 0), 1)
            found = self._with_fixed(unknown, value).solve(others)
            reached = math.sqrt(max(found.total - fit.total, 0) / allowed)
            if reached > level + 1 and abs(step) > _SHORTEST_RETRY:
                # After too long a step in a curved valley, the others may not find its floor again.
                step /= 2
                continue
            if reached >= 1:
                return inside + (value - inside) * (1 - level) / (reached - level)
            if value in (0, 1):
                return value
            others, inside, level = found.x, value, reached
            step = float(np.clip(step * (2 if reached < 0.5 else 0.7), -0.2, 0.2))
            step = math.copysign(max(abs(step), abs(value - best) / 4, 1e-6), step)
