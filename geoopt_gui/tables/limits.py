"""When a file is refused, and where a sheet's table ends and stray cells begin."""

from collections.abc import Mapping
from itertools import pairwise

from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError

MAX_ROWS = 200_000
MAX_COLUMNS = 256
MAX_CELLS = 5_000_000
MAX_BYTES = 300_000_000
MAX_TEXT_BYTES = 100_000_000

# A sheet may exceed the limits by this much, for titles, notes and margins.
SPARE_ROWS = 1_000
SPARE_COLUMNS = 50
MAX_STRAY_CELLS = 100
MOST_TURNED_ROWS = 100


def check_table_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise too_large()


def check_sheet_size(rows: int, columns: int) -> None:
    """A sheet of few rows may have a column for each case."""
    if rows <= MOST_TURNED_ROWS:
        rows, columns = columns, rows
    check_table_size(max(rows - SPARE_ROWS, 0), max(columns - SPARE_COLUMNS, 0))
    if rows * columns > 1.1 * MAX_CELLS:
        raise too_large()


def check_bytes(size: int, limit: int) -> None:
    if size > limit:
        message = _(
            "The file holds {size:,.0f} MB of data and the limit is {limit:,.0f} MB. "
            "Copy the table alone into a new file."
        )
        raise ProblemError("too-large", message.format(size=size / 1e6, limit=limit / 1e6))


def too_large() -> ProblemError:
    message = _(
        "The table is too large. The limits are {rows:,} rows, {columns} columns and {cells:,} "
        "cells in all. Remove the rows or columns that you do not need."
    )
    return ProblemError(
        "too-large", message.format(rows=MAX_ROWS, columns=MAX_COLUMNS, cells=MAX_CELLS)
    )


def not_a_table() -> ProblemError:
    message = _(
        "This file is not a table that GeoOpt can read. Save the table as .xlsx or .csv, "
        "or copy its cells and paste them."
    )
    return ProblemError("not-a-table", message)


def no_cases(sheet: str = "") -> ProblemError:
    message = _("No cases were found. A table needs a row of values for each case.")
    return ProblemError("empty", message, sheet)


def bounds(by_row: Mapping[int, int], by_column: Mapping[int, int]) -> tuple[int, int]:
    """How many rows and columns to keep, given the number of filled cells in each.

    A few cells beyond a wide empty gap are strays.
    """
    height, width = _extent(by_row, SPARE_ROWS), _extent(by_column, SPARE_COLUMNS)
    check_sheet_size(height, width)
    return height, width


def _extent(cells_at: Mapping[int, int], gap: int) -> int:
    places = sorted(cells_at)
    total = beyond = sum(cells_at.values())
    for place, following in pairwise(places):
        beyond -= cells_at[place]
        if following - place > gap and beyond <= min(MAX_STRAY_CELLS, total // 4):
            return place + 1
    return places[-1] + 1 if places else 0
