"""The kinds of member that a model mixes, one to a file. Each answers `outputs(x)`."""

from typing import Annotated, Literal

from pydantic import Field

from geoopt_gui.learning.model.members.boosted import BoostedTrees
from geoopt_gui.learning.model.members.network import Network
from geoopt_gui.learning.model.members.process import Process
from geoopt_gui.learning.model.members.trees import Trees

AnyMember = Annotated[Network | Process | Trees | BoostedTrees, Field(discriminator="kind")]
Kind = Literal["networks", "processes", "trees", "boosted"]
