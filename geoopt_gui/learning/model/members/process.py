"""A Gaussian process as a member."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.learning.model.distances import by_slices, squared_distances
from geoopt_gui.learning.model.members.member import Member

# Added to squared distances, so that their roots lose no digits at a training case.
SOFTENING = 1e-4


@dataclass(frozen=True, eq=False)
class Process(Member):
    """The mean of a Gaussian process: a weighted Matérn kernel at each centre, on top of a plane.

    The input steps end by dividing by the length scales. The order ν is 5/2 if `smooth`, else 1/2.
    `weights` is (centres, outputs), and `plane` is (inputs + 1, outputs) with the constant last.
    """

    smooth: bool
    centres: Floats
    weights: Floats
    plane: Floats
    kind: Literal["processes"] = "processes"

    def _scaled_outputs(self, x: Floats) -> Floats:
        def kernels(rows: Floats) -> Floats:
            return matern(softened_distances(rows, self.centres), self.smooth) @ self.weights

        return by_slices(kernels, x, len(self.centres)) + x @ self.plane[:-1] + self.plane[-1]


def softened_distances(points: Floats, centres: Floats) -> Floats:
    squares = squared_distances(points, centres)
    squares += SOFTENING
    return np.sqrt(squares, out=squares)


def matern(distances: Floats, smooth: bool) -> Floats:
    decay = np.exp(-distances)
    if smooth:
        decay *= (distances / 3 + 1) * distances + 1
    return decay
