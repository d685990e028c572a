"""The improved grey wolf optimiser: a factor that falls late, and wolves with a velocity.

The paper's equations were not available, so this is a reconstruction from its text.
"""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from geoopt_gui.arrays import Singles
from geoopt_gui.i18n import N_
from geoopt_gui.settings import setting
from geoopt_gui.swarm.draws import Draws
from geoopt_gui.swarm.gwo import Wolves

_PULL = 0.5


class ImprovedGwo(Wolves):
    """Grey wolves that keep a velocity, and explore for longer."""

    title = N_("Improved grey wolf (reconstructed)")
    exponent = 2

    optimiser: Literal["igwo"] = "igwo"
    inertia: float = setting(
        0.5,
        N_("Inertia"),
        N_("The share of its speed that a wolf keeps from one iteration to the next."),
        low=0.01,
        high=1,
    )

    def _followed(self, positions: Singles, proposals: Singles, draws: Draws) -> Iterator[Singles]:
        velocity = np.zeros_like(positions)
        for pulls in draws.coarse(proposals.shape[1:], high=_PULL):
            proposals -= positions[:, None]
            proposals *= pulls
            velocity += np.add.reduce(proposals, axis=1)
            velocity *= self.inertia
            positions += velocity
            yield positions
