"""Pieces of goaf in many samples of the parameters at once, in single precision.

This is the quick form of the probability integral, for maps, passing faces and chances. Arrays end
in (points, samples), so that NumPy's inner loop is long whichever of the two is large.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from geoopt_gui.arrays import Floats, Ints, Singles
from geoopt_gui.ground.seam import SeamFrame
from geoopt_gui.ground.trough import fields
from geoopt_gui.ground.trough.sources import Strips, Terms

QUICK_REACH = 1.9
"""In influence radii. Beyond it, an edge adds under 0.01 % of the peak of any quantity."""

_SLIVER = 2e-5
_ROWS = 9

# Abramowitz and Stegun's 7.1.26, which gives erf within 1.5e-7 from the exponential at hand.
_ERF_P = 0.3275911 * math.sqrt(math.pi)
_ERF_HALVES = [it / 2 for it in (1.061405429, -1.453152027, 1.421413741, -0.284496736, 0.254829592)]


@dataclass(frozen=True, eq=False)
class Piece:
    """What one panel adds in one stage, as rectangles in its own axes.

    `sides` and `radii` are (2 axes, 2 edges, rectangles, samples), and `w0` is (rectangles,
    samples). `drift` is (2 axes, samples) of cot θ toward the rise. `box` is (2 axes, 2 ends,
    rectangles), and bounds each one in all samples.
    """

    origin: Floats
    axes: Floats
    box: Floats
    sides: Singles
    radii: Singles
    w0: Singles
    b: Singles
    drift: Singles

    def distances(self, points: Floats) -> Floats:
        """How many radii each point lies from the piece, at least."""
        local = self.axes @ points.T - (self.axes @ self.origin)[:, None]
        low, high = self.box[:, 0].min(axis=1)[:, None], self.box[:, 1].max(axis=1)[:, None]
        return np.linalg.norm(local - local.clip(low, high), axis=0) / self.radii.max()

    def mined(self, points: Floats, lags: Singles | None = None) -> Singles:
        """The fields of what is mined when the face is still `lags` short of each point.

        `lags` is (faces, points, samples), and the result is (faces, components, points, samples).
        With no lags, the whole piece is mined.
        """
        local = self.axes @ (points - self.origin).T
        reach = QUICK_REACH * self.radii.max()
        is_near = (self.box[:, 0] < local.max(axis=1)[:, None] + reach).all(axis=0)
        is_near &= (self.box[:, 1] > local.min(axis=1)[:, None] - reach).all(axis=0)
        x, y = local.astype(np.float32)[..., None]
        (x0, x1), (y0, y1) = self.sides[:, :, is_near, None, None]
        (rx0, rx1), (ry0, ry1) = self.radii[:, :, is_near, None, None]
        if lags is not None:
            face = np.minimum(np.maximum(x - lags, x0), x1)
            if (rx0 != rx1).any():
                rx1 = rx0 + (rx1 - rx0) / np.maximum(x1 - x0, 1e-3) * (face - x0)
            x1 = face
        along = [a - b for a, b in zip(_edge(x - x0, rx0), _edge(x - x1, rx1), strict=True)]
        w0 = self.w0[is_near, None, None]
        pairs = zip(_edge(y - y0, ry0), _edge(y - y1, ry1), strict=True)
        own = self._fields(along, [(a - b) * w0 for a, b in pairs])
        # Many small products: one large one would wait for BLAS's threads on a busy machine.
        matrices = (1, 3 if own.shape[3] > 1 else 2)
        return np.matmul(self._to_grid, own, np.empty_like(own), axes=[(0, 1), matrices, matrices])

    @cached_property
    def _to_grid(self) -> Singles:
        return fields.to_grid(self.axes, 1, 1, np.zeros(2)).astype(np.float32)

    def _fields(self, along: Sequence[Singles], across: Sequence[Singles]) -> Singles:
        """The rectangle formula, summed over the rectangles."""
        (wx, ix, kx, ux, ex), (wy, iy, ky, uy, ey) = along, across
        b, (drift_x, drift_y) = self.b, self.drift
        moved = b * uy + drift_y * wy
        products: list[list[tuple[Singles, Singles]]] = [
            [(wx, wy)],
            [(ix, wy)],
            [(wx, iy)],
            [(kx, wy)],
            [(wx, ky)],
            [(ix, iy)],
            [(ux, b * wy), (wx, drift_x * wy)],
            [(wx, moved)],
            [(ex, b * wy), (ix, drift_x * wy)],
            [(wx, b * ey + drift_y * iy)],
            [(ux, b / 2 * iy), (ix, moved / 2), (wx, drift_x / 2 * iy)],
        ]
        result = np.empty((wx.shape[1], fields.COMPONENTS, *wx.shape[2:]), np.float32)
        for component, (first, *others) in zip(result.swapaxes(0, 1), products, strict=True):
            np.einsum("bfps,bfps->fps", *first, out=component)
            for other in others:
                component += np.einsum("bfps,bfps->fps", *other)
        return result


def piece_of(
    frame: SeamFrame, terms: Terms, levels: Sequence[Sequence[Strips]], level: Ints, values: Floats
) -> Piece | None:
    """None if nothing is mined.

    Each sample takes the strips of its `level` of offsets, which were cut with `terms`, and changes
    them to its own `values` of the parameters. The strips' shares are in mm for a q of 1.
    """
    tables = [np.hstack([np.empty((_ROWS, 0)), *map(_as_table, strips)]) for strips in levels]
    fullest = int(np.argmax([it.shape[1] for it in tables]))
    if not tables[fullest].size:
        return None
    # A level with fewer rectangles is filled up with weightless ones.
    filler = tables[fullest].copy()
    filler[-1] = 0
    table = np.stack([np.hstack([it, filler[:, it.shape[1] :]]) for it in tables], -1)[..., level]
    (sides, radii), shares = table[:-1].reshape(2, 2, 2, *table.shape[1:]), table[-1]
    q, b, tan_beta, _s_over_h, theta = values.T
    radii = radii * terms.tan_beta / tan_beta

    # Coal at a depth h acts h·cot θ down the dip of itself.
    axes = levels[fullest][0][0].axes
    rise, cot_theta = axes @ frame.axes[1], np.tan(np.radians(90 - theta))
    middles = sides.mean(axis=1)
    for axis in range(2):
        up_the_dip = sides[axis] * rise[axis] + middles[1 - axis] * rise[1 - axis]
        depths = frame.depth_acting_at(up_the_dip, terms.cot_theta)
        sides[axis] -= depths * (cot_theta - terms.cot_theta) * rise[axis]

    box = np.stack([sides[:, 0].min(axis=-1), sides[:, 1].max(axis=-1)], 1)
    by_sample = (sides, radii, shares * q, b, np.outer(rise, cot_theta))
    return Piece(frame.origin, axes, box, *(it.astype(np.float32) for it in by_sample))


def _as_table(strips: Strips) -> Floats:
    """A column of four sides, four radii and the share, for each rectangle that has a share."""
    rectangles, shares = strips
    (start, end), radius = rectangles.sides[0], rectangles.radii[0, 0]
    table = np.vstack([rectangles.sides.reshape(4, -1), rectangles.radii.reshape(4, -1), shares])
    # Rounded corners leave slivers, which cost as much as any rectangle and add nothing.
    return table[:, (shares > 0) & (end - start > _SLIVER * radius)]


def _edge(inward: Singles, radius: Singles) -> list[Singles]:
    """W, tilt, curvature, U and strain of one edge, for a trough of unit depth with b = 1."""
    inverse = 1 / radius
    u = np.clip(inward * inverse, -3, 3)
    movement = np.exp(-np.pi * u * u)
    t = 1 / (1 + _ERF_P * abs(u))
    tail = _ERF_HALVES[0] * t
    for coefficient in _ERF_HALVES[1:]:
        tail += coefficient
        tail *= t
    tilt = movement * inverse
    strain = -2 * np.pi * u * tilt
    return [np.copysign(0.5 - tail * movement, u), tilt, strain * inverse, movement, strain]
