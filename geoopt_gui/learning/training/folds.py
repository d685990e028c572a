"""Folds that keep duplicates and groups together."""

import heapq
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from geoopt_gui.arrays import Floats, Ints
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Cases
from geoopt_gui.problems import ProblemError


class Split(NamedTuple):
    training: Ints
    left_out: Ints


def identical_rows(x: Floats) -> Ints:
    """A number for each row, which rows with the same values share."""
    # Adding zero turns -0.0 into 0.0, so that equal rows have equal bytes.
    plain = np.ascontiguousarray(np.where(np.isnan(x), np.inf, x + 0.0))
    return np.unique(plain.view(f"V{plain.strides[0]}").ravel(), return_inverse=True)[1]


def linked_rows(cases: Cases, rows: Ints) -> Ints:
    """A number for each of `rows`, shared by those that must not be parted."""
    twins = identical_rows(cases.x[rows])
    if cases.groups is None:
        return twins
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    groups = len(rows) + np.unique(cases.groups[rows], return_inverse=True)[1]
    links = coo_array((np.ones(len(rows)), (twins, groups)), shape=(2 * len(rows),) * 2)
    return np.unique(connected_components(links)[1][twins], return_inverse=True)[1]


def scored_rows(cases: Cases, targets: tuple[int, ...]) -> Ints:
    """The rows that cross-validation uses: not held out, and knowing one of `targets`."""
    return np.flatnonzero(~cases.held_out & ~np.isnan(cases.y[:, targets]).all(axis=1))


def k_folds(cases: Cases, targets: tuple[int, ...], folds: int, seed: int) -> Iterator[list[Split]]:
    """One K-fold after another. With fewer groups than `folds`, each group is a fold.

    They depend on the cases and the seed alone, so every method is scored on the same folds.
    """
    rows = scored_rows(cases, targets)
    units = linked_rows(cases, rows)
    folds = min(folds, int(units.max()) + 1)
    is_class = bool(cases.targets[targets[0]].levels)
    strata = np.nan_to_num(cases.y[rows, targets[0]]) if is_class else np.zeros(len(rows))
    generator = np.random.default_rng(seed)
    while True:
        inside = _deal(units, strata, folds, generator) == np.arange(folds)[:, None]
        splits = [Split(rows[~fold & ~cases.poor_fit[rows]], rows[fold]) for fold in inside]
        if min(len(split.training) for split in splits) < 3:
            message = _(
                "Nearly all rows have the same inputs or the same group, so none can be left out "
                "for scoring. Add inputs that tell them apart, or use a finer group column."
            )
            raise ProblemError("too-few-groups", message)
        yield splits


def _deal(units: Ints, strata: Floats, folds: int, generator: np.random.Generator) -> Ints:
    """Deal whole units to the emptiest fold: large ones first, then class by class."""
    sizes = np.bincount(units)
    stratum = np.zeros(len(sizes))
    stratum[units] = strata
    # Sizes are blurred so that repeats differ even where no two groups are the same size.
    blurred = np.where(sizes > 1, sizes * generator.uniform(1, 3, len(sizes)), 1)
    order = np.lexsort((generator.random(len(sizes)), stratum, -blurred))
    loads = [(0, fold) for fold in range(folds)]
    fold_of = np.empty(len(sizes), np.int64)
    for unit, size in zip(order.tolist(), sizes[order].tolist(), strict=True):
        load, fold_of[unit] = loads[0]
        heapq.heapreplace(loads, (load + size, loads[0][1]))
    return fold_of[units]
