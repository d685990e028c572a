"""A table after the user has typed in its cells, or has said how its sheet is to be read."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from geoopt_gui.tables.formats import grid
from geoopt_gui.tables.parsing.cases import interpret
from geoopt_gui.tables.parsing.findings import hidden_cases
from geoopt_gui.tables.parsing.layout import guess_layout
from geoopt_gui.tables.sheet import Cell, DecimalMark, Reason, Table, cell_text


def edited(table: Table, changes: Mapping[tuple[int, int], str]) -> Table:
    """`changes` are typed text by sheet row and column. The sheet grows to hold them."""
    if not changes:
        return table
    height, width = (max(places) + 1 for places in zip(*changes, strict=True))
    cells = grid.enlarged(table.sheet.cells, height, width)
    for place, text in changes.items():
        cells[place] = _typed(text)
    added = {column for (_row, column), text in changes.items() if text.strip()}
    layout = replace(table.layout, columns=tuple(sorted(added.union(table.layout.columns))))
    return interpret(replace(table.sheet, cells=cells), layout)


def with_header_rows(table: Table, header_rows: tuple[int, ...]) -> Table:
    layout = guess_layout(table.sheet, header_rows)
    fresh = interpret(table.sheet, replace(layout, decimal=table.layout.decimal))
    return with_hidden_rows(fresh, skip=True) if table.skips_hidden else fresh


def with_decimal_mark(table: Table, mark: DecimalMark) -> Table:
    return interpret(table.sheet, replace(table.layout, decimal=mark))


def with_hidden_rows(table: Table, skip: bool) -> Table:
    """With the rows that are hidden or filtered out in the workbook left out, or read."""
    left_out: dict[int, Reason] = {
        row: why for row, why in table.layout.left_out.items() if why != "hidden"
    }
    layout = replace(table.layout, left_out=left_out)
    hidden: dict[int, Reason] = dict.fromkeys(hidden_cases(table.sheet, layout), "hidden")
    return interpret(table.sheet, replace(layout, left_out=left_out | hidden) if skip else layout)


def with_rows_restored(table: Table, rows: Iterable[int]) -> Table:
    restored = set(rows)
    left_out = {row: why for row, why in table.layout.left_out.items() if row not in restored}
    return interpret(table.sheet, replace(table.layout, left_out=left_out))


def _typed(text: str) -> Cell:
    """A typed 1.234 means just that, whatever decimal mark the rest of the sheet has."""
    try:
        number = float(text)
    except ValueError:
        return text.strip() or None
    return number if np.isfinite(number) and cell_text(number) == text.strip() else text.strip()
