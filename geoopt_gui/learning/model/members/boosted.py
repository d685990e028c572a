"""Boosted trees as a member."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from geoopt_gui.arrays import Floats, Ints
from geoopt_gui.learning.model.members.member import Member


@dataclass(frozen=True, eq=False)
class BoostedTrees(Member):
    """The sum of oblivious trees, each of which makes one test for a whole level.

    `columns` and `cuts` are (trees, levels). The outcomes are the binary digits of a leaf's number,
    the first level's highest. `values` is (trees, leaves, outputs).
    """

    columns: Ints
    cuts: Floats
    values: Floats
    kind: Literal["boosted"] = "boosted"

    def _scaled_outputs(self, x: Floats) -> Floats:
        by_column, total = np.ascontiguousarray(x.T), np.zeros((len(x), self.values.shape[2]))
        at_once = 1 + 2**16 // (1 + len(x))
        for first in range(0, len(self.values), at_once):
            trees = slice(first, first + at_once)
            values = self.values[trees]
            leaves = np.zeros((len(values), len(x)), np.uint8)
            for columns, cuts in zip(self.columns[trees].T, self.cuts[trees].T, strict=True):
                leaves += leaves
                leaves += (by_column[columns] > cuts[:, None]).view(np.uint8)
            places = leaves + values.shape[1] * np.arange(len(values))[:, None]
            total += values.reshape(-1, values.shape[2]).take(places, axis=0).sum(axis=0)
        return total
