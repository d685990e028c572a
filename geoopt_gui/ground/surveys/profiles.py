"""Measured curves along a line of pegs or through time: their slopes, spikes and noise."""

import math
from typing import NamedTuple

import numpy as np
from scipy.optimize import isotonic_regression

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.ground.surveys.choices import StationChoices
from geoopt_gui.ground.surveys.survey import PegLine, Survey

_LEAST_SPACING = 0.5
_SPIKE_SIGMAS, _LEAST_SPIKE = 5, 10
_MAD_TO_SIGMA = 1.4826
_STANDS_OUT = 2.0
_BEYOND = np.full(2, np.nan)


class Profile(NamedTuple):
    """One quantity at places along a line, or on days."""

    chainage: Floats
    values: Floats


def without_outliers(
    survey: Survey, line: PegLine, choices: StationChoices
) -> tuple[Floats, Floats]:
    """Subsidence and movement along the line, each (dates, pegs), with no dropped peg or spike."""
    own = survey.measured[:, line.pegs]
    own[:, survey.among(choices.dropped)[line.pegs]] = np.nan
    as_read = np.array([own[..., 0], _along(own, line)])
    subsidence, movement = cleaned = as_read.copy()
    for layer in cleaned:
        least = _least_spike(layer)
        layer[:] = [without_spikes(date, least) for date in layer]
    # Ground does not rise again, so a reading far above a later or below an earlier one is wrong.
    least = _least_spike(subsidence)
    for history in subsidence.T:
        history[:] = without_spikes(history, least, ends=False)
    is_restored = survey.among(choices.restored)[line.pegs]
    cleaned[..., is_restored] = as_read[..., is_restored]
    return subsidence, movement


def profiles(readings: Floats, line: PegLine) -> dict[str, Profile]:
    """The `deformation` of one date's (pegs of the line, components)."""
    return deformation(line.chainage, readings[:, 0], _along(readings, line))


def deformation(chainage: Floats, subsidence: Floats, movement: Floats) -> dict[str, Profile]:
    """By the keys of `fields.QUANTITIES`.

    Tilt and strain belong to the middles between pegs. Convex curvature is positive.
    """
    sunk, moved = _known(chainage, subsidence), _known(chainage, movement)
    tilt = _slope(sunk)
    curvature = Profile(sunk.chainage[1:-1], _slope(tilt).values)
    return {"W": sunk, "tilt": tilt, "curvature": curvature, "U": moved, "strain": _slope(moved)}


def speeds(days: Floats, subsidence: Floats) -> Profile:
    """One peg's speed in mm a day, at the middles between its surveys."""
    return _slope(_known(days, subsidence))


def flank(profile: Profile) -> Profile:
    """From the largest value outward, smoothed so that it nowhere rises."""
    if not len(profile.values):
        return profile
    start = int(np.argmax(profile.values))
    smoothed = isotonic_regression(profile.values[start:], increasing=False).x
    return Profile(profile.chainage[start:], smoothed)


def outer_crossing(profile: Profile, limit: float) -> float:
    """Where the values last fall below a limit: -inf if they never reach it, inf if never leave."""
    places, values = profile
    reached = np.flatnonzero(values >= limit)
    if not len(reached):
        return -math.inf
    if (last := reached[-1]) == len(values) - 1:
        return math.inf
    inner, outer = values[last : last + 2]
    share = (inner - limit) / (inner - outer)
    if outer > limit / 4:
        # The flank of a trough dies away nearly as an exponential does.
        share = math.log(inner / limit) / math.log(inner / outer)
    return float(places[last] + share * (places[last + 1] - places[last]))


def _least_spike(values: Floats) -> float:
    return max(_SPIKE_SIGMAS * noise(values), _LEAST_SPIKE)


def _along(readings: Floats, line: PegLine) -> Floats:
    """The horizontal movement along a line, from its pegs' (…, components)."""
    given = readings[..., 3]
    if line.direction is None:
        return given
    return np.where(np.isnan(given), readings[..., 1:3] @ line.direction, given)


def _known(chainage: Floats, values: Floats) -> Profile:
    chainage, values = chainage[np.isfinite(values)], values[np.isfinite(values)]
    is_apart = np.diff(chainage, prepend=-np.inf) >= _LEAST_SPACING
    return Profile(chainage[is_apart], values[is_apart])


def _slope(profile: Profile) -> Profile:
    chainage, values = profile
    return Profile((chainage[1:] + chainage[:-1]) / 2, np.diff(values) / np.diff(chainage))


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
