"""Directions in plan: azimuths in degrees from north, and unit vectors (east, north)."""

import math
from numbers import Real

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError


def heading(azimuth: float) -> Floats:
    """The unit vector (east, north) of an azimuth in degrees."""
    return np.array([math.sin(math.radians(azimuth)), math.cos(math.radians(azimuth))])


def checked_azimuth(azimuth: object) -> float | None:
    if azimuth is None:
        return None
    if not (isinstance(azimuth, Real) and math.isfinite(azimuth)):
        message = _("The azimuth must be a number of degrees, clockwise from north.")
        raise ProblemError("bad-azimuth", message)
    return float(azimuth)


def azimuth_of(direction: Floats) -> float:
    return round(math.degrees(math.atan2(direction[0], direction[1])), 10) % 360


def axes_along(direction: Floats) -> Floats:
    """Rows are a local x, along `direction`, and a local y to its left."""
    return np.array([direction, (-direction[1], direction[0])])
