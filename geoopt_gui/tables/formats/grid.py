"""Building the array of a sheet's cells, within the limits."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np

from geoopt_gui.arrays import Flags
from geoopt_gui.tables import limits
from geoopt_gui.tables.sheet import Cell, Cells, Remark

BLOCK_ROWS = 200
WIDEST_SHEET = 16_384


def stacked(rows: Iterable[Sequence[Cell]]) -> tuple[Cells, list[Remark]]:
    """Rows of any lengths as one array, and a remark for each cell too far out to keep."""
    blocks: dict[int, Cells] = {}
    by_row: dict[int, int] = {}
    by_column: Counter[int] = Counter()
    top, rows = 0, iter(rows)
    while batch := list(islice(rows, BLOCK_ROWS)):
        if (width := max(map(len, batch))) > WIDEST_SHEET:
            raise limits.too_large()
        block = np.empty((len(batch), width), object)
        for place, row in enumerate(batch):
            block[place, : len(row)] = row
        if (used := filled(block)).any():
            down, across = _counts(used.sum(axis=1)), _counts(used.sum(axis=0))
            blocks[top] = block[: max(down) + 1, : max(across) + 1].copy()
            by_row |= {top + row: count for row, count in down.items()}
            by_column.update(across)
            limits.check_sheet_size(len(by_row), len(by_column))
        top += len(batch)
    cells = np.empty(limits.bounds(by_row, by_column), object)
    strays: list[Remark] = []
    for top, block in blocks.items():
        target = cells[top : top + len(block), : block.shape[1]]
        kept = block[: target.shape[0], : target.shape[1]]
        target[:] = kept
        if kept.shape != block.shape:
            kept[:] = None
            strays += [("far-cell", top + r, c) for r, c in np.argwhere(filled(block)).tolist()]
    return cells, strays


def filled(cells: Cells) -> Flags:
    """In blocks, since NumPy keeps other threads waiting while it works on objects."""
    blocks = np.array_split(cells, cells.size // 100_000 + 1)
    return np.concatenate([np.not_equal(block, np.array(None)) for block in blocks])


def enlarged(cells: Cells, height: int, width: int) -> Cells:
    """A copy that is at least this large."""
    height, width = max(height, cells.shape[0]), max(width, cells.shape[1])
    limits.check_sheet_size(height, width)
    copy = np.empty((height, width), object)
    for place, column in enumerate(cells.T):
        copy[: len(column), place] = column
    return copy


def _counts(totals: np.ndarray) -> dict[int, int]:
    return {place: total for place, total in enumerate(totals.tolist()) if total}
