"""Folds that keep near-copies and sites together."""

import heapq
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from geoopt_gui.arrays import Floats, Ints
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Cases
from geoopt_gui.problems import ProblemError

LEAST_TRAINING_ROWS = 3


class Split(NamedTuple):
    """The rows that train, and those that are left out to score them."""

    training: Ints
    left_out: Ints


def linked_rows(cases: Cases, rows: Ints) -> Ints:
    """A number for each of `rows`, shared by those of one site, or else by near-copies."""
    units = cases.groups if cases.groups is not None and spans_sites(cases, rows) else cases.copies
    return np.unique(units[rows], return_inverse=True)[1]


def spans_sites(cases: Cases, rows: Ints) -> bool:
    """Whether `rows` can be split by site: leaving out the largest still leaves some to train."""
    if cases.groups is None or not cases.has_sites:
        return False
    return len(rows) - int(np.bincount(cases.groups[rows]).max()) >= LEAST_TRAINING_ROWS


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
        splits = [_split(cases, rows[~fold & ~cases.poor_fit[rows]], rows[fold]) for fold in inside]
        if min(len(split.training) for split in splits) < LEAST_TRAINING_ROWS:
            message = _(
                "Nearly all rows have the same inputs or the same group, so none can be left out "
                "for scoring. Add inputs that tell them apart, or use a finer group column."
            )
            raise ProblemError("too-few-groups", message)
        yield splits


def _split(cases: Cases, others: Ints, left_out: Ints) -> Split:
    """A left-out row's near-copies at other sites do not train.

    Where most rows are such copies, the sites repeat one design, and each row is a case of its own.
    """
    unlike = others[~np.isin(cases.copies[others], cases.copies[left_out])]
    return Split(unlike if 2 * len(unlike) >= len(others) else others, left_out)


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
