"""A BP network as a member."""

from dataclasses import dataclass
from typing import Literal

from geoopt_gui.arrays import Floats
from geoopt_gui.learning.model.members.member import Member
from geoopt_gui.network.forward import forward, matrices
from geoopt_gui.network.topology import Topology


@dataclass(frozen=True, eq=False)
class Network(Member):
    """A trained feed-forward network."""

    topology: Topology
    weights: Floats
    kind: Literal["networks"] = "networks"

    @property
    def layers(self) -> list[Floats]:
        """Each is (inputs + 1, nodes), with the biases last."""
        return [matrix[0] for matrix in matrices(self.topology, self.weights[None])]

    def _scaled_outputs(self, x: Floats) -> Floats:
        return forward(self.topology, self.weights[None], x[None])[0]
