"""What the pegs on either side say of a peg. All arrays run in order along one line."""

import numpy as np

from geoopt_gui.arrays import Flags, Floats

_MAD_TO_SIGMA = 1.4826
_STANDS_OUT = 2.0
_BEYOND = np.full(2, np.nan)


def spikes(values: Floats, least: float, ends: bool = True) -> Flags:
    """The single values that stand above or below both neighbours by more than `least`.

    A step, a ramp, a rounded peak and a run of values that agree with each other are no spikes.
    """
    known = np.flatnonzero(np.isfinite(values))
    found = np.zeros(len(values), bool)
    if len(known) < 3:
        return found
    padded = np.concatenate([_BEYOND, values[known], _BEYOND])
    far_left, left, own, right, far_right = (padded[at : at + len(known)] for at in range(5))
    excess = np.fmax(own - np.fmax(left, right), np.fmin(left, right) - own)
    if not (excess > least).any():
        return found
    beyond = np.nan_to_num(np.fmin(abs(left - far_left), abs(right - far_right)))
    inside = (excess > least) & (excess > _STANDS_OUT * beyond)
    # An end has one neighbour, which may itself be the spike.
    inside[[0, -1]] &= ends & (excess > 2 * _STANDS_OUT * beyond)[[0, -1]]
    # Of a good value between two spikes, all three stand out. The one nearest the rest is good.
    for at in np.flatnonzero(inside):
        usual = np.median(values[known[max(at - 2, 0) : at + 3]])
        found[known[at]] = abs(own[at] - usual) > least
    return found


def without_spikes(values: Floats, least: float, ends: bool = True) -> Floats:
    return np.where(spikes(values, least, ends), np.nan, values)


def noise(values: Floats, quiet_share: float = 0.5) -> float:
    """The standard deviation of (dates, pegs), from third differences where the ground is quiet."""
    differences = abs(np.diff(values, 3, axis=-1))
    sizes = abs(values[..., 1:-2] + values[..., 2:-1])
    known = np.isfinite(differences) & (sizes > 0)
    if not known.any():
        return 0.0
    quiet = differences[known & (sizes <= np.quantile(sizes[known], quiet_share))]
    return float(_MAD_TO_SIGMA * np.median(quiet) / np.sqrt(20))
