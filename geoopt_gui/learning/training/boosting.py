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
    columns, residuals = fill.apply(x[rows]).T, scale.apply(y[rows])
    distinct, inverses = zip(*(np.unique(it, return_inverse=True) for it in columns), strict=True)
    ranks = np.array(inverses, np.int16)  # small numbers compare several times faster
    count = min(round(1.5 * len(rows)), MOST_TREES if y.shape[1] == 1 else MOST_CLASS_TREES)
    offered, offered_ranks = _candidates(ranks, (count, LEVELS, CANDIDATES), generator)
    chosen = np.empty((count, LEVELS, 1), np.int64)
    values = np.empty((count, 2**LEVELS, y.shape[1]))
    for tree in range(count):
        if tree % 20 == 0:
            yield Progress(tree / count)
        leaves = np.zeros(len(rows), np.uint8)
        tallied = np.vstack([np.ones(len(rows)), residuals.T]).astype(np.float32)
        for level in range(LEVELS):
            above = ranks[offered[tree, level]] > offered_ranks[tree, level, :, None]
            chosen[tree, level] = best = _best_cut(tallied, leaves, 2**level, above)
            leaves = 2 * leaves + above[best]
        totals = np.column_stack([np.bincount(leaves, it, 2**LEVELS) for it in residuals.T])
        values[tree] = RATE * totals / (np.bincount(leaves, None, 2**LEVELS) + PRIOR_ROWS)[:, None]
        residuals -= values[tree].take(leaves, axis=0)
    tested = np.take_along_axis(offered, chosen, 2)[..., 0]
    # Each cut lies somewhere between the value of its rank and the next.
    cuts = np.take_along_axis(offered_ranks, chosen, 2)[..., 0] + generator.random(tested.shape)
    for column, known in enumerate(distinct):
        cuts[tested == column] = np.interp(cuts[tested == column], np.arange(len(known)), known)
    return [BoostedTrees((fill,), (scale,), 1.0, tested, cuts, values)]


def _candidates(
    ranks: np.ndarray, shape: tuple[int, ...], generator: np.random.Generator
) -> tuple[Ints, np.ndarray]:
    """Random columns, each with a random row's rank, though never the highest."""
    columns = generator.integers(len(ranks), size=shape)
    drawn = ranks[columns, generator.integers(ranks.shape[1], size=shape)]
    return columns, np.minimum(drawn, np.maximum(ranks.max(axis=1) - 1, 0)[columns])


def _best_cut(tallied: np.ndarray, leaves: np.ndarray, leaf_count: int, above: Flags) -> int:
    """`tallied` has a row of ones and then the residuals. `above` is (candidates, rows)."""
    by_leaf = tallied[:, None] * (leaves == np.arange(leaf_count, dtype=np.uint8)[:, None])
    upper = by_leaf.reshape(-1, len(leaves)) @ above.astype(np.float32).T
    upper = upper.reshape(len(tallied), leaf_count, -1)
    sides = np.concatenate([upper, by_leaf.sum(axis=2)[..., None] - upper], axis=1)
    return int(np.sum(sides[1:] ** 2 / (sides[0] + PRIOR_ROWS), axis=(0, 1)).argmax())
