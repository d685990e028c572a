"""Tilt, curvature, movement and strain along a line, and each peg's speed, as measured."""

from typing import NamedTuple

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.surveys.survey import PegLine

_LEAST_SPACING = 0.5


class Profile(NamedTuple):
    """One quantity at places along a line."""

    chainage: Floats
    values: Floats


def along(readings: Floats, line: PegLine) -> Floats:
    """The horizontal movement along a line, from its pegs' (…, components)."""
    if line.direction is None:
        return readings[..., 3]
    return np.where(
        np.isnan(readings[..., 3]), readings[..., 1:3] @ line.direction, readings[..., 3]
    )


def profiles(readings: Floats, line: PegLine) -> dict[str, Profile]:
    """By the keys of `fields.QUANTITIES`, from one date's (pegs of the line, components).

    Tilt and strain belong to the middles between pegs. Convex curvature is positive.
    """
    subsidence = _known(line.chainage, readings[:, 0])
    movement = _known(line.chainage, along(readings, line))
    tilt = _slope(subsidence)
    return {
        "W": subsidence,
        "tilt": tilt,
        "curvature": Profile(subsidence.chainage[1:-1], _slope(tilt).values),
        "U": movement,
        "strain": _slope(movement),
    }


def speeds(days: Floats, subsidence: Floats) -> Profile:
    """One peg's speed in mm a day, at the middles between its surveys."""
    return _slope(_known(days, subsidence))


def _known(chainage: Floats, values: Floats) -> Profile:
    chainage, values = chainage[np.isfinite(values)], values[np.isfinite(values)]
    is_apart = np.diff(chainage, prepend=-np.inf) >= _LEAST_SPACING
    return Profile(chainage[is_apart], values[is_apart])


def _slope(profile: Profile) -> Profile:
    chainage, values = profile
    return Profile((chainage[1:] + chainage[:-1]) / 2, np.diff(values) / np.diff(chainage))
