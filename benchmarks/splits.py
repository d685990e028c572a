"""The random splits of the real tables, which the method and its yardstick share."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from benchmarks.real_tables import RealTable

SMALL_SIZES = (35, 120)
SMALL_SPLITS, LARGE_SPLITS = 6, 3
LEAST_TEST_ROWS = 20
LARGE_TABLE = 600


@dataclass(frozen=True, eq=False)
class Split:
    """Some rows of a table to train on, for one target. All the others are scored."""

    table: RealTable
    name: str
    size: str
    seed: int
    inputs: pd.DataFrame
    target: pd.Series
    training: np.ndarray
    test: np.ndarray

    @property
    def key(self) -> str:
        return f"{self.name}-{self.size}-{self.seed}"


def splits_of(table: RealTable) -> Iterator[Split]:
    inputs, targets = table.read()
    for place, column in enumerate(targets, 1):
        known = targets[column].notna()
        name = table.name + (f" ({place})" if table.target_count > 1 else "")
        count = int(known.sum())
        sizes = [(str(n), n, SMALL_SPLITS) for n in SMALL_SIZES if count >= n + LEAST_TEST_ROWS]
        if count > LARGE_TABLE:
            sizes.append(("three quarters", count * 3 // 4, LARGE_SPLITS))
        for size, rows, repeats in sizes:
            for seed in range(repeats):
                parts = np.split(np.random.default_rng(seed).permutation(count), [rows])
                yield Split(table, name, size, seed, inputs[known], targets[column][known], *parts)
