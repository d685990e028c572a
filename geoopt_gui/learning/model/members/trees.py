"""Extremely randomised trees as a member."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from geoopt_gui.arrays import Floats, Ints
from geoopt_gui.learning.model.distances import by_slices
from geoopt_gui.learning.model.members.member import Member

LEAF = -1


@dataclass(frozen=True, eq=False)
class Trees(Member):
    """The mean of `count` decision trees, whose nodes are listed level by level, roots first.

    A node tests one of `columns`, or is a `LEAF`. The tests have `cuts`, in order, and send a
    larger value to the second child. The `leaves`, in order, are places among the rows of `values`.
    """

    count: int
    columns: Ints
    cuts: Floats
    leaves: Ints
    values: Floats
    kind: Literal["trees"] = "trees"

    @cached_property
    def links(self) -> tuple[Ints, Floats, Ints]:
        """For every node, its first child, cut and place in `values`. A leaf leads to itself."""
        tests = self.columns != LEAF
        children = np.arange(len(tests))
        cuts, places = np.full(len(tests), np.inf), np.zeros(len(tests), np.int64)
        children[tests] = self.count + 2 * np.arange(len(self.cuts))
        cuts[tests], places[~tests] = self.cuts, self.leaves
        return children, cuts, places

    def _scaled_outputs(self, x: Floats) -> Floats:
        return by_slices(self._mean_leaf, x, self.count)

    def _mean_leaf(self, x: Floats) -> Floats:
        """Every row walks down every tree at once."""
        (children, cuts, places), cells = self.links, x.ravel()
        nodes = np.repeat(np.arange(self.count), len(x))
        starts = np.tile(np.arange(len(x)) * x.shape[1], self.count)
        ends, walking = nodes.copy(), np.arange(len(nodes))
        while len(walking):
            for _level in range(4):  # looking for arrivals costs as much as a step
                tested = cells.take(starts + self.columns.take(nodes))
                nodes = children.take(nodes) + (tested > cuts.take(nodes))
            ends[walking] = nodes
            still = np.flatnonzero(self.columns.take(nodes) != LEAF)
            walking, nodes, starts = walking.take(still), nodes.take(still), starts.take(still)
        leaves = self.values.take(places.take(ends), axis=0)
        return leaves.reshape(self.count, len(x), self.values.shape[1]).mean(axis=0)
