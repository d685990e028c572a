"""What a fit's residuals say: which readings are blunders, and which are misfits.

Residuals are shaped like `Survey.measured`, with NaN for the readings that are not used.
"""

from itertools import groupby

import numpy as np

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.ground.surveys.neighbours import noise, spikes
from geoopt_gui.ground.surveys.survey import HORIZONTAL, Survey

_BLUNDER_SIGMAS = 4.5
_LEAST_BLUNDER, _BLUNDER_SHARE, _MISFIT_SHARE = 10.0, 0.02, 0.05
_FEW = 10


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
