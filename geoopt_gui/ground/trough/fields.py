"""Ground movement as vectors and tensors, which add, and the quantities read from them.

Fields are an array whose first axis holds eleven components, with x east and y north:
W; tilt x, y; curvature xx, yy, xy; horizontal movement x, y; strain xx, yy, xy.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.azimuths import heading
from geoopt_gui.i18n import N_, _

COMPONENTS = 11
W, TILT, CURVATURE, MOVEMENT, STRAIN = 0, slice(1, 3), slice(3, 6), slice(6, 8), slice(8, 11)
DEFORMATIONS = ("strain", "curvature", "tilt")

PEAKS = ("tension", "compression", "convex", "concave", "tilt")


class Quantity(NamedTuple):
    """How a result is named and written."""

    label: str
    unit: str
    decimals: int

    @property
    def caption(self) -> str:
        return f"{_(self.label)} ({self.unit})"


QUANTITIES = {
    "W": Quantity(N_("Subsidence W"), "mm", 0),
    "tilt": Quantity(N_("Tilt i"), "mm/m", 2),
    "curvature": Quantity(N_("Curvature K"), "10⁻³/m", 3),
    "U": Quantity(N_("Horizontal movement U"), "mm", 0),
    "strain": Quantity(N_("Strain ε"), "mm/m", 2),
}
ALL_QUANTITIES = QUANTITIES | {
    "strain_max": Quantity(N_("Greater principal strain"), "mm/m", 2),
    "strain_min": Quantity(N_("Lesser principal strain"), "mm/m", 2),
    "curvature_max": Quantity(N_("Greater principal curvature"), "10⁻³/m", 3),
    "curvature_min": Quantity(N_("Lesser principal curvature"), "10⁻³/m", 3),
}


def to_grid(axes: Floats, w0: float, b: float, drift: Floats) -> Floats:
    """The matrix that turns a trough of unit depth and b = 1, in local axes, into grid fields.

    On an inclined seam the ground also moves by W x `drift`, which is cot θ toward the rise.
    """
    (cos, sin), (east, north) = axes[0], drift
    tensor = np.array(
        [
            [cos * cos, sin * sin, -2 * cos * sin],
            [sin * sin, cos * cos, 2 * cos * sin],
            [cos * sin, -cos * sin, cos * cos - sin * sin],
        ]
    )
    matrix = np.zeros((COMPONENTS, COMPONENTS))
    matrix[W, W] = 1
    matrix[TILT, TILT] = axes.T
    matrix[CURVATURE, CURVATURE] = tensor
    matrix[MOVEMENT, MOVEMENT] = b * axes.T
    matrix[MOVEMENT, W] = drift
    matrix[STRAIN, STRAIN] = b * tensor
    matrix[STRAIN, TILT] = np.array([[east, 0], [0, north], [north / 2, east / 2]]) @ axes.T
    return w0 * matrix


def quantities(fields: Floats, azimuth: float | None = None) -> dict[str, Floats]:
    """The five quantities along an azimuth or, with None, of largest size with the sign kept."""
    vector: Callable[[Floats], Floats] = _length
    tensor: Callable[[Floats], Floats] = _largest_principal
    if azimuth is not None:
        vector, tensor = (partial(it, way=heading(azimuth)) for it in (along, tensor_along))
    return {
        "W": fields[W],
        "tilt": vector(fields[TILT]),
        "curvature": tensor(fields[CURVATURE]),
        "U": vector(fields[MOVEMENT]),
        "strain": tensor(fields[STRAIN]),
    }


def all_quantities(fields: Floats, azimuth: float | None) -> dict[str, Floats]:
    """In the order of `ALL_QUANTITIES`."""
    values = quantities(fields, azimuth)
    for name, part in (("strain", STRAIN), ("curvature", CURVATURE)):
        centre, radius = _mohr_circle(fields[part])
        values |= {f"{name}_max": centre + radius, f"{name}_min": centre - radius}
    return values


def peaks(fields: Any) -> list[Any]:
    """The sizes that damage depends on, in the order of `PEAKS`. A tension under 0 is none."""
    circles = (_mohr_circle(fields[part]) for part in (STRAIN, CURVATURE))
    sizes = [size for centre, radius in circles for size in (radius + centre, radius - centre)]
    return [*sizes, _length(fields[TILT])]


def deformation(sizes: Any) -> Floats:
    """From `PEAKS` to `DEFORMATIONS`, which have no sign."""
    tension, compression, convex, concave, tilt = sizes
    return np.stack([np.maximum(tension, compression), np.maximum(convex, concave), tilt])


def along(vector: Any, way: Any) -> Any:
    return vector[0] * way[0] + vector[1] * way[1]


def tensor_along(tensor: Any, way: Any) -> Any:
    return tensor[0] * way[0] ** 2 + tensor[1] * way[1] ** 2 + 2 * tensor[2] * way[0] * way[1]


def _length(vector: Floats) -> Floats:
    return np.sqrt(vector[0] ** 2 + vector[1] ** 2)


def _mohr_circle(tensor: Floats) -> tuple[Floats, Floats]:
    xx, yy, xy = tensor
    return (xx + yy) / 2, np.sqrt(((xx - yy) / 2) ** 2 + xy**2)


def _largest_principal(tensor: Floats) -> Floats:
    centre, radius = _mohr_circle(tensor)
    return centre + np.copysign(radius, centre)
