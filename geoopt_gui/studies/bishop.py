"""Bishop's simplified method for a uniform slope between level ground, with a circle search.

Lengths are in slope heights, with the toe at the origin. A circle is three numbers from 0 to 1:
how far before the toe it comes out, how far behind the crest it goes in, and how much it bulges.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np

from geoopt_gui.arrays import Floats, Ints
from geoopt_gui.learning.model.distances import farthest_points

_SLICES = 40
_NEWTON_STEPS = 4
_REFINEMENTS = 16
_STEPS = (-1, 0, 1)
_BEHIND, _BULGES = (0, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8), (0.02, 0.15, 0.3, 0.5, 0.7)
# With next to no friction, the critical circle is as deep as it is allowed to be.
_DEEP = (1, 1, 0.8)
# Each kind of circle can have a least factor of its own: through the toe, through the toe and
# upright at the top, and under the toe. A search is its first circles and its moves.
_SEARCHES = (
    (list(product((0,), _BEHIND, _BULGES)), list(product((0,), _STEPS, _STEPS))),
    (list(product((0,), _BEHIND, (1,))), list(product((0,), _STEPS, (0,)))),
    ([*product((0.2, 0.45, 0.8), _BEHIND, _BULGES), _DEEP], list(product(_STEPS, repeat=3))),
)
_LOWEST_FACTOR = 0.01
MOST_SEARCHED = 500
_MOST_NEIGHBOURS, _ALIKE = 200, 0.02
_NEIGHBOURS_TRIED = 8
_NUDGES = 0.04 * np.vstack([np.eye(3), -np.eye(3)])
# Arrays of about this many circles stay in the processor's cache.
_CIRCLES_AT_ONCE = 800


@dataclass(frozen=True, eq=False)
class SlipCircle:
    """A slope's critical circle, in metres from the toe. `ground` and `arc` are (2, points)."""

    factor: float
    centre: tuple[float, float]
    radius: float
    ground: Floats
    arc: Floats


def factor_of_safety(
    unit_weight: Floats,
    cohesion: Floats,
    friction_angle: Floats,
    slope_angle: Floats,
    height: Floats,
    ru: Floats,
) -> Floats:
    """The least factor over all circles, for each slope. Units are kN/m³, kPa, degrees and m.

    Of very many slopes, a spread is searched, and each tries the circles of those most like it.
    """
    given = _scaled(np.array([unit_weight, cohesion, friction_angle, slope_angle, height, ru]))
    slopes, places = np.unique(given, axis=1, return_inverse=True)
    factors = _searched(slopes)[0] if slopes.shape[1] <= MOST_SEARCHED else _by_neighbours(slopes)
    return factors[places.ravel()]


def critical_circle(
    unit_weight: float,
    cohesion: float,
    friction_angle: float,
    slope_angle: float,
    height: float,
    ru: float,
) -> SlipCircle:
    given = np.array([[unit_weight, cohesion, friction_angle, slope_angle, height, ru]])
    slopes = _scaled(given.T)
    factors, circles = _searched(slopes)
    run = slopes[2, 0]
    start, radius, first, half_arc = (part.item() for part in _arcs(circles, run))
    across, up = start - radius * np.sin(first), radius * np.cos(first)
    angles = first + 2 * half_arc * np.linspace(0, 1, _SLICES + 1)
    arc = np.array([across + radius * np.sin(angles), up - radius * np.cos(angles)])
    ground = np.array([[start - 0.4, 0, run, arc[0, -1] + 0.4], [0, 0, 1, 1]])
    centre = float(height * across), float(height * up)
    return SlipCircle(float(factors[0]), centre, height * radius, height * ground, height * arc)


def _scaled(slopes: Floats) -> Floats:
    """From the six inputs to (4, slopes): all that the factor depends on."""
    unit_weight, cohesion, friction_angle, slope_angle, height, ru = slopes
    friction, run = np.tan(np.radians(friction_angle)), 1 / np.tan(np.radians(slope_angle))
    return np.array([cohesion / (unit_weight * height), friction, run, ru])


def _searched(slopes: Floats) -> tuple[Floats, Floats]:
    """Each slope's least factor, and its circle."""
    factors, circles = np.full(slopes.shape[1], np.inf), np.zeros((slopes.shape[1], 3))
    for first_circles, neighbours in _SEARCHES:
        for rows in _blocks(slopes.shape[1], len(neighbours)):
            found, where = _least(slopes[:, rows], np.array(first_circles), np.array(neighbours))
            is_less = found < factors[rows]
            factors[rows[is_less]], circles[rows[is_less]] = found[is_less], where[is_less]
    return factors, circles


def _by_neighbours(slopes: Floats) -> Floats:
    """Near its least the factor hardly changes with the circle, so a like slope's will do."""
    cohesion, friction, run, ru = slopes
    cohesive = np.sqrt(cohesion / (cohesion + friction + 1e-12))
    likeness = np.column_stack([2 * cohesive, np.arctan2(1, run), 0.5 * ru])
    chosen = farthest_points(likeness, min(MOST_SEARCHED, _MOST_NEIGHBOURS), _ALIKE)[0]
    circles, factors = _searched(slopes[:, chosen])[1], np.empty(len(likeness))
    for rows in _blocks(len(likeness), _NEIGHBOURS_TRIED):
        gaps = np.sum(likeness[chosen] ** 2, axis=1) - 2 * likeness[rows] @ likeness[chosen].T
        nearest = np.argsort(gaps, axis=1)[:, :_NEIGHBOURS_TRIED]
        own = slopes[:, rows, None, None]
        tried = _factors(circles[nearest], *own)
        best = circles[nearest[np.arange(len(rows)), tried.argmin(axis=1)]]
        nudged = _factors(np.clip(best[:, None] + _NUDGES, (0, 0, 0.005), 1), *own)
        factors[rows] = np.minimum(tried.min(axis=1), nudged.min(axis=1))
    return factors


def _blocks(slopes: int, circles_each: int) -> list[Ints]:
    count = 1 + slopes * circles_each // _CIRCLES_AT_ONCE
    return np.array_split(np.arange(slopes), count)


def _least(slopes: Floats, first_circles: Floats, neighbours: Floats) -> tuple[Floats, Floats]:
    each = np.arange(slopes.shape[1])
    circles = np.broadcast_to(first_circles, (len(each), *first_circles.shape))
    for refinement in range(_REFINEMENTS):
        factors = _factors(circles, *slopes[:, :, None, None])
        best = circles[each, factors.argmin(axis=1)]
        step = 0.12 * 0.8**refinement
        circles = np.clip(best[:, None] + step * neighbours, (0, 0, 0.005), 1)
    return factors.min(axis=1), best


def _arcs(circles: Floats, run: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """Where each circle comes out, its radius, its inclination there, and half of its angle."""
    before, behind, bulge = np.split(circles, 3, axis=-1)
    reach = 2 + run
    start, end = -reach * before**2, run + reach * behind**2 + 1e-3
    chord_angle = np.arctan2(1, end - start)
    half_arc = bulge * (np.pi / 2 - chord_angle)
    radius = np.hypot(1, end - start) / (2 * np.sin(half_arc))
    return start, radius, chord_angle - half_arc, half_arc


def _factors(
    circles: Floats, cohesion: Floats, friction: Floats, run: Floats, ru: Floats
) -> Floats:
    """`circles` is (slopes, circles, 3) and the rest are (slopes, 1, 1)."""
    start, radius, first, half_arc = _arcs(circles, run)
    # Turning a complex number from slice to slice is much quicker than a sine for each.
    half_turn = np.exp(1j * half_arc / _SLICES)
    turns = np.repeat(half_turn**2, _SLICES + 1, axis=-1)
    turns[..., :1] = np.exp(1j * first)
    at_edges = turns.cumprod(axis=-1)
    at_bases = at_edges[..., :-1] * half_turn
    sin, cos = at_bases.imag.copy(), at_bases.real.copy()

    # A steep face can lie within one slice, so the ground is averaged over each.
    edges = start + radius * (at_edges.imag - np.sin(first))
    area = np.clip(edges, 0, run) ** 2 / (2 * run) + np.maximum(edges - run, 0)
    ground = np.diff(area) / np.diff(edges)
    depth = np.maximum(ground - radius * (np.cos(first) - cos), 0)
    # Slices span equal angles, so their widths go with the cosine.
    weight = depth * cos
    strength = cohesion * cos + weight * (1 - ru) * friction
    driving = _total(weight * sin)
    # An arc that passes over the toe cuts off only a lower slope, which is never the weaker.
    slides = (driving > 1e-9) & ((start == 0) | (start >= 2 * radius * np.sin(first)))
    driving = np.where(slides, driving, 1)

    factor = np.maximum(_total(strength / cos) / driving, _LOWEST_FACTOR)
    lean = sin * friction
    for _step in range(_NEWTON_STEPS):
        # The floor keeps the normal force finite where the base rises steeply towards the toe.
        upright = factor * cos
        divisor = np.maximum(upright + lean, 0.2 * upright)
        shares = strength / divisor
        resisting = _total(shares)
        # Newton's step on 1 / resisting, which is nearly linear in the factor.
        change = (resisting / driving - 1) * resisting / (_total(shares * cos / divisor) + 1e-300)
        factor = np.maximum(factor + change, _LOWEST_FACTOR)
    return np.where(slides, factor, np.inf)[..., 0]


def _total(by_slice: Floats) -> Floats:
    return np.einsum("...k->...", by_slice)[..., None]
