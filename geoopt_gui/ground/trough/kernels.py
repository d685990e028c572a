"""The probability integral over rectangles and over a polygon, in closed form.

Both give the components of `fields` in local axes, for a trough of unit depth with b = 1.
"""

import math

import numpy as np
from scipy.special import erf, owens_t

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.trough import fields

REACH = 3.0
"""In influence radii. Beyond it the kernel is under 10⁻¹² of its peak."""

_ROOT_PI = math.sqrt(math.pi)


def rectangles(sides: Floats, radii: Floats, points: Floats) -> Floats:
    """`sides` is (2 axes, 2 edges, rectangles) and `radii` holds each edge's r.

    `points` is (2, points), and the result is (components, rectangles, points).
    """
    (wx, ix, kx, ux, ex), (wy, iy, ky, uy, ey) = map(_section, sides, radii, points)
    result = np.empty((fields.COMPONENTS, *wx.shape))
    factors: list[tuple[Floats, Floats | float]] = [
        (wx, wy),
        *((ix, wy), (wx, iy)),
        *((kx, wy), (wx, ky), (ix, iy)),
        *((ux, wy), (wx, uy)),
        *((ex, wy), (wx, ey), (ux * iy + uy * ix, 0.5)),
    ]
    for component, (first, second) in zip(result, factors, strict=True):
        np.multiply(first, second, out=component)
    return result


def _section(edges: Floats, radii: Floats, along: Floats) -> list[Floats]:
    """W, tilt, curvature, U and strain on one principal section: one edge minus the other."""
    inverse = 1 / radii[..., None]
    u = _within_reach((along - edges[..., None]) * inverse)
    movement = np.exp(-np.pi * u * u)
    tilt = movement * inverse
    strain = -2 * np.pi * u * tilt
    by_edge = (erf(_ROOT_PI * u) / 2, tilt, strain * inverse, movement, strain)
    return [first - second for first, second in by_edge]


def polygon(starts: Floats, ends: Floats, radius: float, points: Floats) -> Floats:
    """Edges are (edges, 2), with the goaf on their left. The result is (components, points)."""
    lengths = np.hypot(*(ends - starts).T)
    ex, ey = tangents = (ends - starts).T / lengths
    nx, ny = normals = np.array([ey, -ex])
    d = ((starts.T * normals).sum(0)[:, None] - normals.T @ points) / radius
    t1 = ((starts.T * tangents).sum(0)[:, None] - tangents.T @ points) / radius
    t2 = t1 + lengths[:, None] / radius

    sectors = (np.arctan2(t2, abs(d)) - np.arctan2(t1, abs(d))) / (2 * np.pi)
    across, along = np.zeros((2, *d.shape))
    near = (d != 0) & (d**2 + np.clip(0, t1, t2) ** 2 < REACH**2)
    distance = abs(d[near])
    h = math.sqrt(2 * math.pi) * distance
    sectors[near] -= owens_t(h, t2[near] / distance) - owens_t(h, t1[near] / distance)

    near |= d == 0
    ends_at = _within_reach(np.array([t1[near], t2[near]]))
    bell = np.exp(-np.pi * d[near] ** 2)
    across[near] = bell * np.diff(erf(_ROOT_PI * ends_at), axis=0)[0] / 2
    along[near] = bell * np.diff(np.exp(-np.pi * ends_at**2), axis=0)[0]

    movement = -normals @ across
    strain = (
        np.array([nx * ex, ny * ey, (nx * ey + ny * ex) / 2]) @ along
        - np.array([nx * nx, ny * ny, nx * ny]) @ (2 * np.pi * d * across)
    ) / radius
    subsidence = (np.sign(d) * sectors).sum(0)
    return np.vstack([subsidence, movement / radius, strain / radius, movement, strain])


def _within_reach(u: Floats) -> Floats:
    """Further out nothing changes, but exp grows slow as it underflows."""
    return np.clip(u, -2 * REACH, 2 * REACH, out=u)
