"""Which unknowns a survey determines, within what, and the holding of those that it does not."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from scipy.special import stdtrit

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.ground.surveys.analysis import FittedValue, Interval, Settling
from geoopt_gui.ground.surveys.fit_problem import FitProblem
from geoopt_gui.ground.surveys.least_squares import Optimum
from geoopt_gui.ground.surveys.model import Unknowns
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
    expected: Mapping[str, Interval],
    is_poor: bool,
    state: Settling,
    to_come: float,
) -> Job[dict[str, FittedValue]]:
    """`expected` has the unknowns that may be held. A poor fit or moving ground determines none.

    The share of the subsidence that is still `to_come` leaves q open by as much.
    """
    free, layout, is_moving = problem.free, problem.layout, state == "moving"
    allowed = stdtrit(max(problem.used.sum() - len(free), 1), (1 + _CONFIDENCE) / 2) ** 2
    every = list(range(len(free)))
    own = yield from within(problem.fitting.intervals(fit, allowed, every), 0, 0.5)
    rival = _without_misfits(problem, fit, misfits) - fit.x
    shifts = np.column_stack([np.minimum(rival, 0), np.maximum(rival, 0)])
    lifted = yield from within(_with_bounds_lifted(problem, fit, allowed), 0.5, 0.7)
    own = _spanning(np.clip(own + shifts, 0, 1), *lifted)

    lows, values, highs = map(problem.values_at, (own[:, 0], fit.x, own[:, 1]))
    depth = layout.goafs.depths[layout.nearest]
    is_close = [
        (highs[key] - lows[key]) / 2 <= unknown(key).tolerance(values[key], depth) for key in free
    ]
    determined = np.array(is_close, bool) & (own[:, 0] > 0) & (own[:, 1] < 1)
    determined &= ~_leaning_on_a_bound(fit) & (not (is_poor or is_moving))
    determined &= np.array([key != "q" or not to_come for key in free], bool)

    held = {key: expected[key] for key in np.array(free)[~determined].tolist() if key in expected}
    best, ends = fit.x, own.copy()
    if held:
        holding = replace(problem, held=held)
        starts = fit.x, holding.scaled(values | {key: it.value for key, it in held.items()})
        found = min(map(holding.fitting.solve, starts), key=lambda it: it.total)
        wanted = [free.index(key) for key in held]
        job = holding.fitting.intervals(found, allowed, wanted)
        drawn = yield from within(job, 0.7, 1)
        best = _with_vaguest_fixed(holding, found.x, lows, highs)
        ends[wanted] = np.clip(drawn + shifts, 0, 1)[wanted]
    if is_poor or is_moving:
        prior = {
            part: values | {key: getattr(it, part) for key, it in held.items()}
            for part in ("value", "low", "high")
        }
        ends = _spanning(ends, problem.scaled(prior["low"]), problem.scaled(prior["high"]))
        if is_moving:
            # The trough is still growing, so all that it shows is the least that q can be.
            best = problem.scaled(prior["value"] | {"q": max(prior["value"]["q"], lows["q"])})
    if state == "nearly-settled":
        most = problem.values_at(ends[:, 1])
        ends[:, 1] = problem.scaled(most | {"q": most["q"] * (1 + 2 * to_come)})
    ends = _spanning(ends, best)

    results = {key: FittedValue(it, it, it, fixed=True) for key, it in values.items()}
    finals = [problem.values_at(it) for it in (best, *ends.T)]
    for at, key in enumerate(free):
        value, low, high = (it[key] for it in finals)
        on_bound = bool(_is_on_bound(best[at]))
        flags = False, on_bound, bool(determined[at]), key in held
        results[key] = FittedValue(value, low, high, *flags, lows[key], highs[key])
    return results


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
    starts = (
        problem.values_at(start),
        problem.values_at(start) | {k: it.value for k, it in problem.held.items()},
    )
    found = min((fixed.fitting.solve(fixed.scaled(it)) for it in starts), key=lambda it: it.total)
    return problem.scaled(fixed.values_at(found.x))


def _without_misfits(problem: FitProblem, fit: Optimum, misfits: Flags) -> Floats:
    used, at = problem.used & ~misfits, fit.x
    if misfits.any() and 2 * used[..., 0].sum() > problem.used[..., 0].sum():
        rival = replace(problem, used=used)
        for _round in range(2):
            rival, found = rival.reweighted(at)
            at = found.x
    return at


def _with_bounds_lifted(problem: FitProblem, fit: Optimum, allowed: float) -> Job[list[Floats]]:
    """The ends of the intervals if the bounds that the fit meets were as wide as they can be."""
    bounded = np.array(problem.free)[_is_on_bound(fit.x)].tolist()
    if not (lifted := {key: widest_bounds(key) for key in bounded if key in UNKNOWNS}):
        return []
    rival = replace(problem, bounds=problem.bounds | lifted)
    found = rival.fitting.solve(rival.scaled(problem.values_at(fit.x)))
    ends = yield from rival.fitting.intervals(found, allowed, list(range(len(fit.x))))
    return [problem.scaled(rival.values_at(end)) for end in ends.T]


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
