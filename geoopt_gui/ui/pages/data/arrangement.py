"""Which rows of the sheet the grid shows, and in what order."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from geoopt_gui.arrays import Ints
from geoopt_gui.tables.dates import DATE, dates_in
from geoopt_gui.tables.sheet import Table
from geoopt_gui.tables.table_column import TableColumn
from geoopt_gui.ui.widgets.row_order import passing, sort_keys, sorted_rows


class Sorting(NamedTuple):
    """The sheet column that the cases are sorted by."""

    column: int
    is_descending: bool


def _sorted_cases(table: Table, sorting: Sorting) -> Ints:
    """Places in the table, by the values as they were read."""
    cells = _column(table, sorting.column)
    keys = sort_keys(cells.values)
    if cells.is_text and all(map(DATE.match, cells.distinct)):
        # The order of the texts is left to settle the times within a day.
        days = [day.toordinal() if day else 0 for day in dates_in(cells.distinct)]
        keys += np.array([*days, 0])[cells.codes] * len(days)
    return sorted_rows(keys, sorting.is_descending)


def arranged_rows(table: Table, sorting: Sorting | None, filters: Mapping[int, str]) -> Ints:
    """The titles and the header, then the cases in order, then the other rows.

    A filter hides those others too.
    """
    every = np.arange(len(table.sheet.cells))
    if not (sorting or filters):
        return every
    places = _sorted_cases(table, sorting) if sorting else np.arange(len(table.rows))
    for column, wanted in filters.items():
        places = places[passing(_column(table, column).values, wanted)[places]]
    top = max([*table.rows[:1], *(row + 1 for row in table.layout.header_rows)], default=0)
    cases = table.rows[places]
    others = every[:0] if filters else np.setdiff1d(every[top:], table.rows, assume_unique=True)
    return np.concatenate([every[:top], cases[cases >= top], others])


def differs_beyond(old: Table, new: Table, columns: list[int], rows: Collection[int]) -> bool:
    """Whether the sheet is read another way, or these columns have changed outside these rows."""
    if (old.layout.header_rows, old.layout.decimal) != (new.layout.header_rows, new.layout.decimal):
        return True
    shorter, longer = sorted((len(old.sheet.cells), len(new.sheet.cells)))
    before, after = (table.sheet.cells[:shorter, columns] for table in (old, new))
    changed = np.flatnonzero((before != after).any(axis=1)).tolist()
    return any(row not in rows for row in (*changed, *range(shorter, longer)))


def _column(table: Table, column: int) -> TableColumn:
    return list(table.columns.values())[table.layout.columns.index(column)]
