"""Which unknowns a survey determines, within what, and the holding of those that it does not."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import compress

import numpy as np
from scipy.special import stdtrit

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.ground.surveys.analysis import FittedValue, Interval
from geoopt_gui.ground.surveys.fit_problem import FitProblem
from geoopt_gui.ground.surveys.layout import Unknowns
from geoopt_gui.ground.surveys.least_squares import Optimum
from geoopt_gui.ground.surveys.unknowns import UNKNOWNS, unknown, widest_bounds
from geoopt_gui.progress import Job, within

_CONFIDENCE = 0.95
_ON_BOUND = 1e-3
_DEPENDENT = 0.3
_WIDE_OPEN = 0.5
"""Of the estimate's interval. A survey that leaves more than this adds little to it."""


def judge(
    problem: FitProblem,
    fit: Optimum,
    misfits: Flags,
    priors: Mapping[str, Interval],
    doubted: Collection[str],
) -> Job[dict[str, FittedValue]]:
    """Each unknown's value and interval. One that is not determined is held to its prior, if any.

    The `doubted` ones count as undetermined however closely the readings hold them.
    """
    free = problem.free
    allowed = stdtrit(max(problem.used.sum() - len(free), 1), (1 + _CONFIDENCE) / 2) ** 2
    own = yield from within(problem.solver.intervals(fit, allowed, range(len(free))), 0, 0.5)
    # The intervals cover the answer without the misfits too.
    shifts = _spanning(np.zeros(len(free)), _without_misfits(problem, fit, misfits) - fit.x)
    lifted = yield from within(_with_bounds_lifted(problem, fit, allowed), 0.5, 0.7)
    own = _spanning(np.clip(own + shifts, 0, 1), *lifted)
    determined = [key for key in _determined(problem, fit, own) if key not in doubted]

    lows, values, highs = map(problem.values_at, (own[:, 0], fit.x, own[:, 1]))
    held = {key: priors[key] for key in free if key in priors and key not in determined}
    best, ends = fit.x, own.copy()
    if held:
        holding, places = replace(problem, held=held), list(map(free.index, held))
        found = holding.best_of(values, values | {key: it.value for key, it in held.items()})
        drawn = yield from within(holding.solver.intervals(found, allowed, places), 0.7, 1)
        best = _with_vaguest_fixed(holding, found.x, lows, highs)
        ends[places] = np.clip(drawn + shifts, 0, 1)[places]

    results = {key: FittedValue(it, it, it, fixed=True) for key, it in values.items()}
    finals = [problem.values_at(it) for it in (best, *_spanning(ends, best).T)]
    for key, on_bound in zip(free, _is_on_bound(best).tolist(), strict=True):
        value, low, high = (it[key] for it in finals)
        flags = False, on_bound, key in determined, key in held
        results[key] = FittedValue(value, low, high, *flags, lows[key], highs[key])
    return results


def _determined(problem: FitProblem, fit: Optimum, ends: Floats) -> list[str]:
    lows, values, highs = map(problem.values_at, (ends[:, 0], fit.x, ends[:, 1]))
    is_clear = (ends[:, 0] > 0) & (ends[:, 1] < 1) & ~_leaning_on_a_bound(fit)
    return [
        key
        for key in compress(problem.free, is_clear)
        if (highs[key] - lows[key]) / 2 <= unknown(key).tolerance(values[key], problem.layout.depth)
    ]


def _with_vaguest_fixed(
    problem: FitProblem, start: Floats, lows: Unknowns, highs: Unknowns
) -> Floats:
    """Set the unknown of which the survey knows least to its estimate, and let the others follow.

    Along a valley that the survey cannot tell apart, the lowest point is only noise.
    """
    openness = {
        key: (highs[key] - lows[key]) / max(prior.high - prior.low, 1e-9)
        for key, prior in problem.held.items()
        if lows[key] <= prior.value <= highs[key]
    }
    key = max(openness, key=openness.__getitem__, default="")
    if not key or openness[key] < _WIDE_OPEN:
        return start
    value = problem.held[key].value
    fixed = replace(problem, bounds=problem.bounds | {key: (value, value)})
    values = problem.values_at(start)
    found = fixed.best_of(values, values | {name: it.value for name, it in problem.held.items()})
    return problem.scaled(fixed.values_at(found.x))


def _without_misfits(problem: FitProblem, fit: Optimum, misfits: Flags) -> Floats:
    used = problem.used & ~misfits
    if misfits.any() and 2 * used[..., 0].sum() > problem.used[..., 0].sum():
        _problem, fit = replace(problem, used=used).reweighted(fit.x)
    return fit.x


def _with_bounds_lifted(problem: FitProblem, fit: Optimum, allowed: float) -> Job[list[Floats]]:
    """The ends of the intervals if the bounds that the fit meets were as wide as they can be."""
    bounded = compress(problem.free, _is_on_bound(fit.x))
    if not (lifted := {key: widest_bounds(key) for key in bounded if key in UNKNOWNS}):
        return []
    wider = replace(problem, bounds=problem.bounds | lifted)
    found = wider.best_of(problem.values_at(fit.x))
    ends = yield from wider.solver.intervals(found, allowed, range(len(fit.x)))
    return [problem.scaled(wider.values_at(end)) for end in ends.T]


def _leaning_on_a_bound(fit: Optimum) -> Flags:
    """The unknowns that would change if one that sits on its bound could."""
    covariance = fit.covariance()
    sds = np.sqrt(np.diag(covariance))
    is_tied = abs(covariance / np.outer(sds, sds)) > _DEPENDENT
    return np.asarray(is_tied[:, _is_on_bound(fit.x)].any(axis=1))


def _is_on_bound(scaled: Floats) -> Flags:
    return np.minimum(scaled, 1 - scaled) < _ON_BOUND


def _spanning(ends: Floats, *others: Floats) -> Floats:
    every = np.column_stack([ends, *others])
    return np.column_stack([every.min(axis=1), every.max(axis=1)])
