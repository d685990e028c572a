"""What a fit's residuals say: which readings are blunders, which are misfits, and their weight.

Residuals are shaped like `Survey.measured`, with NaN for the readings that are not used.
"""

from itertools import groupby

import numpy as np

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.ground.surveys.profiles import noise, spikes
from geoopt_gui.ground.surveys.survey import HORIZONTAL, VERTICAL, Survey

_BLUNDER_SIGMAS = 4.5
_LEAST_BLUNDER, _BLUNDER_SHARE, _MISFIT_SHARE = 10.0, 0.02, 0.05
_FEW = 10
_LEAST_SIGMA = 1.0
_MOST_ALIKE = 0.9


def screen(residuals: Floats, survey: Survey, size: float) -> tuple[Flags, Flags]:
    """The blunders, and the runs of pegs that agree with each other and not with the trough.

    `size` is that of the larger measurements.
    """
    blunders, misfits = np.zeros((2, *residuals.shape), bool)
    for component in np.flatnonzero(np.isfinite(residuals).any(axis=(0, 1))):
        every = residuals[..., component]
        in_order = every[:, np.concatenate([it.pegs for it in survey.lines])]
        # A few readings can understate their own noise.
        scatter = _BLUNDER_SIGMAS * noise(in_order, 1) * (1 + _FEW / np.isfinite(every).sum())
        least = max(scatter, _BLUNDER_SHARE * size, _LEAST_BLUNDER)
        least_misfit = max(least, _MISFIT_SHARE * size)
        for line in survey.lines:
            own = every[:, line.pegs]
            found = np.array([spikes(date, least) for date in own])
            in_runs = np.array([_runs(date, least / 2, 3) for date in np.where(found, np.nan, own)])
            found |= np.array([spikes(peg, least, ends=False) for peg in own.T]).T & ~in_runs
            found &= abs(own) > least / 2
            rest = np.where(found, np.nan, own)
            blunders[:, line.pegs, component] = found
            misfits[:, line.pegs, component] = [_runs(date, least_misfit, 2) for date in rest]
    # A peg that was misread in one direction was misread in plan.
    is_misread = blunders[..., HORIZONTAL].any(axis=2, keepdims=True)
    blunders[..., HORIZONTAL] = is_misread & np.isfinite(residuals[..., HORIZONTAL])
    return blunders, misfits & ~blunders


def _runs(values: Floats, least: float, shortest: int) -> Flags:
    """Where so many neighbours in a row are all beyond `least` on one side."""
    known = np.flatnonzero(np.isfinite(values))
    sides = np.sign(values[known]) * (abs(values[known]) > least)
    found = np.zeros(len(values), bool)
    if sides.any():
        for side, run in groupby(zip(known, sides, strict=True), lambda pair: pair[1]):
            pegs = [peg for peg, _side in run]
            found[pegs] = bool(side) and len(pegs) >= shortest
    return found


def whitened(residuals: Floats, used: Flags, has_baseline: bool, datum: Floats) -> Floats:
    """With 0 where not used, and without what readings have in common.

    The error of a peg's first reading is in all its later movements. That of a survey's datum is in
    all its pegs, and `datum` is its variance for each component, over that of one reading.
    """
    own = np.where(used, residuals, 0)
    for axis, shared in ((0, float(has_baseline)), (1, datum)):
        counts = np.maximum(used.sum(axis=axis, keepdims=True), 1)
        share = 1 - (1 + counts * shared) ** -0.5
        own = own - used * share * own.sum(axis=axis, keepdims=True) / counts
    return own


def datum_variances(white: Floats, used: Flags) -> Floats:
    """For `whitened`, from how far all pegs err together on each date. It takes several dates."""
    ratios = np.zeros(white.shape[-1])
    for component in range(len(ratios)):
        counts = used[..., component].sum(axis=1)
        if (dates := counts > _FEW).sum() > 2:
            own, counts = white[dates, :, component], counts[dates]
            means = own.sum(axis=1) / counts
            within = ((own**2).sum() - counts @ means**2) / (counts - 1).sum()
            ratios[component] = np.mean(means**2 / max(within, _LEAST_SIGMA**2) - 1 / counts)
    return np.maximum(ratios, 0)


def sigmas(white: Floats, used: Flags, survey: Survey, unknowns: int) -> Floats:
    """For each component, the error of a reading as if all were independent.

    Neighbouring pegs and dates that err alike count as fewer readings, and so do errors that
    gather where the ground moves most.
    """
    result = np.ones(white.shape[-1])
    # Levelling and horizontal positions each have an accuracy of their own.
    for group in (VERTICAL, HORIZONTAL):
        own, known = white[..., group], used[..., group]
        if not (total := float((own**2).sum())):
            continue
        along = sum((own[:, it.pegs[1:]] * own[:, it.pegs[:-1]]).sum() for it in survey.lines)
        dated = own[known.any(axis=(1, 2))]
        inflation = _inflation(along / total, np.inf)
        inflation *= _inflation((dated[1:] * dated[:-1]).sum() / total, len(dated))
        weights = np.where(known, abs(survey.measured[..., group]), 0)
        spare = max(1 - unknowns / used.sum(), 0.1)
        variance = max(total / known.sum(), (weights * own**2).sum() / (weights.sum() or 1))
        result[group] = max(np.sqrt(variance * inflation / spare), _LEAST_SIGMA)
    return result


def _inflation(correlation: float, most: float) -> float:
    alike = float(np.clip(correlation, 0, _MOST_ALIKE))
    return min((1 + alike) / (1 - alike), most)
