"""The largest values and where they lie, found apart from any grid's cell size."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.trough import fields
from geoopt_gui.ground.trough.sources import Source
from geoopt_gui.i18n import N_

Evaluate = Callable[[Floats], Floats]


class ExtremeKind(NamedTuple):
    """One of the extremes that are looked for."""

    label: str
    quantity: str
    sign: int
    """0 for the largest size either way."""

    @property
    def shown_as(self) -> fields.Quantity:
        return fields.QUANTITIES[self.quantity]._replace(label=self.label)


EXTREMES = {
    "W": ExtremeKind(N_("Subsidence"), "W", 1),
    "tilt": ExtremeKind(N_("Tilt"), "tilt", 0),
    "convex": ExtremeKind(N_("Convex curvature"), "curvature", 1),
    "concave": ExtremeKind(N_("Concave curvature"), "curvature", -1),
    "U": ExtremeKind(N_("Horizontal movement"), "U", 0),
    "tension": ExtremeKind(N_("Tensile strain"), "strain", 1),
    "compression": ExtremeKind(N_("Compressive strain"), "strain", -1),
}
_ZOOMS = 4
_AROUND = np.stack(np.meshgrid(*[np.linspace(-1, 1, 7)] * 2), axis=-1).reshape(-1, 2)


class Extreme(NamedTuple):
    """A largest value, where it lies, and the place among the readings of the one that gives it."""

    value: float
    east: float
    north: float
    reading: int = 0


def extremes(
    sources: Sequence[Source],
    evaluate: Evaluate,
    azimuth: float | None = None,
    roughly: Evaluate | None = None,
    also: Floats | None = None,
) -> dict[str, Extreme]:
    """Close in on the best of the likely places around `sources`, and of the points in `also`.

    `roughly` is a quicker stand-in for `evaluate`, which then gives only the last digits.
    """
    roughly = roughly or evaluate
    points = np.vstack([*_likely_places(sources), *(() if also is None else [also])])
    best = likeliest_points(points, roughly(points), azimuth)
    each = np.arange(len(EXTREMES))
    reach = max(source.radius for source in sources) / 4
    for zoom in range(_ZOOMS):
        around = best[:, None] + _AROUND * reach / 3**zoom
        components = (evaluate if zoom == _ZOOMS - 1 else roughly)(around.reshape(-1, 2))
        components = components.reshape(-1, *around.shape[:2])
        values, scores = (it[each, each] for it in _scores(components, azimuth))
        best, value = around[each, scores.argmax(axis=1)], values[each, scores.argmax(axis=1)]
    return {key: Extreme(value[k].item(), *best[k].tolist()) for k, key in enumerate(EXTREMES)}


def likeliest_points(points: Floats, components: Floats, azimuth: float | None) -> Floats:
    """The best of these points for each of `EXTREMES`."""
    return points[_scores(components, azimuth)[1].argmax(axis=1)]


def worse_extremes(each: Sequence[dict[str, Extreme]]) -> dict[str, Extreme]:
    """From those of each reading, in order."""
    worse = {}
    for key, (_label, _quantity, sign) in EXTREMES.items():
        values = np.array([it[key].value for it in each])
        reading = int(np.argmax(sign * values if sign else abs(values)))
        worse[key] = each[reading][key]._replace(reading=reading)
    return worse


def _scores(components: Floats, azimuth: float | None) -> tuple[Floats, Floats]:
    """For each of `EXTREMES`, its values and how well they answer it."""
    along = fields.all_quantities(components, azimuth)
    principal = along if azimuth is None else {}
    values, scores = [], []
    for _label, quantity, sign in EXTREMES.values():
        value = principal.get(f"{quantity}_{'max' if sign > 0 else 'min'}", along[quantity])
        values.append(value)
        scores.append(sign * value if sign else abs(value))
    return np.array(values), np.array(scores)


def _likely_places(sources: Sequence[Source]) -> list[Floats]:
    """Tilt peaks over an edge, strain and curvature 0.4 r to either side, and W further in."""
    places = []
    for source in sources:
        runs = source.ends - source.starts
        lengths = np.hypot(*runs.T)
        ends = np.cumsum(lengths)
        count = int(np.clip(4 * ends[-1] / source.radius, 16, 400))
        along = (np.arange(count) + 0.5) * ends[-1] / count
        edge = np.searchsorted(ends, along)
        tangent = runs[edge] / lengths[edge, None]
        on_edge = source.origin + source.ends[edge] - tangent * (ends[edge] - along)[:, None]
        inward = tangent[:, ::-1] * (-1, 1) * source.radius
        places += [on_edge + share * inward for share in (-0.4, 0, 0.4, 0.8)]
        places.append(source.origin + source.starts.mean(axis=0, keepdims=True))
    return places
