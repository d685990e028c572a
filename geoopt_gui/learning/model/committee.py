"""Members of one kind that answer together."""

from dataclasses import dataclass
from functools import reduce
from operator import add

from geoopt_gui.arrays import Floats
from geoopt_gui.learning.model.members import AnyMember, Kind
from geoopt_gui.learning.parallel import by_row_blocks


@dataclass(frozen=True, eq=False)
class Committee:
    """The members of one kind for one target, or for all targets of jointly trained networks.

    `widths` counts each target's output columns.
    """

    targets: tuple[int, ...]
    widths: tuple[int, ...]
    members: tuple[AnyMember, ...]

    @property
    def kind(self) -> Kind:
        return self.members[0].kind

    @property
    def shares(self) -> list[float]:
        """Each member's share of the answer. They add up to 1."""
        total = sum(member.share for member in self.members)
        return [member.share / total for member in self.members]

    def columns(self, target: int) -> slice:
        place = self.targets.index(target)
        return slice(sum(self.widths[:place]), sum(self.widths[: place + 1]))

    def outputs(self, coded: Floats) -> Floats:
        def mean(block: Floats) -> Floats:
            pairs = zip(self.shares, self.members, strict=True)
            return reduce(add, (share * member.outputs(block) for share, member in pairs))

        return by_row_blocks(mean, coded)

    def outputs_for(self, target: int, coded: Floats) -> Floats:
        return self.outputs(coded)[:, self.columns(target)]
