"""Which row of one table is which row of another, after rows were inserted, sorted or changed."""

from collections import defaultdict, deque
from collections.abc import Sequence

import numpy as np
import pandas as pd

from geoopt_gui.arrays import Flags, Ints
from geoopt_gui.tables.cells import plain_numbers
from geoopt_gui.tables.sheet import Cells, cell_text
from geoopt_gui.tables.spelling import folded

UNPAIRED = -1
_LEAST_SHARE_ALIKE = 0.6
_MOST_COMPARISONS = 300_000_000


def cell_codes(*blocks: Cells) -> list[Ints]:
    """A number for each cell. Within a column, it is equal for 5, `5.0` and ` 5 `."""
    cells = np.concatenate(blocks)
    codes = np.empty(cells.shape, np.int64)
    for place, column in enumerate(cells.T):
        numbers = plain_numbers(column)
        fractions, exponents = np.frexp(numbers)
        codes[:, place] = pd.factorize(np.ldexp(fractions.round(10), exponents))[0]
        others = np.isnan(numbers)
        texts = [folded(cell_text(cell)) for cell in column[others]]
        codes[others, place] = -1 - pd.factorize(np.array(texts, object))[0]
    return np.split(codes, np.cumsum([len(block) for block in blocks[:-1]]))


def equal_rows(versions: Sequence[Ints], new: Ints, is_numbering: Flags) -> Ints:
    """The place in `new` of each old row, in any of its `versions`. Repeats pair off in order."""
    pairs = np.full(len(versions[0]), UNPAIRED)
    compared: list[slice | Flags] = [slice(None)]
    if is_numbering.any() and not is_numbering.all():
        compared.append(~is_numbering)  # rows may have been renumbered
    for columns in compared:
        for old in versions:
            waiting: dict[bytes, deque[int]] = defaultdict(deque)
            rows = new[:, columns]
            for place in np.setdiff1d(np.arange(len(new)), pairs).tolist():
                waiting[rows[place].tobytes()].append(place)
            rows = old[:, columns]
            for place in np.flatnonzero(pairs == UNPAIRED).tolist():
                if equal := waiting.get(rows[place].tobytes()):
                    pairs[place] = equal.popleft()
    return pairs


def with_changed_rows(
    pairs: Ints, versions: Sequence[Ints], new: Ints, free: Ints, is_name: Flags, wanted: Ints
) -> Ints:
    """Also pair the `wanted` old rows with `free` new ones, where each is the other's likest.

    Rows with different names are never one case, and those with one name need less else in common.
    """
    # A column that changed throughout, as with a new unit, says nothing of its rows.
    kept = np.array(
        [np.isin(a, b).mean() >= 0.5 for a, b in zip(versions[0].T, new.T, strict=True)]
    )
    pairs = pairs.copy()
    if _LEAST_SHARE_ALIKE <= kept.mean() < 1:
        ours = [old[wanted][:, kept] for old in versions]
        same = equal_rows(ours, new[free][:, kept], np.zeros(kept.sum(), bool))
        pairs[wanted[same != UNPAIRED]] = free[same[same != UNPAIRED]]
        wanted, free = wanted[same == UNPAIRED], np.setdiff1d(free, pairs)
    wanted = wanted[: _MOST_COMPARISONS // max(len(free) * new.shape[1], 1)]
    if not (len(wanted) and len(free) and kept.any()):
        return pairs
    alike = np.zeros((len(wanted), len(free)), np.uint16)
    named_alike = np.ones(alike.shape, bool)
    for column in np.flatnonzero(kept):
        agree = np.any([old[wanted, column, None] == new[free, column] for old in versions], axis=0)
        alike += agree
        if is_name[column]:
            named_alike &= agree
    alike *= named_alike
    is_best = (alike == alike.max(axis=1, keepdims=True)) & (alike == alike.max(axis=0))
    is_best &= alike >= kept.sum() * _LEAST_SHARE_ALIKE / (1 + (is_name & kept).any())
    is_sure = is_best & (is_best.sum(axis=1, keepdims=True) == 1) & (is_best.sum(axis=0) == 1)
    old_places, new_places = np.nonzero(is_sure)
    pairs[wanted[old_places]] = free[new_places]
    return pairs
