"""Boosting oblivious trees on the squared error."""

import numpy as np

from geoopt_gui.arrays import Flags, Floats, Ints
from geoopt_gui.learning.model.members.boosted import BoostedTrees
from geoopt_gui.learning.model.steps import Fill, Scale, known_means
from geoopt_gui.progress import Job, Progress

LEVELS = 4
MOST_TREES = 1000
# Class labels are noisy, and many steps would learn the noise.
MOST_CLASS_TREES = 200
RATE = 0.2
CANDIDATES = 32
PRIOR_ROWS = 3
MOST_ROWS = 20_000


def fit_boosted(
    x: Floats, y: Floats, _numbers: Flags, generator: np.random.Generator
) -> Job[list[BoostedTrees]]:
    """Each level of each tree takes the best of a few random cuts."""
    rows, fill = generator.permutation(len(x))[:MOST_ROWS], Fill(known_means(x))
    scale = Scale(y.mean(axis=0), np.full(y.shape[1], 1 / (y.std() or 1)))
    by_column, residuals = np.ascontiguousarray(fill.apply(x[rows]).T), scale.apply(y[rows])
    count = min(round(1.5 * len(rows)), MOST_TREES if y.shape[1] == 1 else MOST_CLASS_TREES)
    offered, offered_cuts = _candidates(by_column, (count, LEVELS, CANDIDATES), generator)
    chosen = np.empty((count, LEVELS, 1), np.int64)
    values = np.empty((count, 2**LEVELS, y.shape[1]))
    for tree in range(count):
        if tree % 20 == 0:
            yield Progress(tree / count)
        leaves = np.zeros(len(rows), np.int64)
        tallied = np.vstack([np.ones(len(rows)), residuals.T]).astype(np.float32)
        for level in range(LEVELS):
            above = by_column[offered[tree, level]] > offered_cuts[tree, level, :, None]
            chosen[tree, level] = best = _best_cut(tallied, leaves, 2**level, above)
            leaves = 2 * leaves + above[best]
        totals = np.column_stack([np.bincount(leaves, it, 2**LEVELS) for it in residuals.T])
        values[tree] = RATE * totals / (np.bincount(leaves, None, 2**LEVELS) + PRIOR_ROWS)[:, None]
        residuals -= values[tree].take(leaves, axis=0)
    columns = np.take_along_axis(offered, chosen, 2)[..., 0]
    cuts = np.take_along_axis(offered_cuts, chosen, 2)[..., 0]
    return [BoostedTrees((fill,), (scale,), 1.0, columns, cuts, values)]


def _candidates(
    by_column: Floats, shape: tuple[int, ...], generator: np.random.Generator
) -> tuple[Ints, Floats]:
    """Random columns, each cut somewhere between a random row's value and the next larger one."""
    columns, cuts = generator.integers(len(by_column), size=shape), np.empty(shape)
    for column, values in enumerate(by_column):
        distinct, here = np.unique(values), columns == column
        places = distinct.searchsorted(generator.choice(values, here.sum()))
        places = np.minimum(places, len(distinct) - 2) + generator.random(len(places))
        cuts[here] = np.interp(places, np.arange(len(distinct)), distinct)
    return columns, cuts


def _best_cut(tallied: np.ndarray, leaves: Ints, leaf_count: int, above: Flags) -> int:
    """`tallied` has a row of ones and then the residuals. `above` is (candidates, rows)."""
    by_leaf = tallied[:, None] * (leaves == np.arange(leaf_count)[:, None])
    upper = by_leaf.reshape(-1, len(leaves)) @ above.astype(np.float32).T
    upper = upper.reshape(len(tallied), leaf_count, -1)
    sides = np.concatenate([upper, by_leaf.sum(axis=2)[..., None] - upper], axis=1)
    return int(np.sum(sides[1:] ** 2 / (sides[0] + PRIOR_ROWS), axis=(0, 1)).argmax())
