"""Growing extremely randomised trees, all at once and level by level.

scikit-learn takes longer to load, and to set up each tree, than a small table takes to grow them.
"""

import math

import numpy as np

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.learning.model.members.trees import LEAF, Trees
from geoopt_gui.learning.model.steps import Fill, known_means
from geoopt_gui.progress import Job, Progress

MOST_TREES, LEAST_TREES = 80, 32
ROWS_IN_ALL_TREES = 64_000
MOST_ROWS = 20_000
# On a larger table the leaves hold more rows, which bounds the model's size.
ROWS_PER_LEAF_ROW = 800
NUMBERS_AT_ONCE = 1_000_000


def fit_trees(
    x: Floats, y: Floats, _numbers: Flags, generator: np.random.Generator
) -> Job[list[Trees]]:
    """As many members as memory asks for. Each draws its own rows from a very large table."""
    rows = min(len(x), MOST_ROWS)
    wanted = min(max(ROWS_IN_ALL_TREES // rows, LEAST_TREES), MOST_TREES)
    parts = min(math.ceil(wanted * rows * x.shape[1] / NUMBERS_AT_ONCE), wanted)
    fill, members = Fill(known_means(x)), []
    for part in range(parts):
        yield Progress(part / parts)
        chosen = generator.permutation(len(x))[:rows]
        members.append(_grow(fill, fill.apply(x[chosen]), y[chosen], wanted // parts, generator))
    return members


def _grow(fill: Fill, x: Floats, y: Floats, count: int, generator: np.random.Generator) -> Trees:
    """For a number, cuts are drawn evenly among the ranks, which suits skewed inputs."""
    values = [np.unique(column) for column in x.T]
    drawn_on = _ranks(x) if y.shape[1] == 1 else x
    columns, cuts, leaves = _nodes(drawn_on, y, count, generator)
    tested = columns[columns != LEAF]
    for column, known in enumerate(values):
        here = tested == column
        cuts[here] = np.interp(cuts[here], np.unique(drawn_on[:, column]), known)
    distinct, places = np.unique(leaves, axis=0, return_inverse=True)
    return Trees((fill,), (), 1.0, count, columns, cuts, places.ravel(), distinct)


def _ranks(x: Floats) -> Floats:
    pairs = zip(np.sort(x, axis=0).T, x.T, strict=True)
    ranks = [ordered.searchsorted(it) + ordered.searchsorted(it, "right") for ordered, it in pairs]
    return np.column_stack(ranks).astype(float)


def _nodes(x: Floats, y: Floats, count: int, generator: np.random.Generator) -> list[np.ndarray]:
    """Each node tries one random cut of each column, and keeps the one that explains most."""
    least_split, least_gain = 2 + len(x) // ROWS_PER_LEAF_ROW, 1e-18 * y.var()
    rows, sizes, levels = np.tile(np.arange(len(x)), count), np.full(count, len(x)), []
    while len(sizes):
        starts, nodes = np.cumsum(sizes) - sizes, np.arange(len(sizes))
        inputs, owners = x.take(rows, axis=0), np.repeat(nodes, sizes)
        low, high = np.minimum.reduceat(inputs, starts), np.maximum.reduceat(inputs, starts)
        cuts = low + (high - low) * generator.random(low.shape)
        above = inputs > cuts.take(owners, axis=0)
        counts = np.add.reduceat(above, starts, dtype=np.int64)
        means = np.add.reduceat(y[rows], starts) / sizes[:, None]
        residuals = y[rows] - means[owners]
        squares = sum(np.add.reduceat(above * it[:, None], starts) ** 2 for it in residuals.T)
        pairs = counts * (sizes[:, None] - counts)
        gains = np.where(pairs > 0, squares / np.maximum(pairs, 1), 0)
        # Small nodes often tie, and the first column must not always win.
        best = np.argmax(gains * generator.uniform(1, 1 + 1e-9, gains.shape), axis=1)
        splits = (gains[nodes, best] > least_gain) & (sizes >= least_split)
        levels.append((np.where(splits, best, LEAF), cuts[nodes, best][splits], means[~splits]))
        children = (2 * owners + above[np.arange(len(rows)), best[owners]])[splits[owners]]
        rows = rows[splits[owners]][np.argsort(children, kind="stable")]
        upper = counts[nodes, best]
        sizes = np.column_stack([sizes - upper, upper])[splits].ravel()
    return [np.concatenate(part) for part in zip(*levels, strict=True)]
